#include "compiler/glslang.hpp"

#include "compiler/compiler_errors.hpp"

#include <shaderc/shaderc.hpp>
#include <spirv-tools/optimizer.hpp>

namespace afterglow::render {
namespace {

/// Version 430 has all that is needed, and half as many built-in functions to set up as 450.
std::string preamble(Form form) {
    std::string text = "#version 430\n#extension GL_EXT_null_initializer : enable\n";
    if (form.language == Language::glsl)
        text += "#extension GL_ARB_derivative_control : enable\n";
    if (form.quad_operations)
        text += "#extension GL_KHR_shader_subgroup_quad : enable\n";
    return text + "#line 1\n";
}

shaderc::SpvCompilationResult run_shaderc(const std::string& text, Form form) {
    // The tables of built-in functions last as long as a compiler does.
    static const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    options.SetSuppressWarnings();
    const auto stage =
        form.language == Language::spirv ? shaderc_compute_shader : shaderc_fragment_shader;
    return compiler.CompileGlslToSpv(preamble(form) + text, stage, "pass", options);
}

} // namespace

SpirvModule compile_plain_glsl(const std::string& text, Form form) {
    const shaderc::SpvCompilationResult result = run_shaderc(text, form);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success)
        throw Error(result.GetErrorMessage());
    return SpirvModule(result);
}

void warm_up_shader_compiler() {
    compile_plain_glsl("void main() {}", {});
}

std::optional<SpirvModule> compile_to_spirv(const LinkedPass& pass, Form form,
                                            Compilation& compilation) {
    // Each token gets a line of its own, so that the line of an error tells which token it is
    // about.
    std::string text;
    for (const glsl::Token& token : pass.tokens)
        text.append(token.text).push_back('\n');
    const shaderc::SpvCompilationResult result = run_shaderc(text, form);
    if (result.GetCompilationStatus() == shaderc_compilation_status_success)
        return SpirvModule(result);
    report_compiler_errors(result.GetErrorMessage(), pass, compilation);
    return std::nullopt;
}

void clamp_indices_and_prune(SpirvModule& module, const glsl::Sources& sources) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([](auto&&...) {});
    optimizer.RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
    optimizer.RegisterPass(spvtools::CreateDeadVariableEliminationPass());
    optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<std::uint32_t> words = module.words();
    if (!optimizer.Run(words.data(), words.size(), &words, options))
        throw sources.error({}, "the indices of this shader cannot be made safe");
    module = SpirvModule(words);
}

} // namespace afterglow::render
