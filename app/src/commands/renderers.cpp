// `afterglow renderers`: lists the plugins, or runs the conformance suite on one.
#include "afterglow/app/commands/commands.hpp"

#include "afterglow/core/terminal.hpp"
#include "afterglow/render/conformance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace afterglow::app {

int list_renderers() {
    render::PluginCatalog catalog;
    const std::vector<std::string> names = catalog.names();
    if (names.empty())
        throw Error("no renderer plugin was found",
                    "plugins belong beside the program or on AFTERGLOW_RENDERER_PATH");
    const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
    for (const std::string& name : names) {
        const render::PluginReport plugin = catalog.probe(name);
        const std::string state =
            plugin.device ? fmt::format("{}, {}", plugin.device->name,
                                        plugin.device->software ? "software" : "hardware")
                          : "cannot start: " + plugin.problem;
        fmt::print("{:{}}  {}\n", name, width, state);
        if (!plugin.description.empty())
            fmt::print("{:{}}  {}\n", "", width, plugin.description);
        fmt::print("{:{}}  {}\n", "", width, plugin.file.string());
    }
    return 0;
}

int test_renderer(const std::string& name) {
    render::Renderer renderer({.name = name, .notify = notify});
    fmt::print("{} on {}\n", renderer.name(), renderer.device().name);
    int checks = 0;
    int failures = 0;
    render::test_conformance(renderer, [&](const render::CheckResult& check) {
        ++checks;
        if (check.problem.empty()) {
            fmt::print("ok      {}\n", check.name);
        } else {
            ++failures;
            fmt::print("FAILED  {}: {}\n", check.name, check.problem);
        }
        std::fflush(stdout); // The plugin may crash in the next check.
    });
    fmt::print("{} of {} checks passed\n", checks - failures, checks);
    return failures == 0 ? 0 : 1;
}

} // namespace afterglow::app
