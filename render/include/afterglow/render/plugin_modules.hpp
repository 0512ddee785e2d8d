// Where a plugin's table comes from, and the search for those that are shared modules.
#pragma once

#include "afterglow/render/plugin.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace afterglow::render {

/// For a plugin that is linked in, this is `{"gl", afterglow_renderer_plugin}`.
struct PluginSource {
    std::string name;
    std::function<const Plugin*()> load; ///< May throw an Error that says why it cannot.
    std::filesystem::path file;
};

/// Those on AFTERGLOW_RENDERER_PATH, then the program's own, then where plugins are installed.
std::vector<std::filesystem::path> default_plugin_folders();

/// Loads nothing. Of two modules with one name, that in the earlier folder is taken.
std::vector<PluginSource>
find_plugins(const std::vector<std::filesystem::path>& folders = default_plugin_folders());

} // namespace afterglow::render
