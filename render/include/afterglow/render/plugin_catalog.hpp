// The renderer plugins that a run may use, by name. Each is loaded and checked when it is asked
// for.
#pragma once

#include "afterglow/render/plugin_modules.hpp"

#include <optional>
#include <string_view>

namespace afterglow::render {

struct PluginReport {
    std::string name;
    std::filesystem::path file;
    std::string description;
    std::optional<Device> device; ///< If it can start.
    std::string problem;          ///< If it cannot.
};

class PluginCatalog {
public:
    explicit PluginCatalog(std::vector<PluginSource> sources = find_plugins())
        : sources_(std::move(sources)) {}

    /// In the order in which they are tried.
    std::vector<std::string> names() const;
    /// Throws an Error that says why, if there is no such plugin or it is not a usable one.
    const Plugin& load(std::string_view name) const;
    /// Loads a plugin and asks it for its device.
    PluginReport probe(std::string_view name);
    /// What to lend to a plugin. It refers to this catalog.
    Host host();

private:
    const PluginSource& find(std::string_view name) const;

    std::vector<PluginSource> sources_;
};

} // namespace afterglow::render
