#include "afterglow/app/commands/commands.hpp"

#include "afterglow/audio/describe_file.hpp"
#include "afterglow/core/terminal.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/vm/inspect.hpp"

#include <fmt/core.h>

namespace afterglow::app {
namespace {

/// A line about a sound or a mesh, if the path names one.
std::optional<std::string> describe_asset(const std::filesystem::path& path) {
    const GameFiles files(path.parent_path());
    const std::string name = path.filename().string();
    if (audio::is_sound_file(name))
        return audio::describe_sound_file(files, name);
    if (geometry::is_mesh_file(name))
        return geometry::describe(*geometry::MeshFiles().read(files, name));
    return std::nullopt;
}

} // namespace

std::shared_ptr<const player::Game> check_game(const GameSource& source) {
    Diagnostics diagnostics;
    std::shared_ptr<const player::Game> game = bake_parts(source, diagnostics);
    // One renderer runs the shader as a fragment shader, and the other as a compute shader.
    if (game && bake_shader(source, *game, render::Device{}, diagnostics)) {
        Diagnostics as_compute;
        if (!bake_shader(
                source, *game,
                render::Device{.language = render::Language::spirv, .quad_operations = true},
                as_compute))
            for (const Diagnostic& diagnostic : as_compute.all())
                diagnostics.add(diagnostic);
    }
    report(diagnostics);
    if (const std::size_t errors = diagnostics.error_count(); errors > 0) {
        notify(fmt::format("{} error{} in {}", errors, errors == 1 ? "" : "s", source.name));
        return nullptr;
    }
    return game;
}

int check_path(const std::filesystem::path& path, const CheckOptions& options) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing)) {
        if (const auto description = describe_asset(std::filesystem::canonical(path))) {
            fmt::print("{}: {}\n", path.string(), *description);
            return 0;
        }
    }

    const GameSource source = find_game(path);
    const std::shared_ptr<const player::Game> game = check_game(source);
    if (!game)
        return 1;

    if (options.loops)
        for (const Diagnostic& note : vm::explain_loops(*game->program, player::engine_host()))
            fmt::print("{}", describe(note));
    if (options.ir)
        fmt::print("{}", vm::list_ir(*game->program, player::engine_host()));
    if (options.bytecode)
        fmt::print("{}", vm::list_bytecode(*game->program, player::engine_host()));
    if (!options.ir && !options.bytecode)
        notify(fmt::format("no errors in {}", path.string()));
    return 0;
}

} // namespace afterglow::app
