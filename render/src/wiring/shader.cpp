#include "wiring/baked_shader.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <algorithm>

namespace afterglow::render {
namespace {

template <typename Test>
bool has_input(const Shader& shader, const Test& test) {
    return shader &&
           std::ranges::any_of(
               shader->code,
               [&](const PassCode& code) { return std::ranges::any_of(code.inputs, test); });
}

bool reads_texture(const Shader& shader, std::uint32_t texture) {
    return has_input(
        shader,
        [&](const Input& input) {
            return input.kind == InputKind::texture && input.index == texture;
        });
}

} // namespace

Form form_for(const Device& device) {
    const bool compute = device.stage == Stage::compute;
    return {device.stage, compute && device.software, device.quad_operations, device.packed_images};
}

Shader unpack_shader(std::string_view baked, const Device& device) {
    auto all = from_archive<BakedShader>(std::string(baked));
    for (auto& [form, shader] : all.forms) {
        if (form != form_for(device))
            continue;
        shader.needs = std::move(all.needs);
        for (std::size_t index = 0; index < shader.code.size(); ++index) {
            shader.passes[index].spirv = shader.code[index].spirv;
            shader.passes[index].inputs = shader.code[index].inputs;
        }
        return std::make_shared<CompiledShader>(std::move(shader));
    }
    throw Error("the game's shader was not baked for this renderer");
}

List<Pass> passes_of(const Shader& shader) {
    return shader->passes;
}

bool reads_world(const Shader& shader) {
    return has_input(
        shader, [](const Input& input) { return input.kind == InputKind::world_color; });
}

bool reads_minimap(const Shader& shader) {
    return reads_texture(shader, minimap_texture);
}

bool reads_keyboard(const Shader& shader) {
    return reads_texture(shader, keyboard_texture);
}

} // namespace afterglow::render
