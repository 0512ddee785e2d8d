#include "afterglow/render/plugin_catalog.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace afterglow::render {
namespace {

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

} // namespace

std::vector<std::string> PluginCatalog::names() const {
    std::vector<std::string> names(sources_.size());
    std::ranges::transform(sources_, names.begin(), &PluginSource::name);
    return names;
}

const PluginSource& PluginCatalog::find(std::string_view name) const {
    const auto found = std::ranges::find(sources_, name, &PluginSource::name);
    if (found == sources_.end()) {
        throw Error(fmt::format("there is no renderer named `{}`", name),
                    sources_.empty()
                        ? "plugins belong beside the program or on AFTERGLOW_RENDERER_PATH"
                        : fmt::format("the renderers are: {}", fmt::join(names(), ", ")));
    }
    return *found;
}

const Plugin& PluginCatalog::load(std::string_view name) const {
    const Plugin* table = find(name).load();
    if (table == nullptr)
        throw Error("its entry point gives no table");
    if (table->version != plugin_version) {
        throw Error(fmt::format("it was built for version {} of the renderer interface, not {}",
                                table->version, plugin_version),
                    "build it again against this release of Afterglow");
    }
    if (const char* function = missing_function(*table))
        throw Error(fmt::format("its table lacks the function `{}`", function));
    return *table;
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

Host PluginCatalog::host() {
    return {.user = this,
            .find_plugin = [](void* catalog, const char* name) -> const Plugin* {
                try {
                    return &static_cast<PluginCatalog*>(catalog)->load(name);
                } catch (const Error&) {
                    return nullptr;
                }
            }};
}

} // namespace afterglow::render
