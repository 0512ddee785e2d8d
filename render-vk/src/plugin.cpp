// The Vulkan renderer: the order of a frame, and the plugin's entry point.
#include "offscreen.hpp"
#include "scene.hpp"
#include "swapchain.hpp"

#include "afterglow/render/plugin_export.hpp"

namespace afterglow::render::vk {
namespace {

class VulkanRenderer {
public:
    static constexpr const char* description = "Vulkan, with the scene as a compute shader";
    static constexpr WindowKind window = WindowKind::vulkan;
    using Program = CompiledProgram;

    static Device probe(const Host& /*host*/) {
        return Instance(nullptr).choose_adapter(false).description;
    }

    explicit VulkanRenderer(const Host& host) : gpu_(host) {
        if (host.window != nullptr)
            swapchain_.emplace(gpu_);
    }
    ~VulkanRenderer() { gpu_.vkDeviceWaitIdle(gpu_.device); }
    VulkanRenderer(const VulkanRenderer&) = delete;
    VulkanRenderer& operator=(const VulkanRenderer&) = delete;

    Device device() const { return gpu_.adapter.description; }

    std::unique_ptr<Program> prepare(List<Pass> passes) const {
        return std::make_unique<Program>(gpu_, passes);
    }

    void release(std::unique_ptr<Program> program) { slots_[turn_].scene.retire(program); }

    void draw(Program* program, const Frame& frame, std::uint8_t* picture) {
        try {
            draw_frame(program, frame, picture);
        } catch (const std::runtime_error& error) {
            // Half a frame was recorded and none of it ran, so only a fresh start is safe.
            throw DeviceLost(error.what());
        }
    }

    void wait() {
        for (std::size_t later = 1; later <= frames_in_flight; ++later)
            finish(slots_[(turn_ + later) % frames_in_flight]);
    }

    float device_milliseconds() const { return milliseconds_; }

private:
    void finish(FrameSlot& slot) { milliseconds_ = slot.finish().value_or(milliseconds_); }

    void draw_frame(const Program* program, const Frame& frame, std::uint8_t* picture) {
        turn_ = (turn_ + 1) % frames_in_flight;
        FrameSlot& slot = slots_[turn_];
        finish(slot);
        slot.scene.begin();
        slot.output.begin();
        slot.scene.barrier();
        textures_.update(slot, frame);
        if (frame.clear_targets)
            scene_.clear_targets(slot.scene);
        if (program != nullptr) {
            slot.start_timer();
            scene_.run(*program, frame, textures_, slot);
            slot.stop_timer();
        }
        const Image* shown = scene_.shown();
        if (frame.present && picture != nullptr) {
            read_back(frame, picture, slot);
        } else if (frame.present && swapchain_) {
            present(*swapchain_, frame, slot);
        } else {
            if (frame.present && shown != nullptr && !is_finished_picture(shown->shape.size, frame))
                offscreen().compose(shown, frame, textures_, slot);
            slot.submit(VK_NULL_HANDLE);
        }
    }

    void present(Swapchain& swapchain, const Frame& frame, FrameSlot& slot) {
        const Swapchain::BackBuffer* back_buffer = swapchain.acquire(frame.output, slot.acquired);
        if (back_buffer == nullptr) {
            slot.submit(VK_NULL_HANDLE);
            return;
        }
        swapchain.compositor().compose(back_buffer->framebuffer, scene_.shown(), frame, textures_,
                                       slot);
        slot.submit(back_buffer->drawn);
        swapchain.present();
    }

    void read_back(const Frame& frame, std::uint8_t* picture, FrameSlot& slot) {
        offscreen().compose(scene_.shown(), frame, textures_, slot);
        offscreen().download(slot);
        slot.submit(VK_NULL_HANDLE);
        wait();
        offscreen().copy_to(picture);
    }

    Offscreen& offscreen() { return offscreen_ ? *offscreen_ : offscreen_.emplace(gpu_); }

    Gpu gpu_;
    Textures textures_{gpu_};
    Scene scene_{gpu_};
    std::optional<Swapchain> swapchain_;
    std::optional<Offscreen> offscreen_;
    std::array<FrameSlot, frames_in_flight> slots_{FrameSlot(gpu_, 0), FrameSlot(gpu_, 1)};
    std::size_t turn_ = 0;
    float milliseconds_ = 0;
};

} // namespace
} // namespace afterglow::render::vk

AFTERGLOW_EXPORT_RENDERER(afterglow::render::vk::VulkanRenderer)
