// Makes a plugin's table and entry point from a C++ class that reports failures by throwing:
//
//   class Mine {
//   public:
//       static constexpr const char* description = "...";
//       static constexpr WindowKind window = WindowKind::own;
//       class Program;
//       static Device probe(const Host& host);
//       explicit Mine(const Host& host);
//       Device device() const;
//       std::unique_ptr<Program> prepare(List<Pass> passes);
//       void release(std::unique_ptr<Program> program);
//       void draw(Program* program, const Frame& frame, std::uint8_t* picture);
//       void wait();
//       float device_milliseconds();
//       Display poll(); // for WindowKind::own only
//   };
//   AFTERGLOW_EXPORT_RENDERER(Mine)
#pragma once

#include "afterglow/render/plugin.hpp"

#include <memory>
#include <stdexcept>
#include <string_view>

namespace afterglow::render {

/// Thrown to give Status::lost. Any other exception gives Status::failed.
class DeviceLost : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Fills a field such as Device::name with as much of `text` as fits.
template <std::size_t Capacity>
void set_text(char (&field)[Capacity], std::string_view text) {
    field[text.copy(field, Capacity - 1)] = '\0';
}

template <typename Action>
Status status_of(Message* message, const Action& action) noexcept {
    try {
        action();
        return Status::ok;
    } catch (const DeviceLost& error) {
        set_text(message->text, error.what());
        return Status::lost;
    } catch (const std::exception& error) {
        set_text(message->text, error.what());
        return Status::failed;
    }
}

template <typename Class>
constexpr Plugin plugin_table() {
    using Program = typename Class::Program;
    Plugin table{.description = Class::description, .window = Class::window};
    table.probe = [](const Host* host, Device* device, Message* message) {
        return status_of(
            message, [&] { *device = Class::probe(*host); });
    };
    table.open = [](const Host* host, void** self, Device* device, Message* message) {
        return status_of(
            message,
            [&] {
                auto renderer = std::make_unique<Class>(*host);
                *device = renderer->device();
                *self = renderer.release();
            });
    };
    table.close = [](void* self) { delete static_cast<Class*>(self); };
    table.prepare = [](void* self, List<Pass> passes, void** program, Message* message) {
        return status_of(
            message, [&] { *program = static_cast<Class*>(self)->prepare(passes).release(); });
    };
    table.release = [](void* self, void* program) {
        Message ignored;
        std::unique_ptr<Program> owned(static_cast<Program*>(program));
        status_of(
            &ignored, [&] { static_cast<Class*>(self)->release(std::move(owned)); });
    };
    table.draw = [](void* self, void* program, const Frame* frame, std::uint8_t* picture,
                    Message* message) {
        return status_of(
            message,
            [&] {
                static_cast<Class*>(self)->draw(static_cast<Program*>(program), *frame, picture);
            });
    };
    table.wait = [](void* self, Message* message) {
        return status_of(
            message, [&] { static_cast<Class*>(self)->wait(); });
    };
    table.device_milliseconds = [](void* self) {
        return static_cast<Class*>(self)->device_milliseconds();
    };
    if constexpr (Class::window == WindowKind::own) {
        table.poll = [](void* self, Display* display) {
            *display = static_cast<Class*>(self)->poll();
        };
    }
    return table;
}

} // namespace afterglow::render

#define AFTERGLOW_EXPORT_RENDERER(Class)                                                           \
    extern "C" __attribute__((visibility("default"))) const afterglow::render::Plugin*             \
    afterglow_renderer_plugin() {                                                                  \
        static constexpr auto table = afterglow::render::plugin_table<Class>();                    \
        return &table;                                                                             \
    }
