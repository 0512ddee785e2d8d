// The `sound` declaration in its three forms, as the compiler checks it and the reference lists it.
#include "afterglow/player/bindings/sound.hpp"
#include "bindings/ids.hpp"

#include <array>

namespace afterglow::player {
namespace {

constexpr std::array<const char*, 5> wave_names{"SQUARE", "SAW", "TRIANGLE", "SINE", "NOISE"};

template <typename Owner>
void add_setting_rules(vm::AssetForm& form, std::span<const audio::Setting<Owner>> settings) {
    for (const audio::Setting<Owner>& setting : settings)
        form.properties.push_back(
            {.name = std::string(setting.name), .help = std::string(setting.help)});
}

/// A form with the properties of every sound, followed by `rules`.
vm::AssetForm sound_form(std::string name, std::string help, std::string example,
                         const std::vector<vm::PropertyRule>& rules) {
    vm::AssetForm form{
        std::move(name),
        {{.name = "volume", .help = "Multiplies the volume at which it is played (1)"},
         {.name = "music", .help = "1 or 0: whether it counts as music"},
         {.name = "priority", .help = "When voices run out, the lowest is taken first (0)"},
         {.name = "distance", .help = "In the 3D world, how far it carries at full volume (10)"}},
        {"Sound", std::move(help), std::move(example)}};
    form.properties.insert(form.properties.end(), rules.begin(), rules.end());
    return form;
}

} // namespace

void add_sound_declarations(vm::Host& host) {
    const vm::AssetForm file = sound_form(
        "", "A WAV, Ogg Vorbis, FLAC or MP3 file of the game.",
        "sound theme = \"theme.ogg\" { loop_start = 4, loop_end = 20 };",
        {{.name = "loop", .help = "1 loops it; 0 ignores the loop points that it stores"},
         {.name = "loop_start", .help = "Seconds of intro before the loop"},
         {.name = "loop_end", .help = "The second at which the tail begins"},
         {.name = "tempo", .help = "Beats a minute, for `beat`"}});
    vm::AssetForm synth = sound_form(
        "synth", "A synthesized effect, or an instrument for songs.",
        "sound zap = synth { wave = SAW, freq = 880, slide = -4, decay = 0.2 };",
        {{.name = "loop", .help = "1 sustains it until `release`"},
         {.name = "wave", .help = "SQUARE (the default), SAW, TRIANGLE, SINE or NOISE"},
         {"arpeggio", vm::PropertyKind::list, "Semitones to step through, as in `{ 4, 7 }`"}});
    add_setting_rules(synth, audio::patch_settings());
    vm::AssetForm song = sound_form(
        "song", "Tracks of notes, played on `synth` sounds.",
        "sound bass = synth { wave = TRIANGLE };\nsound hat = synth { wave = NOISE, decay = 0.05 "
        "};\n"
        "sound tune = song { track = { bass, \"(a2.aA)@0,0,-4,-2\" }, track = { hat, \"..x.\" } };",
        {{.name = "loop", .help = "0 plays it once"},
         {.name = "loop_start", .help = "Beats of intro before the loop"},
         {.name = "loop_end", .help = "The beat at which the tail begins"},
         {"track", vm::PropertyKind::list, "`{ instrument, \"notes\", volume, pan }`", true}});
    add_setting_rules(song, audio::song_settings());
    host.asset_kinds.push_back(
        {.id = asset_kind_id::sound, .keyword = "sound", .forms = {file, synth, song}});

    for (std::size_t wave = 0; wave < wave_names.size(); ++wave) {
        host.constants.push_back({wave_names[wave], static_cast<float>(wave),
                                  wave == 0 ? vm::Help{"Sound", "The waves of `synth`.",
                                                       "sound hum = synth { wave = SINE };"}
                                            : vm::Help{}});
    }
}

} // namespace afterglow::player
