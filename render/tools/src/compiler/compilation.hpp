// What the steps of one compile share.
#pragma once

#include "afterglow/render/shader_compiler.hpp"
#include "glsl/tokens.hpp"
#include "wiring/compiled_shader.hpp"

#include <algorithm>

namespace afterglow::render {

struct Compilation {
    const GameFiles& files;
    const ScriptNames& script;
    bool bakes_constants = false; ///< The script's constants become literals, and not uniforms.
    glsl::Sources sources;
    Diagnostics diagnostics;
    Needs needs;
    std::vector<std::string> image_files; ///< Those that the shader names itself.

    void error(const glsl::Token& token, std::string message, std::string hint = {}) {
        constexpr std::size_t most_errors = 20;
        if (diagnostics.error_count() < most_errors)
            diagnostics.error(sources.locate(token.place), std::move(message), std::move(hint));
    }
};

/// Where `item` is in `items`, to which it is added if it is new.
template <typename Item>
std::uint32_t find_or_add(std::vector<Item>& items, const Item& item) {
    const auto index = static_cast<std::uint32_t>(std::ranges::find(items, item) - items.begin());
    if (index == items.size())
        items.push_back(item);
    return index;
}

} // namespace afterglow::render
