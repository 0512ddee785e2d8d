#include "frame_slot.hpp"

namespace afterglow::render::vk {

FrameSlot::FrameSlot(const Gpu& gpu, std::uint32_t turn)
    : index(turn), scene(gpu), output(gpu), acquired(gpu.make_semaphore()), gpu_(gpu),
      fence_(gpu.make(gpu.vkCreateFence, gpu.vkDestroyFence,
                      {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})),
      timestamps_(gpu.make(gpu.vkCreateQueryPool, gpu.vkDestroyQueryPool,
                           {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                            .queryCount = 2})) {}

std::optional<float> FrameSlot::finish() {
    if (!std::exchange(submitted_, false))
        return {};
    check(gpu_.vkWaitForFences(gpu_.device, 1, fence_.address(), VK_TRUE, UINT64_MAX),
          "finish a frame");
    check(gpu_.vkResetFences(gpu_.device, 1, fence_.address()), "finish a frame");
    std::uint64_t times[2] = {};
    if (!std::exchange(timed_, false) ||
        gpu_.vkGetQueryPoolResults(gpu_.device, timestamps_, 0, 2, sizeof times, times,
                                   sizeof times[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return {};
    const std::uint64_t valid = UINT64_MAX >> (64 - gpu_.adapter.timestamp_bits);
    return static_cast<float>((times[1] - times[0]) & valid) *
           gpu_.adapter.properties.limits.timestampPeriod * 1e-6F;
}

void FrameSlot::start_timer() const {
    if (gpu_.adapter.timestamp_bits > 0) {
        gpu_.vkCmdResetQueryPool(scene, timestamps_, 0, 2);
        gpu_.vkCmdWriteTimestamp(scene, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 0);
    }
}

void FrameSlot::stop_timer() {
    if (gpu_.adapter.timestamp_bits > 0) {
        gpu_.vkCmdWriteTimestamp(scene, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 1);
        timed_ = true;
    }
}

void FrameSlot::submit(VkSemaphore drawn) {
    scene.end();
    output.end();
    const VkCommandBuffer recorded[] = {scene, output};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const std::uint32_t semaphores = drawn != VK_NULL_HANDLE ? 1 : 0;
    const VkSubmitInfo batches[] = {{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &recorded[0]},
                                    {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .waitSemaphoreCount = semaphores,
                                     .pWaitSemaphores = acquired.address(),
                                     .pWaitDstStageMask = &stage,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &recorded[1],
                                     .signalSemaphoreCount = semaphores,
                                     .pSignalSemaphores = &drawn}};
    check(gpu_.vkQueueSubmit(gpu_.queue, std::size(batches), batches, fence_), "draw a frame");
    submitted_ = true;
}

} // namespace afterglow::render::vk
