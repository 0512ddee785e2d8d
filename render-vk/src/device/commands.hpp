// A command buffer that is recorded anew for each frame, and what must outlive its work.
#pragma once

#include "device/gpu.hpp"

#include <memory>

namespace afterglow::render::vk {

class Commands {
public:
    explicit Commands(const Gpu& owner);

    /// The device must be done with the last recording.
    void begin();
    void end() const;
    /// Makes all that was submitted or recorded so far finish before, and visible to, what follows.
    /// A frame is a few steps that each need the one before, so finer barriers would gain nothing.
    void barrier() const;

    /// Keeps something that the device may still be using until the next `begin`.
    template <typename Thing>
    void retire(std::unique_ptr<Thing>& thing) {
        if (thing)
            retired_.emplace_back(std::move(thing));
    }

    operator VkCommandBuffer() const { return buffer_; }

    const Gpu& gpu;

private:
    Owned<VkCommandPool> pool_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
    std::vector<std::shared_ptr<void>> retired_;
};

} // namespace afterglow::render::vk
