#include "spirv_program.hpp"

#include <spirv/unified1/spirv.h>

#include <span>
#include <string_view>
#include <vector>

namespace afterglow::embedded {
std::string_view whole_scene_vert();
std::string_view flat_uniforms_vert();
} // namespace afterglow::embedded

namespace afterglow::render::gl {
namespace {

/// A fragment pass needs nothing newer than SPIR-V 1.0, which is all that OpenGL promises to read.
/// Vulkan's origin is at row 0 of the image, which OpenGL calls the lower left.
std::vector<std::uint32_t> in_opengl_dialect(List<std::uint32_t> spirv) {
    constexpr std::size_t header_words = 5;
    std::vector<std::uint32_t> words(spirv.begin(), spirv.end());
    words[1] = 0x10000;
    for (std::size_t at = header_words; at + 2 < words.size(); at += words[at] >> SpvWordCountShift)
        if ((words[at] & SpvOpCodeMask) == SpvOpExecutionMode &&
            words[at + 2] == SpvExecutionModeOriginUpperLeft)
            words[at + 2] = SpvExecutionModeOriginLowerLeft;
    return words;
}

void attach_spirv(GLuint program, GLenum stage, std::span<const std::byte> spirv) {
    const GLuint shader = glCreateShader(stage);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V_ARB, spirv.data(),
                   static_cast<GLsizei>(spirv.size()));
    glSpecializeShaderARB(shader, "main", 0, nullptr, nullptr);
    glAttachShader(program, shader);
    glDeleteShader(shader); // It now lives as long as the program.
}

} // namespace

std::optional<Object<Kind::program>> link_spirv(List<std::uint32_t> fragment, bool flat_uniforms) {
    if (!epoxy_has_gl_extension("GL_ARB_gl_spirv"))
        return std::nullopt;
    Object<Kind::program> program;
    const std::string_view vertex =
        flat_uniforms ? embedded::flat_uniforms_vert() : embedded::whole_scene_vert();
    const std::vector<std::uint32_t> words = in_opengl_dialect(fragment);
    attach_spirv(program, GL_VERTEX_SHADER, std::as_bytes(std::span(vertex)));
    attach_spirv(program, GL_FRAGMENT_SHADER, std::as_bytes(std::span(words)));
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (glGetError() != GL_NO_ERROR || linked == GL_FALSE)
        return std::nullopt;
    return program;
}

} // namespace afterglow::render::gl
