// The inspector: Dear ImGui, drawn through the frame's overlay, so that no renderer knows of it.
#pragma once

#include "afterglow/app/live/time_machine.hpp"
#include "afterglow/player/events.hpp"
#include "afterglow/player/session.hpp"

namespace afterglow::app {

/// What the keys F2 to F8 do, in that order, and the timeline's buttons too.
enum class Command : std::uint8_t {
    pause,
    step_back,
    step_forward,
    restart,
    slow,
    mark,
    loop_recent
};

/// What the user asked for during one frame of the inspector.
struct InspectorRequests {
    std::optional<Command> command;
    std::optional<std::uint64_t> seek;
    std::optional<std::pair<std::string, float>> constant;
    bool edited = false; ///< It wrote to the state.
};

struct Transport {
    bool paused = false;
    float speed = 1;
};

class Inspector {
public:
    explicit Inspector(float display_scale);
    ~Inspector();
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;

    /// Returns whether the event was meant for the inspector and not for the game.
    bool handle(const player::Event& event);
    void add_times(float tick_ms, float frame_ms);

    InspectorRequests update(player::Session& session, const TimeMachine& time_machine,
                             Transport transport, const player::Framing& framing);
    /// Of the last update.
    player::Decoration decoration() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace afterglow::app
