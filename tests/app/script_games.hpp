// Games made of one script's text.
#pragma once

#include "afterglow/app/bake/bake.hpp"
#include "afterglow/player/simulation.hpp"
#include "support/catch.hpp"

namespace afterglow::test {

inline std::shared_ptr<const player::Game> game_of(const std::string& script,
                                                   const player::Game* previous = nullptr) {
    const app::GameSource source{
        std::make_shared<GameFiles>(std::map<std::string, std::string>{{"game.glow", script}}),
        "game.glow"};
    Diagnostics diagnostics;
    std::shared_ptr<const player::Game> game = bake_game(source, diagnostics, {previous});
    INFO(describe(diagnostics));
    REQUIRE(game);
    return game;
}

/// A run that can be edited as it goes, and keeps what it prints.
class EditedRun {
public:
    explicit EditedRun(std::shared_ptr<const player::Game> game, const SavedValues& saved = {})
        : simulation(std::move(game),
                     {.print = [this](std::string_view line) { printed_.append(line) += ' '; }}, 0,
                     saved) {}

    void edit(const std::string& script, const SavedValues& saved = {}) {
        simulation.replace_game(game_of(script, simulation.game().get()), saved);
    }

    /// What these ticks print, with a space after each line.
    std::string play(int ticks = 1) {
        for (; ticks > 0; --ticks)
            if (const auto fault = simulation.tick({}).fault)
                FAIL(describe(*fault));
        return std::exchange(printed_, {});
    }

    player::Simulation simulation;

private:
    std::string printed_;
};

} // namespace afterglow::test
