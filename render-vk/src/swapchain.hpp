// The window's images. They are made again whenever the window changes.
#pragma once

#include "compositor.hpp"

namespace afterglow::render::vk {

class Swapchain {
public:
    struct BackBuffer {
        Owned<VkImageView> view;
        Framebuffer framebuffer;
        /// One for each image, since nothing tells when presenting is done with a semaphore.
        Owned<VkSemaphore> drawn;
    };

    explicit Swapchain(const Gpu& gpu);

    Compositor& compositor() { return compositor_; }
    /// The image to draw into after `acquired`, or null if the window can take none just now.
    const BackBuffer* acquire(Size size, VkSemaphore acquired);
    /// Shows the image last acquired.
    void present();

private:
    VkSurfaceFormatKHR choose_format() const;
    VkPresentModeKHR choose_mode() const;
    void rebuild(Size size);
    void check_or_mark_stale(VkResult result, const char* action);

    const Gpu& gpu_;
    VkSurfaceFormatKHR format_;
    Compositor compositor_;
    Owned<VkSwapchainKHR> handle_;
    std::vector<BackBuffer> back_buffers_;
    Size built_for_; ///< Empty when the swapchain is stale.
    std::uint32_t current_ = 0;
};

} // namespace afterglow::render::vk
