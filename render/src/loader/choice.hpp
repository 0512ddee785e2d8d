// Which plugin a run uses: the one named, or else the first that works, hardware before software.
#pragma once

#include "loader/open_plugin.hpp"

namespace afterglow::render {

std::unique_ptr<OpenPlugin> choose_plugin(PluginCatalog& catalog, const RendererOptions& options);

} // namespace afterglow::render
