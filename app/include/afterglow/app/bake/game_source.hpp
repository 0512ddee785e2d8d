// From what the user names on the command line to where that game's parts are.
#pragma once

#include "afterglow/app/cartridge/cartridge.hpp"
#include "afterglow/core/game_files.hpp"
#include "afterglow/vm/program.hpp"

namespace afterglow::app {

/// Where a game's parts are: in a folder, or in a cartridge.
struct GameSource {
    std::shared_ptr<const GameFiles> files;
    std::string script;                         ///< Empty for a lone shader and for a cartridge.
    std::string shader;                         ///< If there is no such file, the default is used.
    std::shared_ptr<const vm::Program> program; ///< A cartridge's.
    std::string name;                           ///< For a game that has no title.
    std::string cartridge;                      ///< Its path, if the game is one.

    bool is_lone_shader() const { return script.empty() && !program; }
};

/// `path` is a folder, a script, a shader or a cartridge. Throws an Error if it is none of these.
GameSource find_game(const std::filesystem::path& path);

/// Verifies the cartridge's program. Throws an Error.
GameSource source_of(Cartridge cartridge);

/// The same game, with its folder opened anew, so that GameFiles::requested starts empty. The files
/// of a cartridge stay shared.
GameSource reopened(GameSource source, GameFiles::Names names = GameFiles::Names::with_folder);

} // namespace afterglow::app
