// Makes the output: the shown image, stretched over the viewport, under the overlay.
#pragma once

#include "frame_slot.hpp"
#include "textures.hpp"

#include <optional>

namespace afterglow::render::gl {

class Compositor {
public:
    explicit Compositor(const Driver& driver) : driver_(driver) {}

    /// Draws into `framebuffer`, and leaves it bound.
    void compose(GLuint framebuffer, const RenderTarget& shown, const Frame& frame,
                 Textures& textures, FrameSlot& slot);

private:
    void draw_shown(const RenderTarget& shown, const Frame& frame, const Textures& textures);
    void draw_overlay(const Frame& frame, Textures& textures, FrameSlot& slot);
    /// With an `ink`, the texture's stamp is drawn in that colour. See llvmpipe.hpp.
    void use_texture(const Frame& frame, std::uint32_t index, std::uint32_t ink,
                     Textures& textures);

    const Driver& driver_;
    Object<Kind::vertex_array> no_attributes_;
    std::optional<Object<Kind::program>> shown_shader_;
    Object<Kind::vertex_array> layout_;
    std::optional<Object<Kind::program>> tinting_shader_;
    std::optional<Object<Kind::program>> stamping_shader_;
};

} // namespace afterglow::render::gl
