// The engine's own copy of a program, from which it is compiled again after a lost device.
#pragma once

#include "afterglow/render/frame_plan.hpp"
#include "wiring/owned_pass.hpp"

namespace afterglow::render {

struct PreparedPasses {
    ProgramPlan plan;
    std::vector<OwnedPass> passes;

    explicit PreparedPasses(List<Pass> source) : plan(source) {
        for (const auto& [glsl, spirv, inputs, target, precision, shows, group] : source) {
            passes.push_back({{glsl.begin(), glsl.end()},
                              {spirv.begin(), spirv.end()},
                              {inputs.begin(), inputs.end()},
                              target,
                              precision,
                              shows,
                              group});
        }
    }
};

} // namespace afterglow::render
