// Joins one rewritten pass with the engine's definitions that it uses.
#pragma once

#include "glsl/vocabulary.hpp"
#include "passes/pass_sources.hpp"

namespace afterglow::render {

struct LinkedPass {
    glsl::Tokens tokens;
    /// What the user may have meant by a name that is not declared.
    std::vector<std::string> known_names;
};

/// `outputs` says which images the pass writes, and its workgroup. It needs no code or inputs.
LinkedPass link_pass(const PassSource& pass, const Pass& outputs, Form form,
                     Compilation& compilation);

/// The pixels that one workgroup covers in that form.
Size group_for(Form form);

/// The GLSL by which a pass in that form finds its pixel, reads its data and writes its outputs.
std::string device_glsl(const Pass& outputs, Form form, std::size_t uniform_vectors);

/// The functions and variables that `#include <afterglow.glsl>` brings.
const glsl::Names& library_names();

} // namespace afterglow::render
