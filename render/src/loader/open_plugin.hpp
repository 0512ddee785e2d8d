// One opening of a plugin: it owns the plugin's renderer and programs, and throws its failures.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/render/renderer.hpp"

#include <mutex>

namespace afterglow::render {

/// See RendererOptions::name.
inline constexpr std::string_view plain_suffix = ":plain";

/// Status::lost.
class LostError : public Error {
public:
    using Error::Error;
};

class OpenPlugin {
public:
    /// Opens the plugin so named, in a new window of the kind that it needs unless headless.
    OpenPlugin(PluginCatalog& catalog, std::string name, const RendererOptions& options);
    ~OpenPlugin();
    OpenPlugin(const OpenPlugin&) = delete;
    OpenPlugin& operator=(const OpenPlugin&) = delete;

    const std::string& name() const { return name_; }
    const Device& device() const { return device_; }

    /// Compiles `program` unless that has been done. It is released once no one else holds it.
    void* prepare(const Program& program);
    /// `program` is null if no passes run.
    void draw(const Program& program, const Frame& frame, std::uint8_t* picture);
    void wait();
    float device_milliseconds() { return table_.device_milliseconds(renderer_); }
    Display poll();

private:
    struct Compiled {
        Program source;
        void* handle = nullptr;
    };
    void* find(const Program& program);
    void release_unused();

    std::string name_;
    const Plugin& table_;
    WindowCallbacks window_;
    Host host_;
    Device device_;
    void* renderer_ = nullptr;
    std::mutex preparing_;
    std::mutex listing_;
    std::vector<Compiled> programs_;
};

} // namespace afterglow::render
