// Runs a program's passes as fragment shaders, and owns the images that they write.
#pragma once

#include "program.hpp"
#include "textures.hpp"
#include "world_layer.hpp"

namespace afterglow::render::gl {

class Scene {
public:
    explicit Scene(const Driver& driver);

    void clear_targets();
    void run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
             FrameSlot& slot);
    /// Black until a pass has shown something.
    const RenderTarget& shown() const { return shown_; }

private:
    struct Target {
        std::optional<RenderTarget> latest;
        std::optional<RenderTarget> spare; ///< Written while `latest` is sampled.
    };

    void fit(Target& target, const PassPlan* writer, Size size) const;
    void upload_data(const Frame& frame, FrameSlot& slot) const;
    bool can_filter(Format format) const {
        return format != rgba32f || driver_.filters_full_floats;
    }
    const Image& image_for(const Input& input, const Textures& textures) const;
    void bind_inputs(const PassPlan& pass, const Textures& textures, const FrameSlot& slot) const;
    void run_pass(const PassPlan& pass);

    const Driver& driver_;
    std::array<Target, max_targets> targets_;
    RenderTarget shown_{{1, 1}, rgba8};
    RenderTarget zeros_{{1, 1}, rgba8};
    RenderTarget black_{{1, 1}, rgba8};
    std::optional<WorldLayer> world_;
    Object<Kind::framebuffer> framebuffer_;
    Object<Kind::vertex_array> no_attributes_;
};

} // namespace afterglow::render::gl
