// What one tick asks of the sound, as plain data. Nothing flows back, so a game's state never
// depends on what is heard.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace afterglow::audio {

inline constexpr float max_volume = 4;
inline constexpr float min_pitch = 1.0F / 16;
inline constexpr float max_pitch = 8;

/// Under 2^31. If one is used again, it names only the newer voice.
using VoiceId = std::uint32_t;
using Point = std::array<float, 3>;

/// `value` held between `low` and `high`. NaN gives `low`.
constexpr float within(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

enum class Action : std::uint8_t {
    play,    ///< Starts `sound` with a volume, pitch and pan.
    music,   ///< Likewise as music, fading in over `seconds`.
    adjust,  ///< Sets volume, pitch and pan.
    fade,    ///< Moves to `volume` over `seconds`.
    place,   ///< Puts the voice at `position` in the 3D world.
    release, ///< Lets a loop run on into its tail.
    stop,    ///< Fades out over `seconds`.
};

/// Any float may hold any value, and `voice` and `sound` need not exist.
struct Command {
    Action action = Action::play;
    VoiceId voice = 0;
    std::uint32_t sound = 0;
    float volume = 1;
    float pitch = 1;
    float pan = 0;
    float seconds = 0;
    Point position{};
};

struct Volumes {
    float master = 1;
    float music = 1;
    float effects = 1;
};

struct Listener {
    Point position{};
    Point right{1, 0, 0}; ///< Of length 1.
    Point wrap{};         ///< The size of a world that wraps, along each axis where it does.
};

struct TickSound {
    std::uint64_t tick = 0;
    float rate = 60;        ///< Ticks a second.
    bool new_scene = false; ///< A scene began with this tick.
    Volumes volumes;
    Listener listener;
    std::vector<Command> commands;
};

} // namespace afterglow::audio
