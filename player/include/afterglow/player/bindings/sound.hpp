// Sound for scripts. A tick only appends commands to an audio::TickSound; voice ids, volumes and
// the beat clock are cells of the state, so a run is the same whether or not anyone listens.
#pragma once

#include "afterglow/audio/commands.hpp"
#include "afterglow/audio/sound.hpp"
#include "afterglow/vm/program.hpp"

namespace afterglow::player {

/// The host cell that the script reads as `beat`, and the shader as `game.beat`.
inline constexpr std::string_view beat_cell_name = "sound.beat";

/// The `sound` declaration, with its three forms.
void add_sound_declarations(vm::Host& host);

/// Call after State::begin_tick, for every tick, heard or not: it moves the beat clock on.
void begin_sound_tick(State& state, audio::TickSound& sound);

} // namespace afterglow::player
