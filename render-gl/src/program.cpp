#include "program.hpp"

namespace afterglow::render::gl {
namespace {

/// One triangle that covers the scene.
constexpr const char* scene_vertex_shader = R"(
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
})";

/// The same, with the outputs that llvmpipe.hpp asks for.
constexpr const char* llvmpipe_vertex_shader = R"(#version 450
layout(std140) uniform First { uvec4 first[30]; };
layout(location = 0) flat out uvec4 copies[30];
layout(location = 30) noperspective out vec2 place;
void main() {
    copies = first;
    place = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);
    gl_Position = vec4(2. * place - 1., 0, 1);
})";

} // namespace

CompiledProgram::CompiledProgram(List<Pass> source, const Driver& driver) : plan(source) {
    const char* vertex = driver.device.llvmpipe ? llvmpipe_vertex_shader : scene_vertex_shader;
    for (const PassPlan& pass : plan.passes) {
        const GLuint shader = shaders.emplace_back(link_program(driver, vertex, pass.glsl));
        glUseProgram(shader);
        for (GLint unit = 0; unit < static_cast<GLint>(pass.inputs.size()); ++unit) {
            const std::string name = input_name_prefix + std::to_string(unit);
            glUniform1i(glGetUniformLocation(shader, name.c_str()), unit);
        }
    }
    glUseProgram(0);
    check_errors();
}

} // namespace afterglow::render::gl
