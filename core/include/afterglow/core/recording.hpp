// A run's input as text that a person can write, and what a recorded run adds to it:
//
//     afterglow recording 2
//     seed 42
//     date 1798934400         local time in seconds since 1970, for the shader's iDate
//     saved best 1 1 4200     as in a save file
//     10 +LEFT                a tick, and a change that it is the first to see
//     12 MOUSE_X 0.25
//     at 90 saved best 1 1 5000    the run was rewound to this tick, and took up its later saves
//     hashes 0 9f3c 01ab      from tick 0 on: 16 bits of the state hash after each tick
//     end 600                 the number of ticks
#pragma once

#include "afterglow/core/input.hpp"
#include "afterglow/core/save_file.hpp"

#include <variant>

namespace afterglow {

inline constexpr std::uint32_t recording_version = 2;
inline constexpr std::size_t max_recording_bytes = std::size_t{256} << 20;

struct InputChange {
    std::uint64_t tick = 0;
    std::variant<Button, Axis> control;
    float value = 0; ///< For a button, 1 or 0.

    bool operator==(const InputChange&) const = default;
};

struct Recording {
    std::uint32_t version = recording_version; ///< Of the file that it was read from.
    std::optional<std::uint64_t> seed;
    std::optional<std::int64_t> date;
    SavedValues saved;
    /// The `at` lines, by the tick that is the first to see them.
    std::map<std::uint64_t, SavedValues> later_saved;
    std::vector<InputChange> changes; ///< By tick. A button changes at most once in each.
    std::vector<std::uint16_t> hashes;
    std::optional<std::uint64_t> end;

    /// The input of `tick`, given that of the tick before.
    Input input_at(std::uint64_t tick, const Input& previous) const;
    /// The number of ticks after which it has nothing more to say.
    std::uint64_t length() const;
    /// Whether the state after a tick is as recorded, or is not recorded.
    bool agrees_with(const State& state) const;

    /// Records the input of a tick, in place of its input from that tick on and all else after it.
    void record_input(std::uint64_t tick, const Input& previous, const Input& input);
    /// Records the state to which that tick led, unless it faulted.
    void record_result(const State& state);
};

std::string write_recording(const Recording& recording);
/// Throws an Error with the place of a mistake.
Recording read_recording(std::string bytes, std::string_view file);

} // namespace afterglow
