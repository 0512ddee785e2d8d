// The flags of `afterglow run` and of a shipped game. An empty path is a flag that was not given.
#pragma once

#include "afterglow/player/session.hpp"

#include <filesystem>

namespace afterglow::desktop {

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

/// Throws an Error if the options cannot work. Most files are written when the run ends, and a
/// missing folder should not come to light only then.
void check_options(const RunOptions& options);

/// Reads the replay. Throws an Error if it cannot.
player::SessionOptions session_options(const RunOptions& options);

/// The size that the options ask for, or the game's own.
render::Size output_size(const RunOptions& options, const player::Game& game);

} // namespace afterglow::desktop
