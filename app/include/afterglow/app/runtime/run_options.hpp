// The flags of `afterglow run`. An empty path is a flag that was not given.
#pragma once

#include "afterglow/render/frame.hpp"
#include "afterglow/vm/machine.hpp"

#include <filesystem>

namespace afterglow::app {

struct RunOptions {
    std::string renderer;
    vm::Backend backend = vm::Backend::interpreter;
    bool wide = true;
    std::optional<render::Size> size;
    bool fullscreen = false;
    std::optional<float> scale; ///< Unset is `auto`.
    bool headless = false;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> seed;
    std::filesystem::path record;
    std::filesystem::path replay;
    std::filesystem::path screenshot;
    std::filesystem::path video;
    std::filesystem::path wav;
    std::filesystem::path stats;
    /// If set, hits are logged: all of them, those of one pool, or those between two.
    std::optional<std::vector<std::string>> logged_pools;
};

} // namespace afterglow::app
