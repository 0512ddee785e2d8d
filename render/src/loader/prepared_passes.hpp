// The engine's own copy of a program, from which it is compiled again after a lost device.
#pragma once

#include "afterglow/render/frame_plan.hpp"

namespace afterglow::render {

struct PreparedPasses {
    ProgramPlan plan;
    std::vector<std::vector<std::uint32_t>> code;
    std::vector<Pass> passes; ///< These refer to `plan` and `code`.

    explicit PreparedPasses(List<Pass> source)
        : plan(source), code(source.size), passes(source.begin(), source.end()) {
        for (std::size_t index = 0; index < passes.size(); ++index) {
            code[index].assign(source[index].spirv.begin(), source[index].spirv.end());
            passes[index].spirv = code[index];
            passes[index].inputs = plan.passes[index].inputs;
        }
    }
    PreparedPasses(const PreparedPasses&) = delete;
    PreparedPasses& operator=(const PreparedPasses&) = delete;
};

} // namespace afterglow::render
