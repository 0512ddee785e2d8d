// Runs a program's passes as compute shaders, and owns the images that they write.
#pragma once

#include "program.hpp"
#include "textures.hpp"
#include "world_layer.hpp"

namespace afterglow::render::vk {

class Scene {
public:
    explicit Scene(const Gpu& gpu) : world_(gpu) {}

    void clear_targets(const Commands& commands) const;
    void run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
             FrameSlot& slot);
    /// Null until a pass has shown something.
    const Image* shown() const { return shown_.get(); }

private:
    struct Target {
        std::unique_ptr<Image> latest;
        std::unique_ptr<Image> spare; ///< Written while `latest` is sampled.
    };

    static void fit(Commands& commands, Target& target, const PassPlan* writer, Size size);
    const Image& image_for(const Input& input, const Textures& textures) const;
    /// Also swaps the images of a target that the pass both reads and writes.
    void bind(const PassPlan& pass, const CompiledPass& compiled, const Textures& textures,
              const FrameSlot& slot);

    std::array<Target, max_targets> targets_;
    std::unique_ptr<Image> shown_;
    std::unique_ptr<Image> zeros_;
    std::unique_ptr<Image> black_;
    WorldLayer world_;
};

} // namespace afterglow::render::vk
