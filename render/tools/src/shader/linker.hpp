// Joins one rewritten pass with the engine's definitions that it uses.
#pragma once

#include "glsl/vocabulary.hpp"
#include "shader/pass_sources.hpp"

namespace afterglow::render {

struct LinkedPass {
    glsl::Tokens tokens;
    std::vector<Input> inputs;
    bool uses_quads = false;
    Size group;
    bool packed = false;
    bool in_place = false; ///< See Pass.
    /// What the user may have meant by a name that is not declared.
    std::vector<std::string> known_names;
};

/// `samplers` are those that the shader declared itself. With `keeps`, the pass writes its target.
LinkedPass link_pass(const PassSource& pass, const glsl::Names& samplers, bool keeps,
                     Compilation& compilation);

/// Whether the pass samples `target`, judging by the names that it mentions.
bool samples_target(const PassSource& pass, std::uint32_t target);

/// The functions and variables that `#include <afterglow.glsl>` brings.
const glsl::Names& library_names();

} // namespace afterglow::render
