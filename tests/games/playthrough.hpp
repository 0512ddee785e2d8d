// Plays one of the games with no window, and looks at its state between ticks.
#pragma once

#include "afterglow/player/simulation.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace afterglow::test {

class Playthrough {
public:
    /// `name` is a folder of games/.
    explicit Playthrough(std::string_view name);

    /// Fails the test on a fault.
    void run(int ticks, std::initializer_list<Button> held = {});
    /// Presses and releases each in turn.
    void tap(std::initializer_list<Button> buttons);

    std::string scene() const;
    /// A variable, or a cell of an array.
    float& value(std::string_view name, std::size_t index = 0);
    /// One field of each living item, in pool order.
    std::vector<float> field(std::string_view pool_name, std::string_view field_name) const;
    /// Whether the last tick showed text that contains `part`.
    bool shows(std::string_view part) const;

private:
    player::Simulation simulation_;
    Input input_;
};

/// A flag of `run` for each way to run a script.
inline const Words every_vm = {"--vm=native", "--vm=interp", "--no-wide"};

/// `afterglow run` of a game, headless, with its file of recordings/ and further arguments.
Outcome replay_game(std::string_view name, Words arguments);

/// The mean difference, from 0 to 255, between the two renderers' small pictures of that recording
/// after `ticks`. Fails the test if they are nearly blank.
double renderer_difference(std::string_view name, int ticks);

} // namespace afterglow::test
