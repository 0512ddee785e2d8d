#include "afterglow/app/runtime/game.hpp"

#include "afterglow/app/bindings/host.hpp"
#include "afterglow/app/bindings/sound.hpp"
#include "afterglow/render/shader_compiler.hpp"

namespace afterglow::app {
namespace {

std::shared_ptr<const vm::Program> compile_script(const GameSource& source,
                                                  Diagnostics& diagnostics,
                                                  const vm::CompileOptions& options) {
    if (source.program)
        return source.program;
    if (!source.script.empty())
        return vm::compile(*source.files, source.script, engine_host(), diagnostics, options);
    const GameFiles nothing(std::map<std::string, std::string>{{"game.glow", ""}});
    return vm::compile(nothing, "game.glow", engine_host(), diagnostics);
}

} // namespace

std::shared_ptr<const Game> load_parts(const GameSource& source, Diagnostics& diagnostics,
                                       const Game* previous,
                                       const std::map<std::string, float>& overrides) {
    auto game = std::make_shared<Game>();
    game->program = compile_script(
        source, diagnostics, {previous != nullptr ? previous->program.get() : nullptr, overrides});
    if (!game->program)
        return nullptr;

    game->cartridge = source.cartridge;
    const vm::Program& program = *game->program;
    const GameFiles& files = *source.files;
    game->names.layout = program.layout;
    for (const vm::NamedConstant& constant : program.constants)
        game->names.constants.push_back({constant.name, constant.value});
    game->names.engine_values = {"beat"};
    game->names.images = load_images(program, files, diagnostics);
    game->sounds =
        load_sounds(program, files, diagnostics, previous != nullptr ? &previous->sounds : nullptr);
    game->world =
        load_world(program, files, diagnostics, previous != nullptr ? &previous->world : nullptr);
    return game;
}

std::shared_ptr<const Game> load_game(const GameSource& source, Diagnostics& diagnostics,
                                      const Game* previous,
                                      const std::map<std::string, float>& overrides) {
    const std::size_t errors_before = diagnostics.error_count();
    const std::shared_ptr<const Game> game = load_parts(source, diagnostics, previous, overrides);
    return diagnostics.error_count() == errors_before ? game : nullptr;
}

std::shared_ptr<const Game> empty_game() {
    Diagnostics none;
    return load_game({.files = std::make_shared<GameFiles>(std::map<std::string, std::string>())},
                     none);
}

render::Shader load_shader(const GameSource& source, const Game& game, const render::Device& device,
                           Diagnostics& diagnostics) {
    const bool has_own =
        source.is_lone_shader() || (!source.shader.empty() && source.files->exists(source.shader));
    return render::compile_shader(*source.files, has_own ? source.shader : "", game.names, device,
                                  diagnostics);
}

std::string title_of(const GameSource& source, const Game& game) {
    return game.program->title.empty() ? source.name : game.program->title;
}

std::string id_of(const GameSource& source, const Game& game) {
    return game.program->id.empty() ? title_of(source, game) : game.program->id;
}

} // namespace afterglow::app
