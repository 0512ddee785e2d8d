#include "afterglow/player/simulation.hpp"

#include "afterglow/core/carry_over.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/sound.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::player {
namespace {

audio::Listener listener_of(const geometry::World& world, const State& state) {
    const geometry::Camera camera(world.settings(state));
    return {{camera.eye.x, camera.eye.y, camera.eye.z},
            {camera.right.x, camera.right.y, camera.right.z},
            {world.wrap().width, 0, world.wrap().depth}};
}

} // namespace

Simulation::Simulation(std::shared_ptr<const Game> game, SimulationOptions options,
                       std::uint64_t seed, const SavedValues& saved)
    : game_(std::move(game)), options_(std::move(options)), state_(program().layout, seed) {
    apply_saved(saved, state_);
    make_machine();
    services_.world.use(program(), game_->world);
}

void Simulation::make_machine() {
    vm::MachineOptions options{
        .backend = options_.backend, .wide = options_.wide, .context = &services_};
    options.print = [this](std::string_view line) {
        if (!repeating_ && options_.print)
            options_.print(line);
    };
    options.warn = [this](const Diagnostic& warning) {
        if (!repeating_ && options_.warn)
            options_.warn(warning);
    };
    options.begun = [this](State& state) { begin_sound_tick(state, services_.sound); };
    machine_ = std::make_unique<vm::Machine>(game_->program, engine_host(), std::move(options));
}

vm::TickResult Simulation::tick(const Input& input) {
    services_.input = input;
    services_.picture.text.clear();
    vm::TickResult result = machine_->tick(state_);
    if (result.fault)
        add_context(*result.fault);
    watch_for_goto_loop();
    if (!game_->sounds.empty())
        services_.sound.listener = listener_of(*services_.world.shapes, state_);
    return result;
}

void Simulation::add_context(Diagnostic& fault) const {
    if (fault.location.file.empty())
        fault.location.file = game_->cartridge;
    fault.notes.push_back(fmt::format("in tick {}", now()));
}

void Simulation::watch_for_goto_loop() {
    constexpr int suspicious_gotos = 100;
    // A held key may well begin a scene anew in each tick.
    const bool unasked = state_.header().entering != 0 && services_.input.held.none();
    gotos_in_a_row_ = unasked ? std::min(gotos_in_a_row_, suspicious_gotos) + 1 : 0;
    if (gotos_in_a_row_ == suspicious_gotos && !repeating_ && options_.warn) {
        options_.warn({.message = fmt::format("each of the last {} ticks has ended in a `goto`",
                                              suspicious_gotos),
                       .hint = "a `goto` resets all but `keep` and `save` values, and then runs "
                               "the top-level `start` again",
                       .severity = Severity::warning});
    }
}

vm::TickResult Simulation::repeat_tick(const Input& input) {
    repeating_ = true;
    vm::TickResult result = tick(input);
    repeating_ = false;
    return result;
}

void Simulation::replace_game(std::shared_ptr<const Game> game, const SavedValues& saved) {
    state_ = carry_over(state_, game->program->layout);
    apply_saved(saved, state_, program().layout.get());
    game_ = std::move(game);
    make_machine();
    services_.world.use(program(), game_->world);
}

void Simulation::restart(std::uint64_t seed, const SavedValues& saved) {
    state_ = State(program().layout, seed);
    apply_saved(saved, state_);
    services_.input = {};
    services_.world.use(program(), game_->world);
}

} // namespace afterglow::player
