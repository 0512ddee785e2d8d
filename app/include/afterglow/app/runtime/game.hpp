// From what the user names on the command line to a game that is ready to run.
#pragma once

#include "afterglow/app/bindings/picture.hpp"
#include "afterglow/app/bindings/world.hpp"
#include "afterglow/audio/sound.hpp"
#include "afterglow/vm/compiler.hpp"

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

/// A compiled script with its assets. It never changes, so threads may share it.
struct Game {
    std::shared_ptr<const vm::Program> program;
    render::ScriptNames names;
    audio::Sounds sounds;
    WorldAssets world;
    std::string cartridge; ///< As in its source.
};

/// Returns null if it added errors to `diagnostics`. What has not changed since `previous` is not
/// loaded again. `overrides` stand in for constant `inline`s.
std::shared_ptr<const Game> load_game(const GameSource& source, Diagnostics& diagnostics,
                                      const Game* previous = nullptr,
                                      const std::map<std::string, float>& overrides = {});

/// As load_game, but null only if the script has errors: the assets that have any are left out.
std::shared_ptr<const Game> load_parts(const GameSource& source, Diagnostics& diagnostics,
                                       const Game* previous = nullptr,
                                       const std::map<std::string, float>& overrides = {});

/// A game whose script is empty.
std::shared_ptr<const Game> empty_game();

/// Returns null if it added errors to `diagnostics`.
render::Shader load_shader(const GameSource& source, const Game& game, const render::Device& device,
                           Diagnostics& diagnostics);

/// The script's title, or else the source's name.
std::string title_of(const GameSource& source, const Game& game);
/// What names its save: the script's id, or else the title.
std::string id_of(const GameSource& source, const Game& game);

} // namespace afterglow::app
