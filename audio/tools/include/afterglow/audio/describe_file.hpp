// What `afterglow check` says of a sound file.
#pragma once

#include "afterglow/core/game_files.hpp"

namespace afterglow::audio {

/// Whether `name` ends as a sound file does.
bool is_sound_file(std::string_view name);
/// Format, rate, channels, length and loop points, as a line for people. Throws an Error if a game
/// could not play the file.
std::string describe_sound_file(const GameFiles& files, std::string_view name);

} // namespace afterglow::audio
