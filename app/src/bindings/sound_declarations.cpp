// `sound name = …;` in its three forms: their properties, and how they become audio::Sounds.
#include "afterglow/app/bindings/sound.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace afterglow::app {
namespace {

constexpr std::array<const char*, 5> wave_names{"SQUARE", "SAW", "TRIANGLE", "SINE", "NOISE"};
constexpr std::size_t most_sounds = 4096;

float bounded(const vm::PropertyValue& value, std::string_view name, float low, float high) {
    if (value.kind != vm::PropertyKind::number || !(value.number >= low && value.number <= high))
        throw Error(value.location,
                    fmt::format("`{}` must be a number from {} to {}", name, low, high));
    return value.number;
}

std::optional<float> bounded(const vm::Asset& asset, std::string_view name, float low, float high) {
    const vm::PropertyValue* value = asset.find(name);
    return value != nullptr ? std::optional(bounded(*value, name, low, high)) : std::nullopt;
}

std::optional<bool> switched(const vm::Asset& asset, std::string_view name) {
    const std::optional<float> value = bounded(asset, name, 0, 1);
    return value ? std::optional(*value != 0) : std::nullopt;
}

template <typename Owner>
Owner read_settings(const vm::Asset& asset, std::span<const audio::Setting<Owner>> settings) {
    Owner owner;
    for (const auto& [name, member, low, high, help] : settings)
        owner.*member = bounded(asset, name, low, high).value_or(owner.*member);
    return owner;
}

audio::Patch read_patch(const vm::Asset& asset) {
    audio::Patch patch = read_settings(asset, audio::patch_settings());
    if (const vm::PropertyValue* wave = asset.find("wave")) {
        const float number = wave->number;
        if (!(number >= 0 && number < wave_names.size()) || number != std::floor(number))
            throw Error(wave->location, "`wave` must be SQUARE, SAW, TRIANGLE, SINE or NOISE");
        patch.wave = static_cast<audio::Wave>(static_cast<int>(number));
    }
    if (const vm::PropertyValue* arpeggio = asset.find("arpeggio")) {
        for (const vm::PropertyValue& step : arpeggio->list)
            patch.arpeggio.push_back(bounded(step, "arpeggio", -96, 96));
    }
    patch.loop = switched(asset, "loop").value_or(false);
    return patch;
}

audio::Track read_track(const vm::Program& program, const vm::PropertyValue& value,
                        audio::NotationReader& notation) {
    const std::vector<vm::PropertyValue>& parts = value.list;
    const std::string hint = "write `track = { synth, \"notes\" }`; a volume and a pan may follow";
    if (parts.size() < 2 || parts.size() > 4 || parts[0].kind != vm::PropertyKind::asset ||
        parts[1].kind != vm::PropertyKind::string)
        throw Error(value.location, "a track needs an instrument and its notes", hint);
    const auto instrument = std::ranges::find_if(program.assets, [&](const vm::Asset& asset) {
        return asset.form == "synth" && static_cast<float>(asset.number) == parts[0].number &&
               asset.keyword == parts[0].text;
    });
    if (instrument == program.assets.end())
        throw Error(parts[0].location, "an instrument must be a `synth` sound", hint);

    audio::Track track{read_patch(*instrument), notation.read(parts[1].text, parts[1].location),
                       bounded(*instrument, "volume", 0, audio::max_volume).value_or(1)};
    if (parts.size() > 2)
        track.volume *= bounded(parts[2], "volume", 0, audio::max_volume);
    if (parts.size() > 3)
        track.pan = bounded(parts[3], "pan", -1, 1);
    return track;
}

audio::Song read_song(const vm::Program& program, const vm::Asset& asset) {
    audio::Song song = read_settings(asset, audio::song_settings());
    audio::NotationReader notation;
    for (const vm::Property& property : asset.properties) {
        if (property.name == "track")
            song.tracks.push_back(read_track(program, property.value, notation));
    }
    return song;
}

audio::Description read_description(const vm::Program& program, const vm::Asset& asset) {
    audio::Description description;
    if (asset.form == "synth")
        description.source = read_patch(asset);
    else if (asset.form == "song")
        description.source = read_song(program, asset);
    else
        description.source = asset.file;
    bounded(asset, "tempo", 10, 1000); // Only the beat clock reads a file's.
    description.loop_start = bounded(asset, "loop_start", 0, 1e6F);
    description.loop_end = bounded(asset, "loop_end", 0, 1e6F);
    description.loop = switched(asset, "loop");
    description.music = switched(asset, "music");
    description.volume = bounded(asset, "volume", 0, audio::max_volume).value_or(1);
    description.priority = bounded(asset, "priority", -1000, 1000).value_or(0);
    description.distance = bounded(asset, "distance", 0.001F, 1e6F).value_or(description.distance);
    return description;
}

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
    host.asset_kinds.push_back({.id = 1, .keyword = "sound", .forms = {file, synth, song}});

    for (std::size_t wave = 0; wave < wave_names.size(); ++wave) {
        host.constants.push_back({wave_names[wave], static_cast<float>(wave),
                                  wave == 0 ? vm::Help{"Sound", "The waves of `synth`.",
                                                       "sound hum = synth { wave = SINE };"}
                                            : vm::Help{}});
    }
}

audio::Sounds load_sounds(const vm::Program& program, const GameFiles& files,
                          Diagnostics& diagnostics, const audio::Sounds* previous) {
    audio::Sounds sounds;
    std::set<std::string> reported; // A faulty synth is also a fault of each song that uses it.
    for (const vm::Asset& asset : program.assets) {
        if (asset.keyword != "sound")
            continue;
        if (asset.number > most_sounds) {
            diagnostics.error(asset.location,
                              fmt::format("a game has at most {} sounds", most_sounds));
            break;
        }
        sounds.resize(std::max<std::size_t>(sounds.size(), asset.number + 1));
        const bool was_loaded = previous != nullptr && asset.number < previous->size();
        try {
            sounds[asset.number] =
                audio::load_sound(read_description(program, asset), files,
                                  was_loaded ? (*previous)[asset.number] : nullptr);
        } catch (const Error& error) {
            Diagnostic problem = error.at(asset.location);
            if (reported.insert(describe(problem)).second)
                diagnostics.add(std::move(problem));
        }
    }
    return sounds;
}

} // namespace afterglow::app
