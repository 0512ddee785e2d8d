#include "afterglow/app/live/reloader.hpp"

#include "afterglow/render/shader_compiler.hpp"

#include <utility>

namespace afterglow::app {

Reloader::Reloader(const GameSource& source)
    : script_source_(reopened(source)), shader_source_(reopened(source)),
      script_watcher_(script_source_.files), shader_watcher_(shader_source_.files) {
    load_script();
}

void Reloader::load_script() {
    const auto began = FileWatcher::Clock::now();
    script_diagnostics_ = {};
    std::shared_ptr<const player::Game> game =
        bake_game(script_source_, script_diagnostics_, {game_.get(), &mesh_files_});
    script_watcher_.watch_new_files(began);
    if (!game)
        return;
    // Editing a constant in the script cancels its slider. The others need a second bake.
    for (const vm::NamedConstant& constant : game->program->constants)
        if (std::exchange(written_constants_[constant.name], constant.value) != constant.value)
            overrides_.erase(constant.name);
    if (!overrides_.empty()) {
        script_diagnostics_ = {};
        game =
            bake_game(script_source_, script_diagnostics_, {game.get(), &mesh_files_, overrides_});
    }
    if (game)
        game_ = std::move(game);
}

Build Reloader::build(render::Renderer& renderer) {
    Build result{.diagnostics = script_diagnostics_};
    if (!game_)
        return result;
    const auto shader_fits = [&] {
        return shader_.shader && render::fits(shader_.shader, game_->names);
    };
    if (shader_is_stale_ || !shader_fits()) {
        const auto began = FileWatcher::Clock::now();
        player::ReadyShader shader =
            bake_shader(shader_source_, *game_, renderer, result.diagnostics);
        shader_watcher_.watch_new_files(began);
        result.driver_ms = shader.driver_ms;
        if (shader.shader) {
            shader_ = std::move(shader);
            shader_is_stale_ = false;
        }
    }
    if (shader_fits()) {
        result.game = game_;
        result.shader = shader_;
    }
    return result;
}

void Reloader::watch(const std::stop_token& stop, render::Renderer& renderer,
                     const std::function<void()>& wake) {
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        const bool constant_set = requested_.wait_for(lock, stop, std::chrono::milliseconds(4),
                                                      [&] { return !requests_.empty(); });
        for (const auto& [name, value] : std::exchange(requests_, {}))
            overrides_[name] = value;
        lock.unlock();

        const std::optional<FileChange> script_change = script_watcher_.poll();
        const std::optional<FileChange> shader_change = shader_watcher_.poll();
        if (!constant_set && !script_change && !shader_change)
            continue;
        if (constant_set || script_change)
            load_script();
        shader_is_stale_ = shader_is_stale_ || shader_change;
        Build result = build(renderer);
        result.change = script_change ? script_change : shader_change;

        lock.lock();
        // A good build that has not been taken yet must not be lost to a faulty one.
        if (finished_ && !result.game) {
            result.game = finished_->game;
            result.shader = finished_->shader;
        }
        finished_ = std::move(result);
        wake();
    }
}

bool Reloader::has_build() const {
    const std::scoped_lock lock(mutex_);
    return finished_.has_value();
}

std::optional<Build> Reloader::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(finished_, std::nullopt);
}

void Reloader::set_constant(const std::string& name, float value) {
    const std::scoped_lock lock(mutex_);
    requests_[name] = value;
    requested_.notify_one();
}

} // namespace afterglow::app
