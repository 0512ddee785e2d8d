#include "program.hpp"

#include "spirv_program.hpp"

#include <spirv_cross_c.h>

#include <memory>
#include <stdexcept>

namespace afterglow::embedded {
std::string_view whole_scene_glsl();
std::string_view flat_uniforms_glsl();
} // namespace afterglow::embedded

namespace afterglow::render::gl {
namespace {

std::string binding_name(std::uint32_t binding) {
    return "afterglow_binding_" + std::to_string(binding);
}

class Translator {
public:
    explicit Translator(List<std::uint32_t> spirv) {
        spvc_context context = nullptr;
        if (spvc_context_create(&context) != SPVC_SUCCESS)
            throw std::bad_alloc();
        context_.reset(context);
        spvc_parsed_ir parsed = nullptr;
        check(spvc_context_parse_spirv(context, spirv.data, spirv.size, &parsed));
        check(spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                           SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
    }

    std::string glsl(unsigned version) {
        name_by_binding(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, &spvc_reflected_resource::base_type_id);
        name_by_binding(SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, &spvc_reflected_resource::id);
        name_by_binding(SPVC_RESOURCE_TYPE_STORAGE_IMAGE, &spvc_reflected_resource::id);
        spvc_compiler_options options = nullptr;
        check(spvc_compiler_create_compiler_options(compiler_, &options));
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, version);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION,
                                       SPVC_FALSE);
        check(spvc_compiler_install_compiler_options(compiler_, options));
        const char* text = nullptr;
        check(spvc_compiler_compile(compiler_, &text));
        return text;
    }

private:
    void check(spvc_result result) const {
        if (result != SPVC_SUCCESS) {
            throw std::runtime_error(std::string("the shader cannot be translated for OpenGL: ") +
                                     spvc_context_get_last_error_string(context_.get()));
        }
    }

    /// GLSL before 4.20 cannot state a binding, so each is set after linking, by name.
    template <typename Named>
    void name_by_binding(spvc_resource_type type, Named named) {
        spvc_resources resources = nullptr;
        check(spvc_compiler_create_shader_resources(compiler_, &resources));
        List<spvc_reflected_resource> list;
        check(spvc_resources_get_resource_list_for_type(resources, type, &list.data, &list.size));
        for (const spvc_reflected_resource& resource : list) {
            const auto binding =
                spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationBinding);
            spvc_compiler_set_name(compiler_, resource.*named, binding_name(binding).c_str());
        }
    }

    std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
};

void set_bindings(GLuint shader) {
    glUseProgram(shader);
    const GLuint block = glGetUniformBlockIndex(shader, binding_name(uniform_binding).c_str());
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(shader, block, uniform_binding);
    for (auto binding = first_buffer_binding; binding < first_input_binding + max_inputs; ++binding)
        glUniform1i(glGetUniformLocation(shader, binding_name(binding).c_str()), binding);
    glUseProgram(0);
}

} // namespace

CompiledProgram::CompiledProgram(List<Pass> source, const Device& device)
    // OpenGL 4.5 lets a fragment read the texel that it writes.
    : plan(source, device.software && epoxy_gl_version() >= 45) {
    // From OpenGL 3.3 on, GLSL has the same version.
    const unsigned version = std::min(epoxy_gl_version(), 45) * 10;
    const std::string vertex(device.flat_uniforms ? embedded::flat_uniforms_glsl()
                                                  : embedded::whole_scene_glsl());
    for (const Pass& pass : source) {
        if (auto linked = link_spirv(pass.spirv, device.flat_uniforms)) {
            shaders.push_back(std::move(*linked));
            continue;
        }
        shaders.push_back(link_program(vertex, Translator(pass.spirv).glsl(version)));
        set_bindings(shaders.back());
    }
    check_errors();
}

} // namespace afterglow::render::gl
