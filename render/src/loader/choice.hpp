// Which plugin a run uses: the one named, or else the first that works, hardware before software.
#pragma once

#include "loader/open_plugin.hpp"

namespace afterglow::render {

struct ChosenPlugin {
    std::string name;
    std::unique_ptr<OpenPlugin> plugin;
};

/// Opens the plugin so named, in a new window of the kind that it needs unless headless.
std::unique_ptr<OpenPlugin> open_named(PluginCatalog& catalog, const std::string& name,
                                       const RendererOptions& options);

ChosenPlugin choose_plugin(PluginCatalog& catalog, const RendererOptions& options);

} // namespace afterglow::render
