// A game as the player has it: a compiled script with its assets, and no source to read.
#pragma once

#include "afterglow/audio/sound.hpp"
#include "afterglow/player/bindings/world.hpp"
#include "afterglow/render/script_names.hpp"

namespace afterglow::player {

/// It never changes, so threads may share it.
struct Game {
    std::shared_ptr<const vm::Program> program;
    render::ScriptNames names;
    audio::Sounds sounds;
    WorldAssets world;

    std::string name;      ///< Stands for the title if the script gives none.
    std::string cartridge; ///< Its file, if it is from one. Faults name it in place of a line.
    bool is_lone_shader = false;
    /// An empty game that holds the window while the author's has never compiled.
    bool is_placeholder = false;

    const std::string& title() const { return program->title.empty() ? name : program->title; }
    /// What names its save.
    const std::string& id() const { return program->id.empty() ? title() : program->id; }
    /// The aspect to keep. A lone shader fills any window.
    std::optional<float> aspect() const {
        return is_lone_shader ? std::nullopt : std::optional(program->aspect);
    }
};

/// All that the shader may name of a script.
render::ScriptNames script_names(const vm::Program& program,
                                 std::vector<render::NamedImage> images);

} // namespace afterglow::player
