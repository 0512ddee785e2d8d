#include "loader/choice.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::render {
namespace {

std::string cannot_start(const std::string& name, const std::string& reason) {
    return fmt::format("the renderer `{}` cannot start: {}", name, reason);
}

/// Opens the plugin `name` in place of `chosen`, if there is none yet or its device is hardware.
void consider(const std::string& name, std::unique_ptr<OpenPlugin>& chosen, PluginCatalog& catalog,
              const RendererOptions& options) {
    if (catalog.load(name).window == WindowKind::own)
        return;
    std::string fallback;
    if (chosen) {
        const PluginReport report = catalog.probe(name);
        if (!report.device)
            throw Error(report.problem);
        if (report.device->software)
            return;
        // There is one window, so the software renderer has to close before the other is tried.
        fallback = chosen->name();
        chosen.reset();
    }
    try {
        chosen = std::make_unique<OpenPlugin>(catalog, name, options);
    } catch (const Error&) {
        if (!fallback.empty())
            chosen = std::make_unique<OpenPlugin>(catalog, fallback, options);
        throw;
    }
}

std::unique_ptr<OpenPlugin> open_best(PluginCatalog& catalog, const RendererOptions& options) {
    std::unique_ptr<OpenPlugin> chosen;
    std::vector<std::string> problems;
    for (const std::string& name : catalog.names()) {
        try {
            if (!chosen || chosen->device().software)
                consider(name, chosen, catalog, options);
        } catch (const Error& error) {
            problems.push_back(cannot_start(name, error.diagnostic().message));
        }
    }
    if (!chosen) {
        throw Error(Diagnostic{.message = "no renderer can start",
                               .hint = "install a driver for OpenGL 3.3 or Vulkan 1.1; "
                                       "`afterglow renderers` lists the plugins found",
                               .notes = problems});
    }
    for (const std::string& problem : problems)
        if (options.notify)
            options.notify(fmt::format("using `{}`, as {}", chosen->name(), problem));
    return chosen;
}

} // namespace

std::unique_ptr<OpenPlugin> choose_plugin(PluginCatalog& catalog, const RendererOptions& options) {
    std::string name = options.name;
    if (name.ends_with(plain_suffix))
        name.resize(name.size() - plain_suffix.size());
    if (name.empty())
        return open_best(catalog, options);
    try {
        return std::make_unique<OpenPlugin>(catalog, name, options);
    } catch (const Error& error) {
        if (std::ranges::count(catalog.names(), name) == 0)
            throw;
        throw Error(cannot_start(name, error.diagnostic().message), error.diagnostic().hint);
    }
}

} // namespace afterglow::render
