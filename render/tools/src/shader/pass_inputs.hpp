// What each of the engine's samplers reads.
#pragma once

#include "shader/pass_sources.hpp"

namespace afterglow::render {

/// `name` is the sampler's in the linked pass. A script's image is noted as needed.
Input input_named(std::string_view name, const PassSource& pass, Compilation& compilation);

} // namespace afterglow::render
