#include "device/gpu.hpp"

namespace afterglow::render::vk {

Gpu::Gpu(const Host& host)
    : VolkDeviceTable{}, instance(host.window),
      adapter(instance.choose_adapter(host.offers_llvmpipe)) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = adapter.family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    // Every device has this feature. It keeps a shader's stray reads inside its own buffers.
    VkPhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE};
    features.shaderStorageImageExtendedFormats = adapter.description.llvmpipe;
    const char* extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info,
                                  .enabledExtensionCount = host.window != nullptr ? 1U : 0U,
                                  .ppEnabledExtensionNames = &extension,
                                  .pEnabledFeatures = &features};
    check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the device");
    volkLoadDeviceTable(this, device);
    vkGetDeviceQueue(device, adapter.family, 0, &queue);
}

Gpu::~Gpu() {
    vkDestroyDevice(device, nullptr);
}

Owned<VkSemaphore> Gpu::make_semaphore() const {
    return make(vkCreateSemaphore, vkDestroySemaphore,
                {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

Owned<VkDeviceMemory> Gpu::allocate(const VkMemoryRequirements& requirements,
                                    VkMemoryPropertyFlags needed,
                                    VkMemoryPropertyFlags preferred) const {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(adapter.handle, &memory);
    constexpr VkMemoryPropertyFlags ordinary =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (const VkMemoryPropertyFlags wanted : {needed | preferred, needed}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = requirements.size,
                                            .memoryTypeIndex = type};
            VkDeviceMemory handle = VK_NULL_HANDLE;
            if ((requirements.memoryTypeBits >> type & 1) != 0 && (flags & wanted) == wanted &&
                (flags & ~ordinary) == 0 &&
                requirements.size <= memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size &&
                vkAllocateMemory(device, &info, nullptr, &handle) == VK_SUCCESS)
                return {device, handle, vkFreeMemory};
        }
    }
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "hold an image or buffer");
    return {};
}

bool Gpu::format_has(VkFormat format, VkFormatFeatureFlags features) const {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(adapter.handle, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

} // namespace afterglow::render::vk
