// The functions that play and steer voices, and read the beat clock.
#include "afterglow/app/bindings/sound.hpp"

#include "afterglow/app/bindings/host.hpp"
#include "afterglow/app/bindings/services.hpp"
#include "bindings/beat_clock.hpp"
#include "bindings/voice_numbers.hpp"

#include <fmt/core.h>

#include <array>

namespace afterglow::app {
namespace {

// Far more than can be heard. A tick's further commands are dropped.
constexpr std::size_t max_commands_before_a_play = 1024;
constexpr std::size_t max_sound_commands = 8192;
constexpr std::int64_t sound_command_cost = 40;

/// The sound's part of the state.
struct SoundCells {
    BeatClock clock;
    float beat_voice;
    float last_voice;
    float music;
    float music_voice;
    std::array<float, 3> volumes; ///< By MASTER, MUSIC and EFFECTS.
};

void add_sound_cells(vm::Host& host) {
    add_cell(host, {std::string(beat_cell_name), 0, Lifetime::keep});
    for (const char* name :
         {"sound.beat_before", "sound.beat_base", "sound.beat_ticks", "sound.beat_tempo",
          "sound.beat_pitch", "sound.beat_rest", "sound.beat_before_rest", "sound.beat_base_rest",
          "sound.beat_ticks_rest", "sound.beat_voice", "sound.last_voice", "sound.music",
          "sound.music_voice"})
        add_cell(host, {name, 0, Lifetime::keep});
    for (const char* name : {"sound.master_volume", "sound.music_volume", "sound.effects_volume"})
        add_cell(host, {name, 1, Lifetime::keep});
}

SoundCells& sound_cells(State& state) {
    static const std::uint32_t first = engine_cell(beat_cell_name);
    return *reinterpret_cast<SoundCells*>(state.cells() + first);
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
    SoundCells& cells = sound_cells(call.state);
    cells.last_voice = next_voice_number(call.state, cells.last_voice);
    command.voice = voice_id(cells.last_voice);
    command.sound = asset.number;
    send_sound(call, command);

    const float tempo = asset.number_or("tempo", asset.form == "song" ? audio::Song{}.tempo : 0);
    const bool is_jingle = command.action == audio::Action::play && asset.number_or("loop", 1) == 0;
    if (tempo > 0 && !(is_jingle && cells.beat_voice != 0)) {
        cells.clock.start(tempo, audio::within(command.pitch, audio::min_pitch, audio::max_pitch));
        cells.beat_voice = cells.last_voice;
    }
    return cells.last_voice;
}

void stop_voice(const vm::Call& call, float voice, float seconds) {
    send_sound(call, {.action = audio::Action::stop, .voice = voice_id(voice), .seconds = seconds});
    SoundCells& cells = sound_cells(call.state);
    if (voice == cells.music_voice)
        cells.music = cells.music_voice = 0;
    if (voice == cells.beat_voice) {
        cells.clock.change_pitch(0);
        cells.beat_voice = 0;
    }
}

float change_music(const vm::Call& call) {
    SoundCells& cells = sound_cells(call.state);
    if (call[0] != cells.music) {
        stop_voice(call, cells.music_voice, call[1]);
        cells.music_voice = start_voice(
            call, {.action = audio::Action::music, .volume = call[2], .seconds = call[1]});
        cells.music = call[0];
    }
    return cells.music_voice;
}

void place_voice(const vm::Call& call, float voice) {
    send_sound(call, {.action = audio::Action::place,
                      .voice = voice_id(voice),
                      .position = {call[1], call[2], call[3]}});
}

float adjust_voice(const vm::Call& call) {
    send_sound(call, {audio::Action::adjust, voice_id(call[0]), 0, call[1], call[2], call[3]});
    if (SoundCells& cells = sound_cells(call.state); call[0] != 0 && call[0] == cells.beat_voice)
        cells.clock.change_pitch(audio::within(call[2], audio::min_pitch, audio::max_pitch));
    return 0;
}

float release_voice(const vm::Call& call) {
    send_sound(call, {audio::Action::release, voice_id(call[0])});
    if (SoundCells& cells = sound_cells(call.state); call[0] == cells.music_voice)
        cells.music = 0;
    return 0;
}

float set_bus_volume(const vm::Call& call) {
    if (call[0] != 0 && call[0] != 1 && call[0] != 2)
        throw Error(fmt::format("{} is not MASTER, MUSIC or EFFECTS", call[0]));
    SoundCells& cells = sound_cells(call.state);
    cells.volumes[static_cast<std::size_t>(call[0])] = call[1];
    call.host<Services>().sound.volumes = {cells.volumes[0], cells.volumes[1], cells.volumes[2]};
    return 0;
}

float is_on_beat(const vm::Call& call) {
    return sound_cells(call.state).clock.reached(call[0], call.state) ? 1 : 0;
}

} // namespace

void begin_sound_tick(State& state, audio::TickSound& sound) {
    SoundCells& cells = sound_cells(state);
    cells.clock.advance(state);
    sound.tick = state.header().tick;
    sound.rate = state.layout().rate;
    sound.new_scene = state.header().scene_tick == sound.tick;
    sound.volumes = {cells.volumes[0], cells.volumes[1], cells.volumes[2]};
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

    add(32, "play", {{"sound"}, volume, pitch, pan},
        "Starts a sound and gives its voice. A pitch of 2 is an octave up; pan runs from -1, "
        "left, to 1.",
        "sound zap = synth { slide = -4 };\nif (pressed(FIRE)) play(zap, 0.5);",
        [](const vm::Call& call) {
            return start_voice(call, {.volume = call[1], .pitch = call[2], .pan = call[3]});
        });
    add(33, "music", {{"sound"}, seconds, volume},
        "Makes a sound the music, unless it already is, and gives its voice. It cross-fades "
        "over `seconds`. `music(0)` ends the music.",
        tune + "music(tune);", change_music);
    add(34, "adjust", {{"voice"}, {"volume"}, pitch, pan}, "Changes a voice while it plays.",
        hum + "adjust(voice, 1, 1 + down(UP));", adjust_voice);
    add(35, "stop", {{"voice"}, seconds}, "Ends a voice, fading it out over `seconds`.",
        hum + "if (pressed(FIRE)) stop(voice, 2);", [](const vm::Call& call) {
            stop_voice(call, call[0], call[1]);
            return 0.0F;
        });
    add(36, "release", {{"voice"}}, "Lets a loop finish its pass and play its tail.",
        hum + "if (pressed(FIRE)) release(voice);", release_voice);
    add(37, "fade", {{"voice"}, {"volume"}, {"seconds"}}, "Moves a voice's volume over time.",
        hum + "if (pressed(FIRE)) fade(voice, 0.2, 1.5);", [](const vm::Call& call) {
            send_sound(call, {.action = audio::Action::fade,
                              .voice = voice_id(call[0]),
                              .volume = call[1],
                              .seconds = call[2]});
            return 0.0F;
        });
    add(38, "play_at", {{"sound"}, {"x"}, {"y"}, {"z"}, volume, pitch},
        "Starts a sound at a point of the 3D world, as the camera hears it, and gives its voice.",
        "sound boom = synth { wave = NOISE };\nif (every(1)) play_at(boom, 20, 0, 5);",
        [](const vm::Call& call) {
            const float voice = start_voice(call, {.volume = call[4], .pitch = call[5]});
            place_voice(call, voice);
            return voice;
        });
    add(39, "place", {{"voice"}, {"x"}, {"y"}, {"z"}}, "Moves a voice to a point of the 3D world.",
        hum + "place(voice, 10 * sin(time), 0, 0);", [](const vm::Call& call) {
            place_voice(call, call[0]);
            return 0.0F;
        });
    add(40, "set_volume", {{"which"}, {"volume"}},
        "Sets the MASTER, MUSIC or EFFECTS volume, each 1 at first. It outlives the scene.",
        "start { set_volume(MUSIC, 0.5); }", set_bus_volume);
    add(41, "beat", {},
        "The beats since a song, or a file with a `tempo`, was started, counted from ticks. The "
        "shader reads it as `game.beat`.",
        tune + "music(tune);\ntext(0, 0, \"BAR {floor(beat / 4) + 1}\");",
        [](const vm::Call& call) { return sound_cells(call.state).clock.beat; });
    host.functions.back().is_value = true;
    add(42, "on_beat", {{.name = "beats", .fallback = 1}},
        "1 in the tick in which `beat` reaches a multiple of `beats`.",
        tune + "music(tune);\nif (on_beat(4)) print(\"a new bar\");", is_on_beat);

    host.constants.push_back(
        {"MASTER", 0, {"Sound", "The volumes of `set_volume`.", "set_volume(MUSIC, 0.5);"}});
    host.constants.push_back({"MUSIC", 1});
    host.constants.push_back({"EFFECTS", 2});
}

} // namespace afterglow::app
