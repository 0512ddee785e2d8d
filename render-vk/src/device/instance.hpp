// The Vulkan instance, the window's surface, and the choice of a physical device.
#pragma once

#include "afterglow/render/plugin.hpp"

#include <volk.h>

#include <vector>

namespace afterglow::render::vk {

/// Throws if `result` is an error: DeviceLost, if starting again may help.
void check(VkResult result, const char* action);

/// Collects the results of a function that is called first for their count.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

/// A physical device, and the family of the one queue that draws, computes and presents.
struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    std::uint32_t family = 0;
    std::uint32_t timestamp_bits = 0;
    Device description;
};

class Instance {
public:
    explicit Instance(const WindowCallbacks* window);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    /// The best that can do all that is needed. Throws if there is none.
    Adapter choose_adapter(bool offers_llvmpipe) const;
    /// Null when headless.
    VkSurfaceKHR surface() const { return surface_; }

private:
    Instance() = default;
    bool can_present(VkPhysicalDevice device, std::uint32_t family) const;

    VkInstance handle_ = VK_NULL_HANDLE;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
};

} // namespace afterglow::render::vk
