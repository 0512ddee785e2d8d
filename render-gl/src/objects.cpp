#include "objects.hpp"

#include "afterglow/render/plugin_export.hpp"

namespace afterglow::render::gl {
namespace {

/// The functions that make and delete a kind of object other than a program.
auto functions_for(Kind kind) {
    const std::pair<PFNGLGENBUFFERSPROC, PFNGLDELETEBUFFERSPROC> by_kind[] = {
        {glGenBuffers, glDeleteBuffers},           {glGenTextures, glDeleteTextures},
        {glGenSamplers, glDeleteSamplers},         {glGenFramebuffers, glDeleteFramebuffers},
        {glGenVertexArrays, glDeleteVertexArrays}, {glGenQueries, glDeleteQueries}};
    return by_kind[static_cast<std::size_t>(kind)];
}

/// Throws the driver's log of a shader or a program, unless its `status` is true.
void check_status(GLuint name, GLenum status, PFNGLGETSHADERIVPROC get,
                  PFNGLGETSHADERINFOLOGPROC get_log, const std::string& failure) {
    GLint succeeded = GL_FALSE;
    get(name, status, &succeeded);
    if (succeeded == GL_FALSE) {
        check_errors();
        Message log;
        get_log(name, sizeof log.text, nullptr, log.text);
        throw std::runtime_error("the OpenGL driver " + failure + " the shader: " + log.text);
    }
}

void attach_shader(const Driver& driver, GLuint program, GLenum stage, std::string source) {
    if (!source.starts_with("#version"))
        source.insert(0, driver.desktop ? "#version 330\n"
                                        : "#version 300 es\nprecision highp float;\n");
    // ARB_derivative_control asks for GLSL 4.00, and a strict compiler holds to that.
    if (constexpr std::string_view oldest = "#version 330";
        driver.version >= 40 && source.starts_with(oldest))
        source.replace(0, oldest.size(), "#version 400");
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // It now lives as long as the program.
    check_status(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, "refuses");
}

} // namespace

GLuint create_object(Kind kind) {
    if (kind == Kind::program)
        return glCreateProgram();
    GLuint name = 0;
    functions_for(kind).first(1, &name);
    return name;
}

void delete_object(Kind kind, GLuint name) {
    if (kind == Kind::program)
        return glDeleteProgram(name);
    functions_for(kind).second(1, &name);
}

void check_errors() {
    switch (const GLenum error = glGetError()) {
    case GL_NO_ERROR:
        return;
    case GL_CONTEXT_LOST:
        throw DeviceLost("OpenGL was reset");
    case GL_OUT_OF_MEMORY:
        throw std::runtime_error("OpenGL is out of memory");
    default:
        throw std::runtime_error("OpenGL reports error " + std::to_string(error));
    }
}

Object<Kind::program> link_program(const Driver& driver, const std::string& vertex,
                                   const std::string& fragment) {
    Object<Kind::program> program;
    attach_shader(driver, program, GL_VERTEX_SHADER, vertex);
    attach_shader(driver, program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    check_status(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, "cannot link");
    return program;
}

void set_attribute(GLuint location, GLint count, GLenum type, std::size_t stride,
                   std::size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
    glVertexAttribPointer(location, count, type, GL_TRUE, stride, reinterpret_cast<void*>(offset));
}

Image::Image(Size image_size, Format image_format, bool with_mipmaps)
    : size(image_size), format(image_format), mipmapped(with_mipmaps) {
    glBindTexture(GL_TEXTURE_2D, texture);
    const GLint levels = mipmapped ? level_count(size) : 1;
    if (format == viewable_rgba16f) {
        glTexStorage2D(GL_TEXTURE_2D, levels, format.internal, size.width, size.height);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, format.internal, size.width, size.height, 0, format.layout,
                     format.type, nullptr);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels - 1);
    check_errors();
}

void Image::update_mipmaps() const {
    if (mipmapped) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
}

RenderTarget::RenderTarget(Size image_size, Format image_format, bool with_mipmaps)
    : Image(image_size, image_format, with_mipmaps) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    clear();
}

GLuint RenderTarget::packed_view() {
    if (!packed_view_)
        glTextureView(packed_view_.emplace(), GL_TEXTURE_2D, texture, GL_RG32UI, 0, 1, 0, 1);
    return *packed_view_;
}

void RenderTarget::clear() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    constexpr GLfloat zeros[4] = {};
    glClearBufferfv(GL_COLOR, 0, zeros);
    glClearBufferfv(GL_DEPTH, 0, zeros);
    update_mipmaps();
}

void Stream::fill(GLenum target, const void* data, std::size_t bytes, std::size_t least_capacity) {
    glBindBuffer(target, buffer_);
    if (capacity_ == 0 || bytes > capacity_) {
        capacity_ = std::max(least_capacity, roomy_capacity(bytes));
        const std::vector<std::byte> zeros(capacity_);
        glBufferData(target, capacity_, zeros.data(), GL_STREAM_DRAW);
    }
    if (bytes > 0)
        glBufferSubData(target, 0, bytes, data);
}

} // namespace afterglow::render::gl
