// The stages of a compile, in order. The first two happen once, and the others for each form.
//
//   passes/    reads the files into passes of preprocessed tokens
//   rewrite/   turns `each`, `game.` and Shadertoy's habits into plain GLSL
//   linker     adds the definitions of library/ that a pass uses
//   glslang    compiles that to SPIR-V
//   spirv/     works on what needs types or data flow, and writes GLSL for OpenGL
#include "afterglow/render/shader_compiler.hpp"

#include "compiler/complexity.hpp"
#include "compiler/glslang.hpp"
#include "passes/default_shader.hpp"
#include "rewrite/game_values.hpp"
#include "rewrite/plain_globals.hpp"
#include "rewrite/pool_loops.hpp"
#include "rewrite/zero_start.hpp"
#include "spirv/arithmetic.hpp"
#include "spirv/glsl_text.hpp"
#include "spirv/inputs.hpp"
#include "spirv/own_pixel.hpp"
#include "spirv/spaces.hpp"
#include "spirv/sprite_sheets.hpp"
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

void rewrite_pass(PassSource& pass, Compilation& compilation) {
    glsl::Tokens& tokens = pass.unit.tokens;
    check_complexity(tokens, compilation.sources);
    if (pass.unit.includes_library) {
        tokens = rewrite_pool_loops(tokens, compilation);
        tokens = rewrite_game_values(tokens, compilation);
    }
    tokens = make_globals_plain(tokens, compilation.sources, pass.own_samplers);
    tokens = start_at_zero(tokens, compilation.sources);
    compilation.needs.derivatives |= pass.takes_derivatives();
}

/// Gives no code if it added errors.
OwnedPass compile_pass(const PassSource& source, bool keeps, Form form, Compilation& compilation) {
    const bool shows = source.target == picture_target;
    OwnedPass pass{.target = keeps ? source.target : no_target,
                   .precision = shows ? Precision::half : Precision::full,
                   .shows = shows,
                   .group = group_for(form)};
    std::optional<SpirvModule> module =
        compile_to_spirv(link_pass(source, pass, form, compilation), form, compilation);
    if (!module)
        return pass;
    check_memory(*module, compilation.sources);
    use_own_pixel(*module, compilation.needs.pools);
    pass_sprite_sheets(*module, source, compilation.script);
    clamp_indices_and_prune(*module, compilation.sources);
    track_spaces(*module);
    pass.inputs = bind_inputs(*module, source, compilation);
    define_arithmetic(*module);
    set_code(pass, std::move(*module), form);
    return pass;
}

std::vector<OwnedPass> compile_form(std::span<const PassSource> sources, Form form,
                                    Compilation& compilation) {
    const bool picture_is_read = std::ranges::any_of(
        sources, [](const PassSource& reader) { return reader.samples_target(picture_target); });
    std::vector<OwnedPass> passes;
    for (const PassSource& source : sources) {
        const bool keeps = source.target != picture_target || picture_is_read;
        if (!compilation.diagnostics.has_errors())
            passes.push_back(compile_pass(source, keeps, form, compilation));
    }
    return passes;
}

/// Compiles one form for each kind of device. A shader may use what OpenGL ES lacks, which is an
/// error only if that is the one device. A baked shader goes without that form, with a warning.
BakedShader compile_forms(const std::string& file, std::span<const Device> devices,
                          Compilation& compilation) {
    std::vector<PassSource> sources = read_passes(file, compilation);
    for (PassSource& source : sources)
        rewrite_pass(source, compilation);
    const Location whole_file = compilation.sources.locate({});
    if (devices[0].language == Language::spirv && !devices[0].quad_operations &&
        compilation.needs.derivatives)
        compilation.diagnostics.warning(
            whole_file, "this device has no derivatives, so they are all 0", "try --renderer gl");
    BakedShader shader;
    std::vector<Form> forms;
    for (const Device& device : devices)
        find_or_add(forms, form_for(device, compilation.needs));
    for (const Form form : forms) {
        try {
            shader.forms.emplace_back(form, compile_form(sources, form, compilation));
        } catch (const Error& error) {
            if (form.language != Language::glsl_es || devices.size() == 1)
                throw;
            compilation.diagnostics.warning(whole_file, error.diagnostic().message);
        }
    }
    shader.needs = compilation.needs;
    return shader;
}

bool reads_constants(const Compilation& compilation) {
    return std::ranges::any_of(
        compilation.needs.values,
        [&](const ValueNeed& need) {
            const std::optional<ValueSource> source = find_value(need, compilation.script);
            return source && source->kind == ValueSource::Kind::constant;
        });
}

/// Constants are uniforms, so that tuning one needs no compile. GLSL may insist on a true constant,
/// so a shader that fails is tried once more with their values written into it.
std::optional<BakedShader> compile_for(std::span<const Device> devices, const GameFiles& files,
                                       std::string_view file, const ScriptNames& script,
                                       Diagnostics& diagnostics, bool bakes_constants = false) {
    Compilation compilation{files, script, bakes_constants};
    BakedShader shader;
    try {
        shader = compile_forms(std::string(file), devices, compilation);
    } catch (const Error& error) {
        compilation.diagnostics.add(error.diagnostic());
    }
    const bool failed = compilation.diagnostics.has_errors();
    if (failed && !bakes_constants && reads_constants(compilation))
        return compile_for(devices, files, file, script, diagnostics, true);
    for (const Diagnostic& diagnostic : compilation.diagnostics.all())
        diagnostics.add(diagnostic);
    return failed ? std::nullopt : std::optional(std::move(shader));
}

} // namespace

Shader compile_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                      const Device& device, Diagnostics& diagnostics) {
    std::optional<BakedShader> shader = compile_for({&device, 1}, files, file, script, diagnostics);
    if (!shader)
        return nullptr;
    return std::make_shared<CompiledShader>(
        CompiledShader{std::move(shader->forms[0].second), std::move(shader->needs),
                       file.empty() ? std::optional(default_shader_source(script)) : std::nullopt});
}

std::string bake_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                        Diagnostics& diagnostics) {
    const std::vector<Device> devices = {
        {.language = Language::glsl},
        {.language = Language::glsl, .llvmpipe = true},
        {.language = Language::glsl_es},
        {.language = Language::spirv},
        {.language = Language::spirv, .quad_operations = true},
        {.language = Language::spirv, .quad_operations = true, .llvmpipe = true}};
    const std::optional<BakedShader> shader =
        compile_for(devices, files, file, script, diagnostics);
    return shader ? to_archive(*shader) : "";
}

bool fits(const Shader& shader, const ScriptNames& script) {
    return shader && wire(shader->needs, script) &&
           (!shader->default_source || *shader->default_source == default_shader_source(script));
}

} // namespace afterglow::render
