#include "swapchain.hpp"

#include "afterglow/render/plugin_export.hpp"

#include <algorithm>
#include <string>

namespace afterglow::render::vk {

Swapchain::Swapchain(const Gpu& gpu)
    : gpu_(gpu), format_(choose_format()),
      compositor_(gpu, format_.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR) {}

VkSurfaceFormatKHR Swapchain::choose_format() const {
    const auto offered = enumerate<VkSurfaceFormatKHR>(
        vkGetPhysicalDeviceSurfaceFormatsKHR, gpu_.adapter.handle, gpu_.instance.surface());
    // An sRGB format would apply gamma, which the screen must not.
    for (const VkFormat wanted :
         {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
          VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_R5G6B5_UNORM_PACK16}) {
        for (const VkSurfaceFormatKHR format : offered)
            if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return format;
    }
    throw std::runtime_error("Vulkan offers no plain colour format for the window");
}

VkPresentModeKHR Swapchain::choose_mode() const {
    const auto offered = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                     gpu_.adapter.handle, gpu_.instance.surface());
    return std::ranges::count(offered, VK_PRESENT_MODE_MAILBOX_KHR) > 0
               ? VK_PRESENT_MODE_MAILBOX_KHR
               : VK_PRESENT_MODE_FIFO_KHR;
}

void Swapchain::rebuild(Size size) {
    VkSurfaceCapabilitiesKHR surface;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.adapter.handle, gpu_.instance.surface(),
                                                    &surface),
          "ask about the window");
    const VkExtent2D least = surface.minImageExtent;
    const VkExtent2D most = surface.maxImageExtent;
    const Size extent{std::min(std::max(size.width, least.width), most.width),
                      std::min(std::max(size.height, least.height), most.height)};
    if (extent.empty())
        return; // The window is minimized.
    check(gpu_.vkQueueWaitIdle(gpu_.queue), "finish a frame");
    back_buffers_.clear();
    const std::uint32_t most_images =
        surface.maxImageCount == 0 ? UINT32_MAX : surface.maxImageCount;
    const bool upright = (surface.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR) != 0;
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = gpu_.instance.surface(),
        .minImageCount = std::min(surface.minImageCount + 1, most_images),
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = {extent.width, extent.height},
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = upright ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR : surface.currentTransform,
        // The lowest bit: opaque, if that is offered.
        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(
            surface.supportedCompositeAlpha & -surface.supportedCompositeAlpha),
        .presentMode = choose_mode(),
        .clipped = VK_TRUE,
        .oldSwapchain = handle_};
    VkSwapchainKHR created = VK_NULL_HANDLE;
    if (const VkResult result = gpu_.vkCreateSwapchainKHR(gpu_.device, &info, nullptr, &created))
        throw DeviceLost("Vulkan cannot make a swapchain: error " + std::to_string(result));
    handle_ = {gpu_.device, created, gpu_.vkDestroySwapchainKHR};
    for (VkImage image : enumerate<VkImage>(gpu_.vkGetSwapchainImagesKHR, gpu_.device, created)) {
        Owned<VkImageView> view = make_view(gpu_, image, format_.format);
        Framebuffer framebuffer(gpu_, compositor_.render_pass(), {view.address(), 1}, extent);
        back_buffers_.push_back({std::move(view), std::move(framebuffer), gpu_.make_semaphore()});
    }
    built_for_ = size;
}

void Swapchain::check_or_mark_stale(VkResult result, const char* action) {
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR)
        built_for_ = {};
    else
        check(result, action);
}

const Swapchain::BackBuffer* Swapchain::acquire(Size size, VkSemaphore acquired) {
    if (built_for_ != size)
        rebuild(size);
    if (built_for_ != size)
        return nullptr;
    // A display that is slower than the game, or a hidden window, costs pictures and never ticks.
    constexpr std::uint64_t two_milliseconds = 2'000'000;
    const VkResult result = gpu_.vkAcquireNextImageKHR(gpu_.device, handle_, two_milliseconds,
                                                       acquired, VK_NULL_HANDLE, &current_);
    check_or_mark_stale(result, "get the window's next image");
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR ? &back_buffers_[current_] : nullptr;
}

void Swapchain::present() {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = back_buffers_[current_].drawn.address(),
                                .swapchainCount = 1,
                                .pSwapchains = handle_.address(),
                                .pImageIndices = &current_};
    check_or_mark_stale(gpu_.vkQueuePresentKHR(gpu_.queue, &info), "show a picture");
}

} // namespace afterglow::render::vk
