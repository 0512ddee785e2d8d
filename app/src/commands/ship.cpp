#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/app/shipping/shipment.hpp"

#include <fmt/core.h>

namespace afterglow::app {
namespace {

/// The folder, among the program's own, that holds the player and the two plugins.
std::filesystem::path engine_folder(std::string_view player) {
    const std::vector<std::filesystem::path> folders = render::default_plugin_folders();
    for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder)
        if (std::filesystem::exists(*folder / player))
            return *folder;
    throw Error(fmt::format("cannot find `{}`, which is installed with the renderers", player));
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
    if (!check_game(source))
        return 1;

    constexpr std::string_view player = "afterglow-player";
    const std::filesystem::path engine = engine_folder(player);
    Shipment shipment(folder);
    const std::filesystem::path program = std::filesystem::canonical(folder).filename();
    if (program == shipped_files_folder)
        throw Error(fmt::format("a shipped folder cannot be named `{}`", shipped_files_folder));
    Manifest manifest{.name = source.name};
    const std::uintmax_t game_bytes = add_game(shipment, game, source, manifest);
    std::uintmax_t engine_bytes = shipment.copy(engine / player, program);
    render::PluginCatalog catalog({engine});
    for (const char* name : {"gl", "vk"}) {
        catalog.load(name); // So that the libraries that it needs are among those loaded.
        const std::string file = fmt::format("afterglow-render-{}.so", name);
        engine_bytes += shipment.copy(engine / file, file);
    }
    const std::uintmax_t library_bytes = add_libraries(shipment);
    shipment.deliver(std::move(manifest));

    const auto megabytes = [](std::uintmax_t bytes) { return static_cast<double>(bytes) / 1e6; };
    fmt::print("{}: {:.1f} MB (engine {:.1f} MB, libraries {:.1f} MB, game {} bytes)\n",
               (folder / program).string(), megabytes(engine_bytes + library_bytes + game_bytes),
               megabytes(engine_bytes), megabytes(library_bytes), game_bytes);
    return 0;
}

} // namespace afterglow::app
