#include "compositor.hpp"

#include "afterglow/render/overlay_plan.hpp"

namespace afterglow::render::gl {
namespace {

// On llvmpipe, drawing a plain rectangle is four times as fast as glBlitFramebuffer.
constexpr const char* shown_vertex_shader = R"(#version 330
out vec2 uv;
void main() {
    int corner = gl_VertexID < 3 ? gl_VertexID : 6 - gl_VertexID;
    uv = vec2(corner & 1, corner >> 1);
    gl_Position = vec4(uv * 2. - 1., 0, 1);
})";

constexpr const char* plain_fragment_shader = R"(#version 330
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() {
    color = texture(image, uv);
})";

constexpr const char* overlay_vertex_shader = R"(#version 330
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 paint;
uniform vec2 output_size;
out vec2 uv;
out vec4 tint;
void main() {
    uv = corner.zw;
    tint = paint;
    gl_Position = vec4((corner.xy / output_size * 2. - 1.) * vec2(1, -1), 0, 1);
})";

constexpr const char* tinted_fragment_shader = R"(#version 330
uniform sampler2D image;
in vec2 uv;
in vec4 tint;
out vec4 color;
void main() {
    color = tint * texture(image, uv);
})";

/// OpenGL counts rows from the bottom.
GLint bottom_of(Rectangle rectangle, Size output) {
    return static_cast<GLint>(output.height - rectangle.size.height) - rectangle.y;
}

} // namespace

void Compositor::compose(GLuint framebuffer, const Canvas& shown, const Frame& frame,
                         Textures& textures, Flight& flight) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (frame.viewport != Rectangle{0, 0, frame.output})
        glClear(GL_COLOR_BUFFER_BIT);
    draw_shown(shown, frame, textures);
    if (!frame.overlay.batches.empty())
        draw_overlay(frame, textures, flight);
}

void Compositor::draw_shown(const Canvas& shown, const Frame& frame, const Textures& textures) {
    const Size size = frame.viewport.size;
    const GLint left = frame.viewport.x;
    const GLint bottom = bottom_of(frame.viewport, frame.output);
    if (!shown_shader_)
        shown_shader_ = link_program(shown_vertex_shader, plain_fragment_shader);
    glUseProgram(*shown_shader_);
    glViewport(left, bottom, size.width, size.height);
    glBindVertexArray(no_attributes_);
    glBindTexture(GL_TEXTURE_2D, shown.texture);
    glBindSampler(
        0, textures.sampler(size == shown.size ? Filter::nearest : Filter::linear, Wrap::clamp));
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

void Compositor::use_overlay_shader(bool stamps, Size output) {
    std::optional<Object<Kind::program>>& shader = stamps ? stamping_shader_ : tinting_shader_;
    if (!shader) {
        shader = link_program(overlay_vertex_shader,
                              stamps ? plain_fragment_shader : tinted_fragment_shader);
    }
    glUseProgram(*shader);
    glUniform2f(glGetUniformLocation(*shader, "output_size"), output.width, output.height);
    glBlendFuncSeparate(stamps ? GL_CONSTANT_COLOR : GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
}

void Compositor::draw_overlay(const Frame& frame, Textures& textures, Flight& flight) {
    const Overlay& overlay = frame.overlay;
    glViewport(0, 0, frame.output.width, frame.output.height);
    glBindVertexArray(layout_);
    flight.overlay_vertices.fill(GL_ARRAY_BUFFER, overlay.vertices.data, overlay.vertices.bytes());
    flight.overlay_indices.fill(GL_ELEMENT_ARRAY_BUFFER, overlay.indices.data,
                                overlay.indices.bytes());
    set_attribute(0, 4, GL_FLOAT, sizeof(OverlayVertex), offsetof(OverlayVertex, x));
    set_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(OverlayVertex), offsetof(OverlayVertex, color));
    glEnable(GL_BLEND);
    glEnable(GL_SCISSOR_TEST);
    std::optional<bool> stamped_last;
    for (const OverlayBatch& batch : overlay.batches) {
        const bool stamped = is_stamped(batch, frame, software_);
        if (std::exchange(stamped_last, stamped) != stamped)
            use_overlay_shader(stamped, frame.output);
        if (stamped) {
            const auto [red, green, blue, alpha] = blend_constant(batch);
            glBlendColor(red, green, blue, alpha);
        }
        const Rectangle inside = clip(batch.scissor, frame.output);
        glScissor(inside.x, bottom_of(inside, frame.output), inside.size.width, inside.size.height);
        glBindTexture(GL_TEXTURE_2D,
                      stamped ? textures.stamp(batch.texture, frame.textures[batch.texture])
                              : textures[batch.texture]);
        glBindSampler(0, textures.sampler(stamped ? Filter::nearest : Filter::linear, Wrap::clamp));
        for_each_piece(batch, software_, [](std::uint32_t first, std::uint32_t count) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
            const auto* offset = reinterpret_cast<void*>(first * sizeof(std::uint32_t));
            glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, offset);
        });
    }
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}

} // namespace afterglow::render::gl
