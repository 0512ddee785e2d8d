#include "afterglow/render/plugin_catalog.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/platform/modules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace afterglow::render {
namespace {

constexpr std::string_view plugin_prefix = "afterglow-render-";

/// The first function that every plugin must have and `table` does not, or null.
const char* missing_function(const Plugin& table) {
    const std::pair<const char*, bool> functions[] = {
        {"probe", table.probe != nullptr},
        {"open", table.open != nullptr},
        {"close", table.close != nullptr},
        {"prepare", table.prepare != nullptr},
        {"release", table.release != nullptr},
        {"draw", table.draw != nullptr},
        {"wait", table.wait != nullptr},
        {"device_milliseconds", table.device_milliseconds != nullptr}};
    for (const auto& [name, present] : functions)
        if (!present)
            return name;
    return nullptr;
}

const Plugin& load_table(const std::filesystem::path& file) {
    const Plugin* table =
        reinterpret_cast<PluginEntry>(platform::load_symbol(file, plugin_entry_name))();
    if (table == nullptr)
        throw Error("its entry point gives no table");
    if (table->version != plugin_version) {
        throw Error(fmt::format("it was built for version {} of the renderer interface, not {}",
                                table->version, plugin_version),
                    "build it again against this release of Afterglow");
    }
    if (const char* name = missing_function(*table))
        throw Error(fmt::format("its table lacks the function `{}`", name));
    return *table;
}

} // namespace

std::vector<std::filesystem::path> default_plugin_folders() {
    std::vector folders = platform::folders_in_variable("AFTERGLOW_RENDERER_PATH");
    std::ranges::copy(platform::module_folders(), std::back_inserter(folders));
    return folders;
}

PluginCatalog::PluginCatalog(const std::vector<std::filesystem::path>& folders) {
    for (const auto& folder : folders) {
        std::error_code unreadable;
        for (const auto& item : std::filesystem::directory_iterator(folder, unreadable)) {
            const std::string stem = item.path().stem().string();
            if (item.path().extension() != platform::module_extension() ||
                !stem.starts_with(plugin_prefix))
                continue;
            std::string name = stem.substr(plugin_prefix.size());
            if (std::ranges::find(entries_, name, &Entry::name) == entries_.end())
                entries_.push_back({std::move(name), std::filesystem::absolute(item.path())});
        }
    }
    // Ours come first, so that adding a plugin does not change what an unnamed run uses.
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair(entry.name != "gl" && entry.name != "vk", std::string_view(entry.name));
    });
}

std::vector<std::string> PluginCatalog::names() const {
    std::vector<std::string> names(entries_.size());
    std::ranges::transform(entries_, names.begin(), &Entry::name);
    return names;
}

PluginCatalog::Entry& PluginCatalog::find(std::string_view name) {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found == entries_.end()) {
        throw Error(fmt::format("there is no renderer named `{}`", name),
                    entries_.empty()
                        ? "plugins belong beside the program or on AFTERGLOW_RENDERER_PATH"
                        : fmt::format("the renderers are: {}", fmt::join(names(), ", ")));
    }
    return *found;
}

const Plugin& PluginCatalog::load(std::string_view name) {
    Entry& entry = find(name);
    if (entry.table == nullptr)
        entry.table = &load_table(entry.file);
    return *entry.table;
}

PluginReport PluginCatalog::probe(std::string_view name) {
    PluginReport report{.name = std::string(name), .file = find(name).file};
    try {
        const Plugin& plugin = load(name);
        report.description = plugin.description != nullptr ? plugin.description : "";
        const Host lent = host();
        Device device;
        Message message;
        if (plugin.probe(&lent, &device, &message) == Status::ok)
            report.device = device;
        else
            report.problem = message.text;
    } catch (const Error& error) {
        report.problem = error.diagnostic().message;
    }
    return report;
}

Host PluginCatalog::host(const WindowCallbacks* window) {
    return {window, this,
            [](void* catalog, const char* name) -> const Plugin* {
                try {
                    return &static_cast<PluginCatalog*>(catalog)->load(name);
                } catch (const Error&) {
                    return nullptr;
                }
            }};
}

} // namespace afterglow::render
