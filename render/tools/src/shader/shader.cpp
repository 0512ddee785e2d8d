#include "afterglow/render/shader_compiler.hpp"

#include "shader/complexity.hpp"
#include "shader/default_shader.hpp"
#include "shader/game_values.hpp"
#include "shader/own_pixel.hpp"
#include "shader/plain_globals.hpp"
#include "shader/pool_loops.hpp"
#include "shader/spirv.hpp"
#include "shader/sprite_samplers.hpp"
#include "shader/zero_start.hpp"
#include "wiring/baked_shader.hpp"
#include "wiring/wiring.hpp"

namespace afterglow::render {
namespace {

std::vector<PassSource> read_passes(const std::string& file, Compilation& compilation) {
    glsl::Sources& sources = compilation.sources;
    if (file.empty())
        return read_glsl_passes(
            {sources.read("the default shader", default_shader_source(compilation.script))},
            compilation);
    if (is_export(file))
        return read_exported_passes(file, compilation);
    return read_glsl_passes(read_part(sources, compilation.files, file), compilation);
}

/// Returns the samplers that the shader declared.
glsl::Names rewrite_pass(PassSource& pass, Compilation& compilation) {
    glsl::Unit& unit = pass.unit;
    glsl::Sources& sources = compilation.sources;
    check_complexity(unit.tokens, sources);
    if (unit.includes_library) {
        unit.tokens = rewrite_pool_loops(unit.tokens, compilation);
        unit.tokens = rewrite_game_values(unit.tokens, compilation);
        unit.tokens = fetch_own_pixel(unit.tokens, sources);
    }
    glsl::Names samplers;
    unit.tokens = make_globals_plain(unit.tokens, sources, samplers);
    unit.tokens = start_at_zero(unit.tokens, sources);
    if (unit.includes_library)
        unit.tokens = pass_sprite_samplers(pass, samplers, compilation);
    return samplers;
}

Shader compile_passes(const std::string& file, Compilation& compilation) {
    std::vector<PassSource> passes = read_passes(file, compilation);
    std::vector<glsl::Names> samplers;
    samplers.reserve(passes.size());
    for (PassSource& pass : passes)
        samplers.push_back(rewrite_pass(pass, compilation));

    auto shader = std::make_shared<CompiledShader>();
    shader->code.resize(passes.size());
    for (std::size_t index = 0; index < passes.size(); ++index) {
        if (compilation.diagnostics.has_errors())
            return nullptr;
        const PassSource& pass = passes[index];
        const bool shows = pass.target == picture_target;
        const bool keeps = !shows || std::ranges::any_of(passes, [](const PassSource& reader) {
            return samples_target(reader, picture_target);
        });
        LinkedPass linked = link_pass(pass, samplers[index], keeps, compilation);
        PassCode& code = shader->code[index];
        code.spirv = compile_to_spirv(linked, compilation);
        code.inputs = std::move(linked.inputs);
        shader->passes.push_back({.spirv = code.spirv,
                                  .inputs = code.inputs,
                                  .target = keeps ? pass.target : no_target,
                                  .precision = shows ? Precision::half : Precision::full,
                                  .shows = shows,
                                  .group = linked.group,
                                  .in_place = linked.in_place,
                                  .packed = linked.packed});
    }
    shader->needs = compilation.needs;
    if (file.empty())
        shader->default_source = default_shader_source(compilation.script);
    return compilation.diagnostics.has_errors() ? nullptr : shader;
}

Shader try_compiling(const std::string& file, Compilation& compilation) {
    try {
        return compile_passes(file, compilation);
    } catch (const Error& error) {
        compilation.diagnostics.add(error.diagnostic());
        return nullptr;
    }
}

bool reads_constants(const Compilation& compilation) {
    return std::ranges::any_of(
        compilation.needs.values,
        [&](const ValueNeed& need) {
            const std::optional<ValueSource> source = find_value(need, compilation.script);
            return source && source->kind == ValueSource::Kind::constant;
        });
}

} // namespace

Shader compile_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                      const Device& device, Diagnostics& diagnostics) {
    // Constants are uniforms, so that tuning one needs no compile, unless GLSL insists on more.
    for (bool bakes_constants = false;; bakes_constants = true) {
        Compilation compilation{files, script, device, bakes_constants};
        Shader shader = try_compiling(std::string(file), compilation);
        if (shader || bakes_constants || !reads_constants(compilation)) {
            for (const Diagnostic& diagnostic : compilation.diagnostics.all())
                diagnostics.add(diagnostic);
            return shader;
        }
    }
}

std::string bake_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                        Diagnostics& diagnostics) {
    std::vector<Device> devices = {{}, {.flat_uniforms = true, .packed_images = true}};
    for (const bool quads : {true, false})
        for (const int level : {0, 1, 2})
            devices.push_back({.software = level > 0,
                               .stage = Stage::compute,
                               .quad_operations = quads,
                               .packed_images = level > 1});
    BakedShader baked;
    for (const Device& device : devices) {
        // The forms differ only in the engine's code, so the first says all that is to be said.
        Diagnostics repeated;
        const Shader shader = compile_shader(files, file, script, device,
                                             baked.forms.empty() ? diagnostics : repeated);
        if (!shader) {
            for (const Diagnostic& diagnostic : repeated.all())
                diagnostics.add(diagnostic);
            return {};
        }
        baked.needs = shader->needs;
        baked.forms.emplace_back(form_for(device), *shader);
    }
    return to_archive(baked);
}

bool fits(const Shader& shader, const ScriptNames& script) {
    return shader && wire(shader->needs, script) &&
           (!shader->default_source || *shader->default_source == default_shader_source(script));
}

} // namespace afterglow::render
