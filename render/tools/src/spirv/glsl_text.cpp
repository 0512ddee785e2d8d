#include "spirv/glsl_text.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>
#include <spirv_cross_c.h>

namespace afterglow::render {
namespace {

/// SPIRV-Cross writes `precise` only from version 4.00 on, so it is asked for that, and its first
/// line is replaced with these. They make do without each extension that a driver lacks.
constexpr std::string_view desktop_head = R"(#version 330
#extension GL_ARB_gpu_shader5 : enable
#extension GL_ARB_shading_language_packing : enable
#ifndef GL_ARB_gpu_shader5
#define precise
#endif
#ifndef GL_ARB_derivative_control
#define dFdxFine dFdx
#define dFdyFine dFdy
#endif
#ifndef GL_ARB_texture_query_levels
#define textureQueryLevels(image) 32
#endif)";

std::string translate(std::span<const std::uint32_t> spirv, unsigned version, bool es) {
    spvc_context context = nullptr;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        throw std::bad_alloc();
    const std::unique_ptr<spvc_context_s, void (*)(spvc_context)> owner(context,
                                                                        spvc_context_destroy);
    const auto check = [&](spvc_result result) {
        if (result != SPVC_SUCCESS)
            throw Error(fmt::format("the shader cannot be translated for OpenGL{}: {}",
                                    es ? " ES" : "", spvc_context_get_last_error_string(context)));
    };
    spvc_parsed_ir parsed = nullptr;
    spvc_compiler compiler = nullptr;
    spvc_compiler_options options = nullptr;
    const char* text = nullptr;
    check(spvc_context_parse_spirv(context, spirv.data(), spirv.size(), &parsed));
    check(spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                       SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler));
    check(spvc_compiler_create_compiler_options(compiler, &options));
    const auto set = [&](spvc_compiler_option option, unsigned value) {
        check(spvc_compiler_options_set_uint(options, option, value));
    };
    set(SPVC_COMPILER_OPTION_GLSL_VERSION, version);
    set(SPVC_COMPILER_OPTION_GLSL_ES, es ? 1 : 0);
    set(SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, 1);
    set(SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, 0);
    check(spvc_compiler_install_compiler_options(compiler, options));
    check(spvc_compiler_compile(compiler, &text));
    return text;
}

} // namespace

void set_code(OwnedPass& pass, SpirvModule module, Form form) {
    // Names would only make a bundle larger, but GLSL before 4.20 cannot state a sampler's binding.
    module.names.clear();
    for (const auto& [op, operands] : module.instructions)
        if (op == spv::OpDecorate && operands[1] == spv::DecorationBinding &&
            operands[2] >= first_input_binding)
            module.names[operands[0]] =
                input_name_prefix + std::to_string(operands[2] - first_input_binding);

    if (form.language == Language::spirv) {
        pass.spirv = module.words();
    } else if (form.language == Language::glsl_es) {
        pass.glsl = translate(module.words(), 300, true);
    } else if (form.llvmpipe) {
        pass.glsl = translate(module.words(), 450, false);
    } else {
        pass.glsl = translate(module.words(), 400, false);
        pass.glsl.replace(0, pass.glsl.find('\n'), desktop_head);
        constexpr std::string_view required = ": require\n";
        for (std::size_t at = 0; (at = pass.glsl.find(required, at)) != std::string::npos;)
            pass.glsl.replace(at, required.size(), ": enable\n");
    }
}

} // namespace afterglow::render
