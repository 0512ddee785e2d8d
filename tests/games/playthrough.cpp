#include "playthrough.hpp"

#include "afterglow/app/bake/bake.hpp"
#include "afterglow/render/image.hpp"
#include "afterglow/render/image_files.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace afterglow::test {
namespace {

std::shared_ptr<const player::Game> load_example(std::string_view name) {
    Diagnostics diagnostics;
    auto game = app::bake_game(app::find_game(source_folder() / "games" / name), diagnostics);
    REQUIRE(describe(diagnostics).empty());
    return game;
}

} // namespace

Playthrough::Playthrough(std::string_view name)
    : simulation_(load_example(name),
                  {.print = [](std::string_view) {},
                   .warn = [](const Diagnostic& warning) { FAIL(describe(warning)); }},
                  0, {}) {}

void Playthrough::run(int ticks, std::initializer_list<Button> held) {
    for (; ticks > 0; --ticks) {
        input_.held_before = std::exchange(input_.held, {});
        for (const Button button : held)
            input_.held.set(button);
        if (const auto fault = simulation_.tick(input_).fault)
            FAIL(describe(*fault));
    }
}

void Playthrough::tap(std::initializer_list<Button> buttons) {
    for (const Button button : buttons) {
        run(1, {button});
        run(1);
    }
}

std::string Playthrough::scene() const {
    const State& state = simulation_.state();
    return state.layout().scenes.at(state.header().scene);
}

float& Playthrough::value(std::string_view name, std::size_t index) {
    State& state = simulation_.state();
    const Array* array = state.layout().find_array(name);
    if (array == nullptr || index >= array->size())
        throw Error("the game has no such cell of " + std::string(name));
    return state.values(*array)[index];
}

std::vector<float> Playthrough::field(std::string_view pool_name,
                                      std::string_view field_name) const {
    const State& state = simulation_.state();
    const Pool* pool = state.layout().find_pool(pool_name);
    const Field* found = pool != nullptr ? pool->find_field(field_name) : nullptr;
    if (found == nullptr)
        throw Error("the game has no field " + std::string(field_name));
    std::vector<float> values;
    for (Slot slot = first_slot; slot < state.header(*pool).end; ++slot)
        if (state.alive(*pool, slot))
            values.push_back(state.column(*found)[slot]);
    return values;
}

bool Playthrough::shows(std::string_view part) const {
    return std::ranges::any_of(
        simulation_.services().picture.text.lines(),
        [&](const auto& line) { return line.text.find(part) != std::string_view::npos; });
}

Outcome replay_game(std::string_view name, Words arguments) {
    const auto recording =
        source_folder() / "tests/games/recordings" / (std::string(name) + ".txt");
    arguments.insert(arguments.begin(), {"run", source_folder() / "games" / name, "--headless",
                                         "--replay", recording});
    return run_afterglow(arguments);
}

double renderer_difference(std::string_view name, int ticks) {
    const ScratchFolder folder;
    const auto draw = [&](const std::string& renderer) {
        const std::string file = renderer + ".png";
        const Outcome outcome =
            replay_game(name, {"--ticks", std::to_string(ticks), "--renderer", renderer, "--size",
                               "160x90", "--screenshot", folder / file});
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        return render::load_image(GameFiles(folder.path()), file)->pixels;
    };
    const std::vector<std::uint8_t> gl = draw("gl");
    const std::vector<std::uint8_t> vk = draw("vk");
    REQUIRE(gl.size() == vk.size());
    REQUIRE(std::set(gl.begin(), gl.end()).size() > 50);
    double sum = 0;
    for (std::size_t index = 0; index < gl.size(); ++index)
        sum += std::abs(gl[index] - vk[index]);
    // Every fourth byte is alpha, which is always opaque.
    return sum / (0.75 * static_cast<double>(gl.size()));
}

} // namespace afterglow::test
