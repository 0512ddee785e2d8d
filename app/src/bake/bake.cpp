#include "afterglow/app/bake/bake.hpp"

#include "afterglow/player/bindings/host.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "bake/assets.hpp"

namespace afterglow::app {
namespace {

std::shared_ptr<const vm::Program> compile_script(const GameSource& source,
                                                  Diagnostics& diagnostics,
                                                  const vm::CompileOptions& options) {
    if (source.program)
        return source.program;
    if (!source.script.empty())
        return vm::compile(*source.files, source.script, player::engine_host(), diagnostics,
                           options);
    // A lone shader, or the placeholder, runs an empty script.
    const GameFiles nothing(std::map<std::string, std::string>{{"game.glow", ""}});
    return vm::compile(nothing, "game.glow", player::engine_host(), diagnostics);
}

/// The game's shader file, or none for the default shader.
std::string_view shader_file(const GameSource& source) {
    const bool has_own =
        source.is_lone_shader() || (!source.shader.empty() && source.files->exists(source.shader));
    return has_own ? source.shader : std::string_view();
}

} // namespace

std::shared_ptr<const player::Game> bake_parts(const GameSource& source, Diagnostics& diagnostics,
                                               const BakeOptions& options) {
    const player::Game* previous = options.previous;
    auto game = std::make_shared<player::Game>();
    game->program = compile_script(
        source, diagnostics,
        {previous != nullptr ? previous->program.get() : nullptr, options.overrides});
    if (!game->program)
        return nullptr;

    const vm::Program& program = *game->program;
    const GameFiles& files = *source.files;
    geometry::MeshFiles none_parsed;
    game->names = player::script_names(program, bake_images(program, files, diagnostics));
    game->sounds =
        bake_sounds(program, files, diagnostics, previous != nullptr ? &previous->sounds : nullptr);
    game->world.meshes =
        bake_meshes(program, files, diagnostics,
                    options.mesh_files != nullptr ? *options.mesh_files : none_parsed);
    game->world.terrain = bake_terrain(program, diagnostics);
    game->name = source.name;
    game->cartridge = source.cartridge;
    game->is_lone_shader = source.is_lone_shader();
    return game;
}

std::shared_ptr<const player::Game> bake_game(const GameSource& source, Diagnostics& diagnostics,
                                              const BakeOptions& options) {
    const std::size_t errors_before = diagnostics.error_count();
    const std::shared_ptr<const player::Game> game = bake_parts(source, diagnostics, options);
    return diagnostics.error_count() == errors_before ? game : nullptr;
}

std::shared_ptr<const player::Game> placeholder_game(const GameSource& source) {
    Diagnostics none;
    player::Game game = *bake_game({.files = source.files, .name = source.name}, none);
    game.is_lone_shader = source.is_lone_shader();
    game.is_placeholder = true;
    return std::make_shared<const player::Game>(std::move(game));
}

render::Shader bake_shader(const GameSource& source, const player::Game& game,
                           const render::Device& device, Diagnostics& diagnostics) {
    return render::compile_shader(*source.files, shader_file(source), game.names, device,
                                  diagnostics);
}

player::ReadyShader bake_shader(const GameSource& source, const player::Game& game,
                                render::Renderer& renderer, Diagnostics& diagnostics) {
    try {
        if (render::Shader shader = bake_shader(source, game, renderer.device(), diagnostics))
            return player::prepare_shader(std::move(shader), renderer);
    } catch (const Error& error) {
        diagnostics.add(error.at({.file = source.files->display_name(source.shader)}));
    }
    return {};
}

std::optional<player::Bundle> bake_bundle(GameSource source, Diagnostics& diagnostics) {
    source = reopened(std::move(source), GameFiles::Names::bare);
    source.cartridge = std::filesystem::path(source.cartridge).filename().string();
    player::Bundle bundle{bake_game(source, diagnostics)};
    if (bundle.game)
        bundle.shader = render::bake_shader(*source.files, shader_file(source), bundle.game->names,
                                            diagnostics);
    return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(bundle));
}

} // namespace afterglow::app
