#include "loader/choice.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::render {
namespace {

constexpr std::string_view plain_suffix = ":plain";

std::string cannot_start(const std::string& name, const std::string& reason) {
    return fmt::format("the renderer `{}` cannot start: {}", name, reason);
}

/// Tries plugins in turn, and remembers why each that it passed over cannot start.
class PluginSearch {
public:
    PluginSearch(PluginCatalog& catalog, const RendererOptions& options)
        : catalog_(catalog), options_(options) {}

    ChosenPlugin run() {
        for (const std::string& name : catalog_.names()) {
            if (chosen_.plugin && !chosen_.plugin->device().software)
                break;
            try {
                consider(name);
            } catch (const Error& error) {
                problems_.push_back(cannot_start(name, error.diagnostic().message));
            }
        }
        if (!chosen_.plugin) {
            throw Error(Diagnostic{.message = "no renderer can start",
                                   .hint = "install a driver for OpenGL 3.3 or Vulkan 1.1; "
                                           "`afterglow renderers` lists the plugins found",
                                   .notes = problems_});
        }
        for (const std::string& problem : problems_)
            if (options_.notify)
                options_.notify(fmt::format("using `{}`, as {}", chosen_.name, problem));
        return std::move(chosen_);
    }

private:
    void consider(const std::string& name) {
        if (catalog_.load(name).window == WindowKind::own)
            return;
        if (!chosen_.plugin) {
            chosen_ = {name, open_named(catalog_, name, options_)};
            return;
        }
        const PluginReport report = catalog_.probe(name);
        if (!report.device)
            throw Error(report.problem);
        if (!report.device->software)
            replace_software(name);
    }

    /// There is one window, so the software renderer has to close before the other can be tried.
    void replace_software(const std::string& name) {
        chosen_.plugin.reset();
        try {
            chosen_ = {name, open_named(catalog_, name, options_)};
        } catch (const Error&) {
            chosen_.plugin = open_named(catalog_, chosen_.name, options_);
            throw;
        }
    }

    PluginCatalog& catalog_;
    const RendererOptions& options_;
    ChosenPlugin chosen_;
    std::vector<std::string> problems_;
};

} // namespace

std::unique_ptr<OpenPlugin> open_named(PluginCatalog& catalog, const std::string& name,
                                       const RendererOptions& options) {
    const Plugin& table = catalog.load(name);
    std::optional<WindowCallbacks> window;
    if (options.make_window)
        window = options.make_window(table.window);
    if (table.window == WindowKind::own)
        window.reset();
    Host host = catalog.host();
    host.offers_llvmpipe = !options.name.ends_with(plain_suffix);
    return std::make_unique<OpenPlugin>(table, host, window);
}

ChosenPlugin choose_plugin(PluginCatalog& catalog, const RendererOptions& options) {
    std::string name = options.name;
    if (name.ends_with(plain_suffix))
        name.resize(name.size() - plain_suffix.size());
    if (name.empty())
        return PluginSearch(catalog, options).run();
    try {
        return {name, open_named(catalog, name, options)};
    } catch (const Error& error) {
        if (std::ranges::count(catalog.names(), name) == 0)
            throw;
        throw Error(cannot_start(name, error.diagnostic().message), error.diagnostic().hint);
    }
}

} // namespace afterglow::render
