// The functions that play and steer voices, and read the beat clock.
#include "afterglow/player/bindings/sound.hpp"

#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "bindings/beat_clock.hpp"
#include "bindings/ids.hpp"
#include "bindings/sound_cells.hpp"
#include "bindings/voice_numbers.hpp"

#include <fmt/core.h>

#include <array>

namespace afterglow::player {
namespace {

// Far more than can be heard. A tick's further commands are dropped.
constexpr std::size_t max_commands_before_a_play = 1024;
constexpr std::size_t max_sound_commands = 8192;
constexpr std::int64_t sound_command_cost = 40;

/// By MASTER, MUSIC and EFFECTS.
constexpr std::array volume_cells{SoundCell::master_volume, SoundCell::music_volume,
                                  SoundCell::effects_volume};

void send_volumes(State& state, audio::TickSound& sound) {
    sound.volumes = {sound_cell(state, SoundCell::master_volume),
                     sound_cell(state, SoundCell::music_volume),
                     sound_cell(state, SoundCell::effects_volume)};
}

void send_sound(const vm::Call& call, const audio::Command& command) {
    call.spend(sound_command_cost);
    std::vector<audio::Command>& commands = call.host<Services>().sound.commands;
    const bool is_play = command.action == audio::Action::play;
    if (commands.size() < (is_play ? max_commands_before_a_play : max_sound_commands))
        commands.push_back(command);
}

const vm::Asset& sound_argument(const vm::Call& call) {
    call.spend(static_cast<std::int64_t>(call.program.assets.size()));
    for (const vm::Asset& asset : call.program.assets) {
        if (static_cast<float>(asset.number) == call[0] && asset.keyword == "sound") {
            call.spend(4 * std::ssize(asset.properties)); // Its caller searches them.
            return asset;
        }
    }
    throw Error(fmt::format("{} is not a sound", call[0]),
                "pass a name that is declared as in `sound zap = synth { … };`");
}

/// Starts the sound that is the call's first argument. 0 is no sound, and gives no voice.
float start_voice(const vm::Call& call, audio::Command command) {
    if (call[0] == 0)
        return 0;
    const vm::Asset& asset = sound_argument(call);
    float& voice = sound_cell(call.state, SoundCell::last_voice);
    voice = next_voice_number(call.state, voice);
    command.voice = voice_id(voice);
    command.sound = asset.number;
    send_sound(call, command);

    const float tempo = asset.number_or("tempo", asset.form == "song" ? audio::Song{}.tempo : 0);
    const bool is_jingle = command.action == audio::Action::play && asset.number_or("loop", 1) == 0;
    if (tempo > 0 && !(is_jingle && sound_cell(call.state, SoundCell::beat_voice) != 0)) {
        start_beat(call.state, tempo,
                   audio::within(command.pitch, audio::min_pitch, audio::max_pitch));
        sound_cell(call.state, SoundCell::beat_voice) = voice;
    }
    return voice;
}

void stop_voice(const vm::Call& call, float voice, float seconds) {
    send_sound(call, {.action = audio::Action::stop, .voice = voice_id(voice), .seconds = seconds});
    if (voice == sound_cell(call.state, SoundCell::music_voice)) {
        sound_cell(call.state, SoundCell::music) = 0;
        sound_cell(call.state, SoundCell::music_voice) = 0;
    }
    if (voice == sound_cell(call.state, SoundCell::beat_voice)) {
        change_beat_pitch(call.state, 0);
        sound_cell(call.state, SoundCell::beat_voice) = 0;
    }
}

float change_music(const vm::Call& call) {
    float& music = sound_cell(call.state, SoundCell::music);
    float& voice = sound_cell(call.state, SoundCell::music_voice);
    if (call[0] != music) {
        stop_voice(call, voice, call[1]);
        voice = start_voice(
            call, {.action = audio::Action::music, .volume = call[2], .seconds = call[1]});
        music = call[0];
    }
    return voice;
}

void place_voice(const vm::Call& call, float voice) {
    send_sound(call, {.action = audio::Action::place,
                      .voice = voice_id(voice),
                      .position = {call[1], call[2], call[3]}});
}

float adjust_voice(const vm::Call& call) {
    send_sound(call, {audio::Action::adjust, voice_id(call[0]), 0, call[1], call[2], call[3]});
    if (call[0] != 0 && call[0] == sound_cell(call.state, SoundCell::beat_voice))
        change_beat_pitch(call.state, audio::within(call[2], audio::min_pitch, audio::max_pitch));
    return 0;
}

float release_voice(const vm::Call& call) {
    send_sound(call, {audio::Action::release, voice_id(call[0])});
    if (call[0] == sound_cell(call.state, SoundCell::music_voice))
        sound_cell(call.state, SoundCell::music) = 0;
    return 0;
}

float set_bus_volume(const vm::Call& call) {
    if (call[0] != 0 && call[0] != 1 && call[0] != 2)
        throw Error(fmt::format("{} is not MASTER, MUSIC or EFFECTS", call[0]));
    sound_cell(call.state, volume_cells[static_cast<std::size_t>(call[0])]) = call[1];
    send_volumes(call.state, call.host<Services>().sound);
    return 0;
}

float is_on_beat(const vm::Call& call) {
    return beat_reached(call.state, call[0]) ? 1 : 0;
}

} // namespace

void begin_sound_tick(State& state, audio::TickSound& sound) {
    advance_beat(state);
    sound.tick = state.header().tick;
    sound.rate = state.layout().rate;
    sound.new_scene = state.header().scene_tick == sound.tick;
    send_volumes(state, sound);
    sound.commands.clear();
}

void add_sound_bindings(vm::Host& host) {
    add_sound_cells(host);
    add_sound_declarations(host);
    const auto add = [&](vm::HostId id, std::string name, std::vector<vm::Parameter> parameters,
                         std::string help, std::string_view example,
                         float (*run)(const vm::Call&)) {
        host.functions.push_back({.id = id,
                                  .name = std::move(name),
                                  .parameters = std::move(parameters),
                                  .help = {"Sound", std::move(help), std::string(example)},
                                  .run = run});
    };
    const vm::Parameter volume{.name = "volume", .fallback = 1};
    const vm::Parameter pitch{.name = "pitch", .fallback = 1};
    const vm::Parameter pan{.name = "pan", .fallback = 0};
    const vm::Parameter seconds{.name = "seconds", .fallback = 0};
    const std::string hum = "sound hum = synth { loop = 1 };\nvar voice;\n"
                            "start { voice = play(hum); }\n";
    const std::string tune = "sound bell = synth { wave = SINE };\n"
                             "sound tune = song { track = { bell, \"c.e.g.e.\" } };\n";

    add(function_id::play, "play", {{"sound"}, volume, pitch, pan},
        "Starts a sound and gives its voice. A pitch of 2 is an octave up; pan runs from -1, "
        "left, to 1.",
        "sound zap = synth { slide = -4 };\nif (pressed(FIRE)) play(zap, 0.5);",
        [](const vm::Call& call) {
            return start_voice(call, {.volume = call[1], .pitch = call[2], .pan = call[3]});
        });
    add(function_id::music, "music", {{"sound"}, seconds, volume},
        "Makes a sound the music, unless it already is, and gives its voice. It cross-fades "
        "over `seconds`. `music(0)` ends the music.",
        tune + "music(tune);", change_music);
    add(function_id::adjust, "adjust", {{"voice"}, {"volume"}, pitch, pan},
        "Changes a voice while it plays.", hum + "adjust(voice, 1, 1 + down(UP));", adjust_voice);
    add(function_id::stop, "stop", {{"voice"}, seconds},
        "Ends a voice, fading it out over `seconds`.", hum + "if (pressed(FIRE)) stop(voice, 2);",
        [](const vm::Call& call) {
            stop_voice(call, call[0], call[1]);
            return 0.0F;
        });
    add(function_id::release, "release", {{"voice"}},
        "Lets a loop finish its pass and play its tail.",
        hum + "if (pressed(FIRE)) release(voice);", release_voice);
    add(function_id::fade, "fade", {{"voice"}, {"volume"}, {"seconds"}},
        "Moves a voice's volume over time.", hum + "if (pressed(FIRE)) fade(voice, 0.2, 1.5);",
        [](const vm::Call& call) {
            send_sound(call, {.action = audio::Action::fade,
                              .voice = voice_id(call[0]),
                              .volume = call[1],
                              .seconds = call[2]});
            return 0.0F;
        });
    add(function_id::play_at, "play_at", {{"sound"}, {"x"}, {"y"}, {"z"}, volume, pitch},
        "Starts a sound at a point of the 3D world, as the camera hears it, and gives its voice.",
        "sound boom = synth { wave = NOISE };\nif (every(1)) play_at(boom, 20, 0, 5);",
        [](const vm::Call& call) {
            const float voice = start_voice(call, {.volume = call[4], .pitch = call[5]});
            place_voice(call, voice);
            return voice;
        });
    add(function_id::place, "place", {{"voice"}, {"x"}, {"y"}, {"z"}},
        "Moves a voice to a point of the 3D world.", hum + "place(voice, 10 * sin(time), 0, 0);",
        [](const vm::Call& call) {
            place_voice(call, call[0]);
            return 0.0F;
        });
    add(function_id::set_volume, "set_volume", {{"which"}, {"volume"}},
        "Sets the MASTER, MUSIC or EFFECTS volume, each 1 at first. It outlives the scene.",
        "start { set_volume(MUSIC, 0.5); }", set_bus_volume);
    add(function_id::beat, "beat", {},
        "The beats since a song, or a file with a `tempo`, was started, counted from ticks. The "
        "shader reads it as `game.beat`.",
        tune + "music(tune);\ntext(0, 0, \"BAR {floor(beat / 4) + 1}\");",
        [](const vm::Call& call) { return sound_cell(call.state, SoundCell::beat); });
    host.functions.back().is_value = true;
    add(function_id::on_beat, "on_beat", {{.name = "beats", .fallback = 1}},
        "1 in the tick in which `beat` reaches a multiple of `beats`.",
        tune + "music(tune);\nif (on_beat(4)) print(\"a new bar\");", is_on_beat);

    host.constants.push_back(
        {"MASTER", 0, {"Sound", "The volumes of `set_volume`.", "set_volume(MUSIC, 0.5);"}});
    host.constants.push_back({"MUSIC", 1});
    host.constants.push_back({"EFFECTS", 2});
}

} // namespace afterglow::player
