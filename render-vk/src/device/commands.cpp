#include "device/commands.hpp"

namespace afterglow::render::vk {

Commands::Commands(const Gpu& owner)
    : gpu(owner), pool_(gpu.make(gpu.vkCreateCommandPool, gpu.vkDestroyCommandPool,
                                 {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                  .queueFamilyIndex = gpu.adapter.family})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
    check(gpu.vkAllocateCommandBuffers(gpu.device, &info, &buffer_), "make a command buffer");
}

void Commands::begin() {
    check(gpu.vkResetCommandPool(gpu.device, pool_, 0), "reuse a command buffer");
    retired_.clear();
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(gpu.vkBeginCommandBuffer(buffer_, &info), "record commands");
}

void Commands::end() const {
    check(gpu.vkEndCommandBuffer(buffer_), "record commands");
}

void Commands::barrier() const {
    const VkMemoryBarrier everything{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    gpu.vkCmdPipelineBarrier(buffer_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                             &everything, 0, nullptr, 0, nullptr);
}

} // namespace afterglow::render::vk
