// What one frame needs for as long as the device works on it. The renderer takes turns between
// two, so that recording one never waits for the frame before.
#pragma once

#include "device/buffer.hpp"
#include "device/pipelines.hpp"

#include <array>

namespace afterglow::render::vk {

constexpr std::uint32_t frames_in_flight = 2;

class FrameSlot {
public:
    FrameSlot(const Gpu& gpu, std::uint32_t turn);

    /// Waits until the device is done with this slot. Gives its scene's time, if it drew one.
    std::optional<float> finish();
    void start_timer() const;
    void stop_timer();
    /// If `drawn` is not null, the output waits for `acquired` and signals `drawn`.
    void submit(VkSemaphore drawn);

    const std::uint32_t index;
    // These are apart so that the scene does not wait for the swapchain.
    Commands scene;
    Commands output;
    Owned<VkSemaphore> acquired;

    Stream uniforms;
    std::array<Stream, max_buffers> buffers;
    Stream triangles;
    Stream overlay_vertices;
    Stream overlay_indices;
    DescriptorSets output_images; ///< The shown image, then the frame's textures.

private:
    const Gpu& gpu_;
    Owned<VkFence> fence_;
    Owned<VkQueryPool> timestamps_;
    bool submitted_ = false;
    bool timed_ = false;
};

} // namespace afterglow::render::vk
