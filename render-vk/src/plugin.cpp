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

    void release(std::unique_ptr<Program> program) { flights_[turn_].scene.retire(program); }

    void draw(Program* program, const Frame& frame, std::uint8_t* picture) {
        try {
            draw_frame(program, frame, picture);
        } catch (const std::runtime_error& error) {
            // Half a frame was recorded and none of it ran, so only a fresh start is safe.
            throw DeviceLost(error.what());
        }
    }

    void wait() {
        for (std::size_t later = 1; later <= flight_count; ++later)
            land(flights_[(turn_ + later) % flight_count]);
    }

    float device_milliseconds() const { return milliseconds_; }

private:
    void land(Flight& flight) { milliseconds_ = flight.land().value_or(milliseconds_); }

    void draw_frame(const Program* program, const Frame& frame, std::uint8_t* picture) {
        turn_ = (turn_ + 1) % flight_count;
        Flight& flight = flights_[turn_];
        land(flight);
        flight.scene.begin();
        flight.output.begin();
        flight.scene.barrier();
        textures_.update(flight, frame);
        if (frame.clear_targets)
            scene_.clear_targets(flight.scene);
        if (program != nullptr) {
            flight.start_timer();
            scene_.run(*program, frame, textures_, flight);
            flight.stop_timer();
        }
        const Image* shown = scene_.shown();
        if (frame.present && picture != nullptr) {
            read_back(frame, picture, flight);
        } else if (frame.present && swapchain_) {
            present(*swapchain_, frame, flight);
        } else {
            if (frame.present && shown != nullptr && !is_finished_picture(shown->shape.size, frame))
                offscreen().compose(shown, frame, textures_, flight);
            flight.submit(VK_NULL_HANDLE);
        }
    }

    void present(Swapchain& swapchain, const Frame& frame, Flight& flight) {
        const Swapchain::Page* page = swapchain.acquire(frame.output, flight.acquired);
        if (page == nullptr) {
            flight.submit(VK_NULL_HANDLE);
            return;
        }
        swapchain.compositor().compose(page->framebuffer, scene_.shown(), frame, textures_, flight);
        flight.submit(page->drawn);
        swapchain.present();
    }

    void read_back(const Frame& frame, std::uint8_t* picture, Flight& flight) {
        offscreen().compose(scene_.shown(), frame, textures_, flight);
        offscreen().download(flight);
        flight.submit(VK_NULL_HANDLE);
        wait();
        offscreen().copy_to(picture);
    }

    Offscreen& offscreen() { return offscreen_ ? *offscreen_ : offscreen_.emplace(gpu_); }

    Gpu gpu_;
    Textures textures_{gpu_};
    Scene scene_{gpu_};
    std::optional<Swapchain> swapchain_;
    std::optional<Offscreen> offscreen_;
    std::array<Flight, flight_count> flights_{Flight(gpu_, 0), Flight(gpu_, 1)};
    std::size_t turn_ = 0;
    float milliseconds_ = 0;
};

} // namespace
} // namespace afterglow::render::vk

AFTERGLOW_EXPORT_RENDERER(afterglow::render::vk::VulkanRenderer)
