#include "wiring/compiled_shader.hpp"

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
