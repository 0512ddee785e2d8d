#include "device/instance.hpp"

#include "afterglow/render/plugin_export.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <string>

namespace afterglow::render::vk {
namespace {

std::string explain(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "there is not enough memory";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "no driver is installed";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return "the driver lacks an extension";
    case VK_ERROR_DEVICE_LOST:
        return "the device was reset";
    case VK_ERROR_SURFACE_LOST_KHR:
        return "the window's surface is gone";
    default:
        return "error " + std::to_string(result);
    }
}

int preference(const Adapter& adapter) {
    switch (adapter.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 0;
    default:
        return 1;
    }
}

Device describe(const Adapter& adapter, bool offers_llvmpipe) {
    VkPhysicalDeviceSubgroupProperties subgroups{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                      .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(adapter.handle, &chain);
    const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
    Device device{
        .software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .language = Language::spirv,
        .quad_operations = (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_QUAD_BIT) != 0 &&
                           (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0,
        .max_image_side = std::min(
            {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight}),
        .max_buffer_texels = limits.maxTexelBufferElements,
        .max_pass_inputs = std::min(limits.maxPerStageDescriptorSamplers,
                                    limits.maxPerStageDescriptorSampledImages)};
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(adapter.handle, &features);
    device.llvmpipe = offers_llvmpipe && device.software && device.quad_operations &&
                      features.shaderStorageImageExtendedFormats == VK_TRUE;
    set_text(device.name, adapter.properties.deviceName);
    return device;
}

} // namespace

void check(VkResult result, const char* action) {
    if (result >= VK_SUCCESS)
        return;
    const std::string text = std::string("Vulkan cannot ") + action + ": " + explain(result);
    if (result == VK_ERROR_DEVICE_LOST || result == VK_ERROR_SURFACE_LOST_KHR)
        throw DeviceLost(text);
    throw std::runtime_error(text);
}

// Delegating makes the destructor run if the body throws.
Instance::Instance(const WindowCallbacks* window) : Instance() {
    static const VkResult loaded = volkInitialize();
    if (loaded != VK_SUCCESS)
        throw std::runtime_error("the Vulkan library is not installed");
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1)
        throw std::runtime_error("the Vulkan library is older than version 1.1");
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "Afterglow",
                                        .apiVersion = VK_API_VERSION_1_1};
    const auto extensions = window != nullptr ? window->instance_extensions : List<const char*>{};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledExtensionCount =
                                        static_cast<std::uint32_t>(extensions.size),
                                    .ppEnabledExtensionNames = extensions.data};
    if (window != nullptr && extensions.empty())
        throw std::runtime_error("no Vulkan driver can draw in a window here");
    static std::mutex loading;
    const std::scoped_lock lock(loading);
    VkInstance created = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &created), "start");
    handle_ = created;
    // The loader's functions dispatch on their first argument, so they serve every instance. Only
    // an instance with a window has those for surfaces.
    if (vkDestroyInstance == nullptr || (window != nullptr && vkDestroySurfaceKHR == nullptr))
        volkLoadInstanceOnly(handle_);
    if (window != nullptr) {
        VkSurfaceKHR surface = VK_NULL_HANDLE;
        check(static_cast<VkResult>(window->create_surface(window->user, handle_, &surface)),
              "draw in the window");
        surface_ = surface;
    }
}

Instance::~Instance() {
    if (surface_ != VK_NULL_HANDLE)
        vkDestroySurfaceKHR(handle_, surface_, nullptr);
    if (handle_ != VK_NULL_HANDLE)
        vkDestroyInstance(handle_, nullptr);
}

bool Instance::can_present(VkPhysicalDevice device, std::uint32_t family) const {
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface_, &supported);
    return supported == VK_TRUE;
}

Adapter Instance::choose_adapter(bool offers_llvmpipe) const {
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    std::optional<Adapter> best;
    for (VkPhysicalDevice device :
         enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, handle_)) {
        Adapter adapter{.handle = device};
        vkGetPhysicalDeviceProperties(device, &adapter.properties);
        if (adapter.properties.apiVersion < VK_API_VERSION_1_1)
            continue;
        for (const VkQueueFamilyProperties& family :
             enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device)) {
            adapter.timestamp_bits = family.timestampValidBits;
            if ((family.queueFlags & needed) == needed &&
                (surface_ == VK_NULL_HANDLE || can_present(device, adapter.family)) &&
                (!best || preference(adapter) > preference(*best)))
                best = adapter;
            ++adapter.family;
        }
    }
    if (!best) {
        throw std::runtime_error(surface_ == VK_NULL_HANDLE
                                     ? "no device has Vulkan 1.1"
                                     : "no device with Vulkan 1.1 can draw in the window");
    }
    best->description = describe(*best, offers_llvmpipe);
    return *best;
}

} // namespace afterglow::render::vk
