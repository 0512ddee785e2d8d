// A pass together with the lists that Pass only points to.
#pragma once

#include "afterglow/render/frame.hpp"

#include <string>
#include <vector>

namespace afterglow::render {

/// Its fields are those of Pass.
struct OwnedPass {
    std::string glsl;
    std::vector<std::uint32_t> spirv;
    std::vector<Input> inputs;
    std::uint32_t target = no_target;
    Precision precision = Precision::half;
    bool shows = false;
    Size group;

    operator Pass() const { return {glsl, spirv, inputs, target, precision, shows, group}; }
};

} // namespace afterglow::render
