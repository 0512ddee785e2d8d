// Prints how many triangles a game's 3D layer has, and the median milliseconds of processor time
// that preparing them takes. No renderer runs, so nothing else is in the figure.
#include "afterglow/app/bake/bake.hpp"
#include "afterglow/player/simulation.hpp"
#include "afterglow/render/world_painter.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>

int main(int count, char** arguments) try {
    using namespace afterglow;
    if (count != 2)
        throw Error("usage: time_painter GAME");
    Diagnostics diagnostics;
    const auto game = app::bake_game(app::find_game(arguments[1]), diagnostics);
    if (!game)
        throw Error(describe(diagnostics));

    player::Simulation simulation(game, {.print = [](std::string_view) {}}, 0, {});
    render::WorldPainter painter;
    std::array<double, 41> times{};
    std::size_t triangles = 0;
    for (double& time : times) {
        if (const auto fault = simulation.tick({}).fault)
            throw Error(*fault);
        const std::clock_t start = std::clock();
        const render::WorldLayer layer = painter.paint(
            *simulation.services().world.shapes, simulation.state(), game->program->aspect, {});
        time = static_cast<double>(std::clock() - start) * 1000 / CLOCKS_PER_SEC;
        triangles = layer.triangles.size / 3;
    }
    std::ranges::sort(times);
    std::printf("%zu %.3f\n", triangles, times[times.size() / 2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
