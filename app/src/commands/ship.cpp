#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/shipping/engine.hpp"
#include "afterglow/core/terminal.hpp"
#include "afterglow/desktop/shipped_game.hpp"

#include <fmt/core.h>

#include <cstdint>

namespace afterglow::app {
namespace {

/// The bundle, and the sound files that it names.
std::uintmax_t add_game(Shipment& shipment, const GameSource& source,
                        const player::Bundle& bundle) {
    std::uintmax_t bytes = shipment.write(write_bundle(bundle), desktop::shipped_bundle);
    for (const std::string& name : sound_files_of(*bundle.game))
        bytes += shipment.write(source.files->read(name, SIZE_MAX),
                                std::filesystem::path(desktop::shipped_sounds) / name);
    return bytes;
}

} // namespace

int ship_game(const std::filesystem::path& game, const std::filesystem::path& folder) {
    const GameSource source = find_game(game);
    if (!check_game(source))
        return 1;
    Diagnostics diagnostics;
    const std::optional<player::Bundle> bundle = bake_bundle(source, diagnostics);
    if (!bundle) {
        report(diagnostics);
        return 1;
    }

    Shipment shipment(folder);
    const std::filesystem::path program = std::filesystem::canonical(folder).filename();
    if (program == shipped_files_folder)
        throw Error(fmt::format("a shipped folder cannot be named `{}`", shipped_files_folder));
    const std::uintmax_t game_bytes = add_game(shipment, source, *bundle);
    const ShippedEngine engine =
        add_engine(shipment, program, !sound_files_of(*bundle->game).empty());
    shipment.deliver();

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
