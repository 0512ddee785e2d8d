// The logical device with its queue, and owners for the objects made on it.
#pragma once

#include "device/instance.hpp"

#include <type_traits>
#include <utility>

namespace afterglow::render::vk {

template <typename Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy)
        : device_(device), handle_(handle), destroy_(destroy) {}
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE)
            destroy_(device_, handle_, nullptr);
    }
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }

    operator Handle() const { return handle_; }
    const Handle* address() const { return &handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// Blue first. From one such image to another, lavapipe copies and scales three times as fast.
constexpr VkFormat screen_format = VK_FORMAT_B8G8R8A8_UNORM;

/// VolkDeviceTable holds the device's functions, so a call is `gpu.vkCmdDraw(...)`.
class Gpu : public VolkDeviceTable {
public:
    explicit Gpu(const Host& host);
    ~Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    template <typename Info, typename Handle>
    Owned<Handle>
    make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
         typename Owned<Handle>::Destroy destroy, const std::type_identity_t<Info>& info) const {
        Handle handle = VK_NULL_HANDLE;
        check(create(device, &info, nullptr, &handle), "make an object");
        return {device, handle, destroy};
    }

    Owned<VkSemaphore> make_semaphore() const;
    /// Memory with all of `needed`, and with `preferred` too if there is room for that.
    Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& requirements,
                                   VkMemoryPropertyFlags needed,
                                   VkMemoryPropertyFlags preferred) const;
    bool format_has(VkFormat format, VkFormatFeatureFlags features) const;

    const Instance instance;
    const Adapter adapter;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
};

} // namespace afterglow::render::vk
