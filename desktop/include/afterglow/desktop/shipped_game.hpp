// Where a shipped game is, beside its program.
#pragma once

#include <string_view>

namespace afterglow::desktop {

inline constexpr std::string_view shipped_bundle = "afterglow-files/game.bundle";
/// The folder of its sound files, if it has any.
inline constexpr std::string_view shipped_sounds = "afterglow-files/game";

} // namespace afterglow::desktop
