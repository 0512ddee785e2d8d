#include "world_layer.hpp"

namespace afterglow::render::gl {
namespace {

constexpr const char* world_vertex_shader = R"(
layout(location = 0) in vec3 place;
layout(location = 1) in vec4 paint;
flat out vec4 face;
void main() {
    face = paint;
    gl_Position = vec4(place.xy, DEPTH(clamp(place.z, 0., 1.)), 1);
})";

constexpr const char* world_fragment_shader = R"(
flat in vec4 face;
out vec4 color;
void main() {
    color = face;
})";

Object<Kind::program> link_world_shader(const Driver& driver) {
    // Mapping depth to -1..1 and back costs far triangles most of their precision.
    if (driver.clip_control)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    const std::string depth =
        driver.clip_control ? "#define DEPTH(z) z" : "#define DEPTH(z) (z * 2. - 1.)";
    return link_program(driver, depth + world_vertex_shader, world_fragment_shader);
}

} // namespace

WorldLayer::WorldLayer(Size size, const Driver& driver)
    : driver_(driver), depth_(size, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}),
      color_(size, rgba8) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_.texture, 0);
    glDepthFunc(GL_GEQUAL);
    color_.clear();
}

void WorldLayer::draw(List<WorldVertex> triangles, FrameSlot& slot) {
    if (!std::exchange(blank_, triangles.empty()))
        color_.clear();
    if (triangles.empty())
        return;
    if (!shader_)
        shader_ = link_world_shader(driver_);
    glBindFramebuffer(GL_FRAMEBUFFER, color_.framebuffer);
    glUseProgram(*shader_);
    glBindVertexArray(layout_);
    slot.triangles.fill(GL_ARRAY_BUFFER, triangles.data, triangles.bytes());
    set_attribute(0, 3, GL_FLOAT, sizeof(WorldVertex), offsetof(WorldVertex, x));
    set_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(WorldVertex), offsetof(WorldVertex, color));
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, triangles.size);
    glDisable(GL_DEPTH_TEST);
}

} // namespace afterglow::render::gl
