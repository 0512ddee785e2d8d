#include "afterglow/render/plugin_modules.hpp"

#include "afterglow/platform/modules.hpp"

#include <algorithm>

namespace afterglow::render {

std::vector<std::filesystem::path> default_plugin_folders() {
    std::vector folders = platform::folders_in_variable("AFTERGLOW_RENDERER_PATH");
    std::ranges::copy(platform::module_folders(), std::back_inserter(folders));
    return folders;
}

std::vector<PluginSource> find_plugins(const std::vector<std::filesystem::path>& folders) {
    constexpr std::string_view prefix = "afterglow-render-";
    std::vector<PluginSource> found;
    for (const auto& folder : folders) {
        std::error_code unreadable;
        for (const auto& item : std::filesystem::directory_iterator(folder, unreadable)) {
            const std::filesystem::path file = std::filesystem::absolute(item.path());
            const std::string stem = file.stem().string();
            if (file.extension() != platform::module_extension() || !stem.starts_with(prefix))
                continue;
            const std::string name = stem.substr(prefix.size());
            const auto load = [file] {
                return reinterpret_cast<PluginEntry>(
                    platform::load_symbol(file, plugin_entry_name))();
            };
            if (std::ranges::count(found, name, &PluginSource::name) == 0)
                found.push_back({name, load, file});
        }
    }
    // Ours come first, so that adding a plugin does not change what an unnamed run uses.
    std::ranges::sort(found, {}, [](const PluginSource& source) {
        return std::pair(source.name != "gl" && source.name != "vk", std::string_view(source.name));
    });
    return found;
}

} // namespace afterglow::render
