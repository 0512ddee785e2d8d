#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/app/shipping/engine.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::app {
namespace {

bool has_sound_files(const Game& game) {
    return std::ranges::any_of(
        game.sounds,
        [](const auto& sound) {
            return sound && std::holds_alternative<std::string>(sound->description().source);
        });
}

/// The files that the game asked for as it loaded, and no others.
std::uintmax_t add_game(Shipment& shipment, const std::filesystem::path& path,
                        const GameSource& source, Manifest& manifest) {
    const std::filesystem::path folder = std::filesystem::path(shipped_files_folder) / "game";
    if (source.program) {
        manifest.game = folder / "game.cart";
        return shipment.copy(path, manifest.game);
    }
    manifest.game = folder / (source.is_lone_shader() ? source.shader : source.script);
    std::uintmax_t bytes = 0;
    for (const std::string& name : source.files->requested()) {
        if (!source.files->exists(name))
            continue;
        source.files->open(name); // Throws for a link that leads out of the game.
        bytes += shipment.copy(source.files->folder() / name, folder / name);
    }
    return bytes;
}

} // namespace

int ship_game(const std::filesystem::path& game, const std::filesystem::path& folder) {
    const GameSource source = find_game(game);
    const std::shared_ptr<const Game> checked = check_game(source);
    if (!checked)
        return 1;

    Shipment shipment(folder);
    const std::filesystem::path program = std::filesystem::canonical(folder).filename();
    if (program == shipped_files_folder)
        throw Error(fmt::format("a shipped folder cannot be named `{}`", shipped_files_folder));
    Manifest manifest{.name = source.name};
    const std::uintmax_t game_bytes = add_game(shipment, game, source, manifest);
    const ShippedEngine engine = add_engine(shipment, program, has_sound_files(*checked));
    shipment.deliver(std::move(manifest));

    const auto megabytes = [](std::uintmax_t bytes) { return static_cast<double>(bytes) / 1e6; };
    fmt::print(
        "{}: {:.1f} MB (engine {:.1f} MB, libraries {:.1f} MB, licences {:.1f} MB, game {} "
        "bytes)\n{}",
        (folder / program).string(),
        megabytes(engine.own_bytes + engine.library_bytes + engine.license_bytes + game_bytes),
        megabytes(engine.own_bytes), megabytes(engine.library_bytes),
        megabytes(engine.license_bytes), game_bytes, engine.system_needs);
    return 0;
}

} // namespace afterglow::app
