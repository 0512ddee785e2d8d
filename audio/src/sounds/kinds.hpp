// The three kinds of Sound. Each takes a Description whose source is of its kind.
#pragma once

#include "afterglow/audio/sound.hpp"

namespace afterglow::audio {

std::shared_ptr<const Sound> load_file_sound(Description description, const GameFiles& files);
std::shared_ptr<const Sound> make_patch_sound(Description description);
std::shared_ptr<const Sound> make_song_sound(Description description);

/// Throws an Error unless the loop lies within the sound and is at least `shortest` long.
void check_loop(double start, double end, double length, double shortest, std::string_view unit);

} // namespace afterglow::audio
