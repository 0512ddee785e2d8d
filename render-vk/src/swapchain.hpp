// The window's images. They are made again whenever the window changes.
#pragma once

#include "compositor.hpp"

namespace afterglow::render::vk {

class Swapchain {
public:
    struct Page {
        Owned<VkImageView> view;
        Framebuffer framebuffer;
        /// One for each image, since nothing tells when presenting is done with a semaphore.
        Owned<VkSemaphore> drawn;
    };

    explicit Swapchain(const Gpu& gpu);

    Compositor& compositor() { return compositor_; }
    /// The image to draw into after `acquired`, or null if the window can take none just now.
    const Page* acquire(Size size, VkSemaphore acquired);
    /// Shows the page last acquired.
    void present();

private:
    VkSurfaceFormatKHR choose_format() const;
    VkPresentModeKHR choose_mode() const;
    void rebuild(Size size);
    void note(VkResult result, const char* action);

    const Gpu& gpu_;
    VkSurfaceFormatKHR format_;
    Compositor compositor_;
    Owned<VkSwapchainKHR> handle_;
    std::vector<Page> pages_;
    Size built_for_; ///< Empty when the swapchain is stale.
    std::uint32_t current_ = 0;
};

} // namespace afterglow::render::vk
