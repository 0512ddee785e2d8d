#include "compositor.hpp"

#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::gl {
namespace {

// On llvmpipe, drawing a plain rectangle is four times as fast as glBlitFramebuffer.
constexpr const char* shown_vertex_shader = R"(
out vec2 uv;
void main() {
    int corner = gl_VertexID < 3 ? gl_VertexID : 6 - gl_VertexID;
    uv = vec2(corner & 1, corner >> 1);
    gl_Position = vec4(uv * 2. - 1., 0, 1);
})";

constexpr const char* plain_fragment_shader = R"(
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() {
    color = texture(image, uv);
})";

constexpr const char* overlay_vertex_shader = R"(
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

constexpr const char* tinted_fragment_shader = R"(
uniform sampler2D image;
uniform bool is_coverage;
in vec2 uv;
in vec4 tint;
out vec4 color;
void main() {
    vec4 texel = texture(image, uv);
    color = tint * (is_coverage ? vec4(1, 1, 1, texel.r) : texel);
})";

/// OpenGL counts rows from the bottom.
GLint bottom_of(Rectangle rectangle, Size output) {
    return static_cast<GLint>(output.height - rectangle.size.height) - rectangle.y;
}

void draw_indices(std::uint32_t first, std::uint32_t count) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
    const auto* offset = reinterpret_cast<void*>(first * sizeof(std::uint32_t));
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, offset);
}

} // namespace

void Compositor::compose(GLuint framebuffer, const RenderTarget& shown, const Frame& frame,
                         Textures& textures, FrameSlot& slot) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (frame.viewport != Rectangle{0, 0, frame.output})
        glClear(GL_COLOR_BUFFER_BIT);
    draw_shown(shown, frame, textures);
    if (!frame.overlay.batches.empty())
        draw_overlay(frame, textures, slot);
}

void Compositor::draw_shown(const RenderTarget& shown, const Frame& frame,
                            const Textures& textures) {
    const Size size = frame.viewport.size;
    const GLint left = frame.viewport.x;
    const GLint bottom = bottom_of(frame.viewport, frame.output);
    if (!shown_shader_)
        shown_shader_ = link_program(driver_, shown_vertex_shader, plain_fragment_shader);
    glUseProgram(*shown_shader_);
    glViewport(left, bottom, size.width, size.height);
    glBindVertexArray(no_attributes_);
    glBindTexture(GL_TEXTURE_2D, shown.texture);
    glBindSampler(
        0, textures.sampler(size == shown.size ? Filter::nearest : Filter::linear, Wrap::clamp));
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

void Compositor::use_texture(const Frame& frame, std::uint32_t index, std::uint32_t ink,
                             Textures& textures) {
    const Texture& texture = frame.textures[index];
    const bool stamps = ink != 0;
    std::optional<Object<Kind::program>>& shader = stamps ? stamping_shader_ : tinting_shader_;
    if (!shader)
        shader = link_program(driver_, overlay_vertex_shader,
                              stamps ? plain_fragment_shader : tinted_fragment_shader);
    glUseProgram(*shader);
    glUniform2f(glGetUniformLocation(*shader, "output_size"), frame.output.width,
                frame.output.height);
    glUniform1i(glGetUniformLocation(*shader, "is_coverage"),
                texture.format == TextureFormat::coverage ? 1 : 0);
    const auto [red, green, blue, alpha] = llvmpipe::blend_constant(ink);
    glBlendColor(red, green, blue, alpha);
    glBlendFuncSeparate(stamps ? GL_CONSTANT_COLOR : GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
    glBindTexture(GL_TEXTURE_2D,
                  stamps ? textures.stamp(index, texture) : GLuint{textures[index].texture});
    glBindSampler(0, textures.sampler(stamps ? Filter::nearest : Filter::linear, Wrap::clamp));
}

void Compositor::draw_overlay(const Frame& frame, Textures& textures, FrameSlot& slot) {
    const Overlay& overlay = frame.overlay;
    glViewport(0, 0, frame.output.width, frame.output.height);
    glBindVertexArray(layout_);
    slot.overlay_vertices.fill(GL_ARRAY_BUFFER, overlay.vertices.data, overlay.vertices.bytes());
    slot.overlay_indices.fill(GL_ELEMENT_ARRAY_BUFFER, overlay.indices.data,
                              overlay.indices.bytes());
    set_attribute(0, 4, GL_FLOAT, sizeof(OverlayVertex), offsetof(OverlayVertex, x));
    set_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(OverlayVertex), offsetof(OverlayVertex, color));
    glEnable(GL_BLEND);
    glEnable(GL_SCISSOR_TEST);
    for (const OverlayBatch& batch : overlay.batches) {
        const Rectangle inside = clip(batch.scissor, frame.output);
        glScissor(inside.x, bottom_of(inside, frame.output), inside.size.width, inside.size.height);
        std::optional<std::uint32_t> last_ink;
        const auto draw = [&](std::uint32_t first, std::uint32_t count, std::uint32_t ink) {
            if (std::exchange(last_ink, ink) != ink)
                use_texture(frame, batch.texture, ink, textures);
            draw_indices(first, count);
        };
        if (driver_.device.llvmpipe)
            llvmpipe::for_each_run(batch, frame, draw);
        else
            draw(batch.first_index, batch.index_count, 0);
    }
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}

} // namespace afterglow::render::gl
