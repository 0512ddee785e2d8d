#include "bindings/sound_cells.hpp"

#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/sound.hpp"

#include <algorithm>

namespace afterglow::player {
namespace {

struct NamedSoundCell {
    SoundCell cell;
    std::string_view name;
    float initial = 0;
};

constexpr NamedSoundCell named_sound_cells[] = {
    {SoundCell::beat, beat_cell_name},
    {SoundCell::beat_before, "sound.beat_before"},
    {SoundCell::beat_base, "sound.beat_base"},
    {SoundCell::beat_ticks, "sound.beat_ticks"},
    {SoundCell::beat_tempo, "sound.beat_tempo"},
    {SoundCell::beat_pitch, "sound.beat_pitch"},
    {SoundCell::beat_rest, "sound.beat_rest"},
    {SoundCell::beat_before_rest, "sound.beat_before_rest"},
    {SoundCell::beat_base_rest, "sound.beat_base_rest"},
    {SoundCell::beat_ticks_rest, "sound.beat_ticks_rest"},
    {SoundCell::beat_voice, "sound.beat_voice"},
    {SoundCell::last_voice, "sound.last_voice"},
    {SoundCell::music, "sound.music"},
    {SoundCell::music_voice, "sound.music_voice"},
    {SoundCell::master_volume, "sound.master_volume", 1},
    {SoundCell::music_volume, "sound.music_volume", 1},
    {SoundCell::effects_volume, "sound.effects_volume", 1},
};
static_assert(std::ranges::is_sorted(named_sound_cells, {}, &NamedSoundCell::cell));
static_assert(std::size(named_sound_cells) ==
              static_cast<std::size_t>(SoundCell::effects_volume) + 1);

} // namespace

void add_sound_cells(vm::Host& host) {
    for (const NamedSoundCell& named : named_sound_cells)
        add_cell(host, {std::string(named.name), named.initial, Lifetime::keep});
}

float& sound_cell(State& state, SoundCell which) {
    static const std::uint32_t first = engine_cell(named_sound_cells[0].name);
    return state.cells()[first + static_cast<std::uint32_t>(which)];
}

} // namespace afterglow::player
