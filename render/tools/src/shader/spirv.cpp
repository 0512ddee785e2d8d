#include "shader/spirv.hpp"

#include "afterglow/render/shader_compiler.hpp"
#include "shader/compiler_errors.hpp"
#include "shader/complexity.hpp"
#include "shader/constant_tables.hpp"
#include "shader/fixed_order.hpp"
#include "shader/spaces.hpp"
#include "shader/zero_divisors.hpp"

#include <shaderc/shaderc.hpp>
#include <spirv-tools/optimizer.hpp>

namespace afterglow::render {
namespace {

/// Version 430 has all that is needed, and half as many built-in functions to set up as 450.
std::string preamble(Stage stage, bool uses_quads) {
    std::string text = "#version 430\n#extension GL_EXT_null_initializer : enable\n";
    if (stage == Stage::fragment)
        text += "#extension GL_ARB_derivative_control : enable\n";
    if (uses_quads)
        text += "#extension GL_KHR_shader_subgroup_quad : enable\n";
    return text + "#line 1\n";
}

shaderc::SpvCompilationResult run_shaderc(const std::string& text, Stage stage) {
    // The tables of built-in functions last as long as a compiler does.
    static const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    options.SetSuppressWarnings();
    return compiler.CompileGlslToSpv(
        text, stage == Stage::compute ? shaderc_compute_shader : shaderc_fragment_shader, "pass",
        options);
}

bool clamp_indices(std::vector<std::uint32_t>& spirv) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([](auto&&...) {});
    optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    return optimizer.Run(spirv.data(), spirv.size(), &spirv, options);
}

} // namespace

std::vector<std::uint32_t> compile_plain_glsl(const std::string& text, Stage stage) {
    const shaderc::SpvCompilationResult result = run_shaderc(preamble(stage, false) + text, stage);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success)
        throw Error(result.GetErrorMessage());
    return {result.begin(), result.end()};
}

void warm_up_shader_compiler() {
    compile_plain_glsl("void main() {}", Stage::fragment);
}

std::vector<std::uint32_t> compile_to_spirv(const LinkedPass& pass, Compilation& compilation) {
    // With a line to each token, the line of an error tells its token.
    std::string text = preamble(compilation.device.stage, pass.uses_quads);
    for (const glsl::Token& token : pass.tokens)
        text.append(token.text).push_back('\n');
    const shaderc::SpvCompilationResult result = run_shaderc(text, compilation.device.stage);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        report_compiler_errors(result.GetErrorMessage(), pass, compilation);
        return {};
    }
    std::vector<std::uint32_t> spirv(result.begin(), result.end());
    if (!clamp_indices(spirv))
        throw compilation.sources.error({}, "the indices of this shader cannot be made safe");
    SpirvModule module(spirv);
    check_memory(module, compilation.sources);
    track_spaces(module);
    move_tables_to_buffer(module, compilation.needs.tables);
    define_division_by_zero(module);
    fix_order_of_arithmetic(module);
    return module.words();
}

} // namespace afterglow::render
