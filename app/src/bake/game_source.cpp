#include "afterglow/app/bake/game_source.hpp"

#include "afterglow/core/letter_case.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/vm/compiler.hpp"

#include <fmt/core.h>

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;

/// `name`, as the folder spells it if it has that file in other letter case; or empty.
std::string spelled_in(const fs::path& folder, const std::string& name) {
    std::error_code failure;
    if (fs::exists(folder / name, failure))
        return name;
    for (const auto& entry : fs::directory_iterator(folder, failure)) {
        std::string found = entry.path().filename().string();
        if (equal_ignoring_case(found, name))
            return found;
    }
    return {};
}

std::string folder_name(const fs::path& folder) {
    return fs::canonical(folder).filename().string();
}

std::string scene_shader(const fs::path& folder) {
    const std::string found = spelled_in(folder, "scene.glsl");
    return found.empty() ? "scene.glsl" : found;
}

GameSource game_in_folder(const fs::path& folder) {
    const std::string glow = spelled_in(folder, "game.glow");
    const std::string classic = spelled_in(folder, "game.source");
    if (!glow.empty() && !classic.empty()) {
        throw Error(fmt::format("`{}` has both {} and {}", folder.string(), glow, classic),
                    "name the script that you mean");
    }
    if (glow.empty() && classic.empty() && spelled_in(folder, "scene.glsl").empty()) {
        throw Error(fmt::format("there is no game.glow in `{}`", folder.string()),
                    "`afterglow new DIR` writes a game to start from");
    }
    return {.files = std::make_shared<GameFiles>(folder),
            .script = glow.empty() ? classic : glow,
            .shader = scene_shader(folder),
            .name = folder_name(folder)};
}

GameSource game_in_cartridge(const fs::path& path) {
    constexpr std::size_t room_for_sizes = 1 << 20;
    try {
        GameSource source =
            source_of(read_cartridge(read_file(path, max_cartridge_bytes + room_for_sizes)));
        source.cartridge = path.string();
        return source;
    } catch (const Error& error) {
        throw Error(error.at({.file = path.string()}));
    }
}

} // namespace

GameSource source_of(Cartridge cartridge) {
    return {.files = std::make_shared<GameFiles>(std::move(cartridge.files)),
            .shader = std::move(cartridge.shader),
            .program = cartridge.program.empty()
                           ? nullptr
                           : vm::decode(cartridge.program, player::engine_host()),
            .name = std::move(cartridge.name)};
}

GameSource reopened(GameSource source, GameFiles::Names names) {
    if (!source.files->folder().empty())
        source.files = std::make_shared<GameFiles>(source.files->folder(), names);
    return source;
}

GameSource find_game(const fs::path& path) {
    std::error_code failure;
    if (fs::is_directory(path, failure))
        return game_in_folder(path);
    if (!fs::exists(path, failure))
        throw Error(fmt::format("there is no file or folder `{}`", path.string()));

    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    const std::string file = path.filename().string();
    const std::string extension = lower_extension(file);
    if (extension == ".cart")
        return game_in_cartridge(path);
    GameSource source{.files = std::make_shared<GameFiles>(folder), .name = path.stem().string()};
    if (extension == ".glow" || extension == ".source") {
        source.script = file;
        source.shader = spelled_in(folder, source.name + ".glsl");
        if (source.shader.empty())
            source.shader = scene_shader(folder);
        if (spelled_in(folder, "game" + extension) == file)
            source.name = folder_name(folder);
    } else if (extension == ".glsl" || extension == ".frag" || extension == ".json") {
        source.shader = file;
    } else {
        throw Error(fmt::format("`{}` is not a game", path.string()),
                    "name a folder, a script (.glow, .source), a shader (.glsl, .frag, .json) or a "
                    "cartridge (.cart)");
    }
    return source;
}

} // namespace afterglow::app
