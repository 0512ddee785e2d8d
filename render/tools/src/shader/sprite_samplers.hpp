// `texture` reads an image as its file has it, and `sprite` reads a copy that is made for filtering
// (see premultiplied.hpp). GLSL cannot hold a sampler in a variable or a structure, so an image
// that is on its way to `sprite` travels as three arguments:
//
//     sprite(art, p, r)      becomes    sprite(art, ag_premultiplied_art, true, p, r)
//
// The flag says whether the second is such a copy; an image that is not smooth needs none. Where a
// function reads only the copy, the copy fills both places, so the image itself is not uploaded.
#pragma once

#include "glsl/vocabulary.hpp"
#include "shader/pass_sources.hpp"

namespace afterglow::render {

inline constexpr std::string_view premultiplied_prefix = "ag_premultiplied_";

/// The names of the samplers of a pass that have such a copy.
glsl::Names smooth_images(const PassSource& pass, const ScriptNames& script);

/// `samplers` are those that the shader declared itself.
glsl::Tokens pass_sprite_samplers(const PassSource& pass, const glsl::Names& samplers,
                                  Compilation& compilation);

} // namespace afterglow::render
