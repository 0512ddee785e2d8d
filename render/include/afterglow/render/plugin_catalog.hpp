// Finds renderer plugins and loads each when it is first needed.
#pragma once

#include "afterglow/render/plugin.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow::render {

/// Those on AFTERGLOW_RENDERER_PATH, then the program's own, then where plugins are installed.
std::vector<std::filesystem::path> default_plugin_folders();

struct PluginReport {
    std::string name;
    std::filesystem::path file;
    std::string description;
    std::optional<Device> device; ///< If it can start.
    std::string problem;          ///< If it cannot.
};

class PluginCatalog {
public:
    /// Of two plugins with one name, that in the earlier folder is used.
    explicit PluginCatalog(
        const std::vector<std::filesystem::path>& folders = default_plugin_folders());

    /// In the order in which they are tried.
    std::vector<std::string> names() const;
    /// Throws an Error that says why, if there is no such plugin or it is not a usable one.
    const Plugin& load(std::string_view name);
    /// Loads a plugin and asks it for its device.
    PluginReport probe(std::string_view name);
    /// What to lend to a plugin. It refers to this catalog.
    Host host(const WindowCallbacks* window = nullptr);

private:
    struct Entry {
        std::string name;
        std::filesystem::path file;
        const Plugin* table = nullptr;
    };
    Entry& find(std::string_view name);

    std::vector<Entry> entries_;
};

} // namespace afterglow::render
