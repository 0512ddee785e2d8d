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
    /// What each binding refers to.
    struct Resources {
        VkDescriptorBufferInfo uniforms;
        std::array<VkBufferView, max_buffers> frame_buffers; ///< By their place in the Frame.
        std::array<VkBufferView, first_input_binding + max_inputs> buffers;
        std::array<VkDescriptorImageInfo, first_input_binding + max_inputs> images;
    };

    static void fit(Commands& commands, Target& target, const PassPlan* writer, Size size);
    static Resources upload_data(const Frame& frame, FrameSlot& slot);
    static void bind(const CompiledPass& pass, const Resources& resources, const FrameSlot& slot);
    const Image& image_for(const Input& input, const Textures& textures) const;
    void choose_images(const PassPlan& pass, const Textures& textures, Resources& resources);

    std::array<Target, max_targets> targets_;
    std::unique_ptr<Image> shown_;
    std::unique_ptr<Image> zeros_;
    std::unique_ptr<Image> black_;
    WorldLayer world_;
};

} // namespace afterglow::render::vk
