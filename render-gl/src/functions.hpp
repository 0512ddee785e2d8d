// Every OpenGL function that the renderer calls. Each is a pointer that hides the prototype of its
// name, and belongs to a thread as a context does.
#pragma once

#include "afterglow/render/plugin.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// clang-format off
/// Those of OpenGL ES 3.0.
#define COMMON_FUNCTIONS(X) \
    X(glActiveTexture) X(glAttachShader) X(glBeginQuery) X(glBindBuffer) X(glBindBufferRange) \
    X(glBindFramebuffer) X(glBindSampler) X(glBindTexture) X(glBindVertexArray) X(glBlendColor) \
    X(glBlendFuncSeparate) X(glBlitFramebuffer) X(glBufferData) X(glBufferSubData) X(glClear) \
    X(glClearBufferfv) X(glClientWaitSync) X(glCompileShader) X(glCreateProgram) \
    X(glCreateShader) X(glDeleteBuffers) X(glDeleteFramebuffers) X(glDeleteProgram) \
    X(glDeleteQueries) X(glDeleteSamplers) X(glDeleteShader) X(glDeleteSync) X(glDeleteTextures) \
    X(glDeleteVertexArrays) X(glDepthFunc) X(glDisable) X(glDrawArrays) X(glDrawBuffers) \
    X(glDrawElements) X(glEnable) X(glEnableVertexAttribArray) X(glEndQuery) X(glFenceSync) \
    X(glFinish) X(glFlush) X(glFramebufferTexture2D) X(glGenBuffers) X(glGenFramebuffers) \
    X(glGenQueries) X(glGenSamplers) X(glGenTextures) X(glGenVertexArrays) X(glGenerateMipmap) \
    X(glGetError) X(glGetIntegerv) X(glGetProgramInfoLog) X(glGetProgramiv) \
    X(glGetShaderInfoLog) X(glGetShaderiv) X(glGetString) X(glGetStringi) \
    X(glGetUniformLocation) X(glLinkProgram) X(glPixelStorei) X(glReadBuffer) X(glReadPixels) \
    X(glSamplerParameteri) X(glScissor) X(glShaderSource) X(glTexImage2D) X(glTexParameteri) \
    X(glTexStorage2D) X(glTexSubImage2D) X(glUniform1i) X(glUniform2f) X(glUseProgram) \
    X(glVertexAttribPointer) X(glViewport)

/// Those that may be called only where Driver says so.
#define DESKTOP_FUNCTIONS(X) \
    X(glBindImageTexture) X(glClipControl) X(glGetQueryObjectui64v) X(glTexBuffer) \
    X(glTextureBarrier) X(glTextureView)
// clang-format on

namespace afterglow::render::gl {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE(name) inline thread_local decltype(&::name) name = nullptr;
COMMON_FUNCTIONS(DECLARE)
DESKTOP_FUNCTIONS(DECLARE)
#undef DECLARE

/// For the context that is current on this thread.
inline void load_functions(const WindowCallbacks& window) {
#define LOAD(name)                                                                                 \
    name = reinterpret_cast<decltype(name)>(window.get_proc_address(window.user, #name));
    COMMON_FUNCTIONS(LOAD)
    DESKTOP_FUNCTIONS(LOAD)
#undef LOAD
}
// NOLINTEND(bugprone-macro-parentheses)

} // namespace afterglow::render::gl
