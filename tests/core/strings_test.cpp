#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/snapshot.hpp"
#include "core/layouts.hpp"
#include "support/property.hpp"

#include <map>
#include <random>

using namespace afterglow;
using namespace afterglow::test;

namespace {

std::shared_ptr<const Layout> with_cells(std::uint32_t count) {
    return placed({.arrays = {{.name = "cells", .rank = 1, .width = count}},
                   .literals = {"", "7", "", "literal"}});
}

} // namespace

TEST_CASE("strings agree with a list of texts, through collections and snapshots") {
    check_property(
        [](std::uint32_t seed) {
            std::mt19937 random(seed);
            State state(with_cells(40), 0);
            std::vector<std::string> model(40);
            std::optional<std::pair<Snapshot, std::vector<std::string>>> earlier;
            for (int tick = 0; tick < 100; ++tick) {
                for (auto left = random() % 300; left > 0; --left) {
                    const std::string text = std::string(random() % 3 * (random() % 9), 'x') +
                                             std::to_string(random() % 99);
                    const float value = state.strings().intern(text);
                    if (const std::size_t index = random() % 800; index < model.size()) {
                        cell(state, "cells", index) = value;
                        model[index] = text;
                    }
                }
                state.end_tick();
                if (random() % 10 == 0) {
                    earlier.emplace(Snapshot(state, earlier ? &earlier->first : nullptr), model);
                } else if (earlier && random() % 10 == 0) {
                    earlier->first.restore(state);
                    model = earlier->second;
                }
                for (std::size_t index = 0; index < model.size(); ++index)
                    RC_ASSERT(cell(state, "cells", index) == state.strings().intern(model[index]));
            }
            RC_ASSERT(state.strings().intern("7") == string_value(1));
        },
        20);
}

TEST_CASE("a game that makes new strings for ever holds no more memory for them") {
    State state(with_cells(100), 0);
    std::size_t most = 0;
    for (int tick = 0; tick < 50'000; ++tick) {
        cell(state, "cells", tick % 100) = state.strings().intern("score " + std::to_string(tick));
        state.end_tick();
        most = std::max(most, state.strings().made().size_bytes());
    }
    CHECK(most < 25'000);
    CHECK(state.strings().find(cell(state, "cells", 99)).value_or(Strings::Entry{}).text ==
          "score 49999");
}

TEST_CASE("a state's hash follows a string's text, and not its number") {
    State first(with_cells(1), 0);
    State second(with_cells(1), 0);
    second.strings().intern("other");
    cell(first, "cells") = first.strings().intern("made");
    cell(second, "cells") = second.strings().intern("made");
    CHECK(cell(first, "cells") != cell(second, "cells"));
    CHECK(state_hash(first) == state_hash(second));
    cell(second, "cells") = cell(first, "cells");
    CHECK(state_hash(first) != state_hash(second));
}

TEST_CASE("strings are refused past their memory, and those that are held stay") {
    State state(with_cells(1), 0);
    std::string text(max_string_memory / 4 - 1000, 'x');
    for (const char letter : {'a', 'b', 'c', 'd'}) {
        text[0] = letter;
        cell(state, "cells") = state.strings().intern(text);
    }
    text[0] = 'e';
    CHECK_THROWS_WITH(state.strings().intern(text), ContainsSubstring("256 MB"));
    state.end_tick();
    CHECK(state.strings().intern(text) != cell(state, "cells"));
    CHECK(state.strings().find(cell(state, "cells")).value_or(Strings::Entry{}).text[0] == 'd');
}
