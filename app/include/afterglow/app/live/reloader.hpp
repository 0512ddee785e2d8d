// Builds a game again whenever its files are saved, on a thread of its own, so that the last good
// version plays on meanwhile.
#pragma once

#include "afterglow/app/bake/bake.hpp"
#include "afterglow/app/live/file_watcher.hpp"

#include <condition_variable>
#include <stop_token>

namespace afterglow::app {

struct Build {
    /// The newest game and shader that are good and fit each other; null if there are none.
    std::shared_ptr<const player::Game> game;
    player::ReadyShader shader;
    Diagnostics diagnostics;          ///< What is wrong with the files as they are now.
    std::optional<FileChange> change; ///< Unset if only a constant was set.
    float driver_ms = 0;              ///< How long the driver took, if the shader is new.
};

class Reloader {
public:
    /// Loads the script and its assets. The shader follows in `build`.
    explicit Reloader(const GameSource& source);

    /// The first game, or null; and what was found wrong with it.
    const std::shared_ptr<const player::Game>& first_game() const { return game_; }
    const Diagnostics& first_diagnostics() const { return script_diagnostics_; }

    /// Adds the shader to the newest game.
    Build build(render::Renderer& renderer);
    /// For a thread of its own: builds after each save, and then calls `wake`, until it is stopped.
    void watch(const std::stop_token& stop, render::Renderer& renderer,
               const std::function<void()>& wake);

    // These three are for other threads.
    bool has_build() const;
    std::optional<Build> take();
    /// Builds as if the constant `inline` had that value, until its own is edited.
    void set_constant(const std::string& name, float value);

private:
    void load_script();

    // The script and the shader read through separate GameFiles, which tells whose a file is.
    GameSource script_source_;
    GameSource shader_source_;
    FileWatcher script_watcher_;
    FileWatcher shader_watcher_;

    std::shared_ptr<const player::Game> game_; ///< The newest good one.
    Diagnostics script_diagnostics_;
    geometry::MeshFiles mesh_files_;
    player::ReadyShader shader_;
    bool shader_is_stale_ = true;
    std::map<std::string, float> written_constants_; ///< As the script has them.
    std::map<std::string, float> overrides_;

    mutable std::mutex mutex_;
    std::condition_variable_any requested_;
    std::map<std::string, float> requests_;
    std::optional<Build> finished_;
};

} // namespace afterglow::app
