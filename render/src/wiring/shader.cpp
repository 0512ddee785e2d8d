#include "wiring/baked_shader.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <algorithm>

namespace afterglow::render {
namespace {

bool has_input(const Shader& shader, InputKind kind, std::uint32_t index = 0) {
    const auto matches = [&](const Input& input) {
        return input.kind == kind && input.index == index;
    };
    return shader && std::ranges::any_of(shader->passes, [&](const OwnedPass& pass) {
               return std::ranges::any_of(pass.inputs, matches);
           });
}

} // namespace

Shader unpack_shader(std::string_view baked, const Device& device) {
    auto [needs, forms] = from_archive<BakedShader>(std::string(baked));
    for (auto& [form, passes] : forms)
        if (form == form_for(device, needs))
            return std::make_shared<CompiledShader>(
                CompiledShader{std::move(passes), std::move(needs)});
    throw Error("the game's shader was not baked for this renderer");
}

std::vector<Pass> passes_of(const Shader& shader) {
    return {shader->passes.begin(), shader->passes.end()};
}

bool reads_world(const Shader& shader) {
    return has_input(shader, InputKind::world_color);
}

bool reads_minimap(const Shader& shader) {
    return has_input(shader, InputKind::texture, minimap_texture);
}

bool reads_keyboard(const Shader& shader) {
    return has_input(shader, InputKind::texture, keyboard_texture);
}

} // namespace afterglow::render
