#include "interpreter/steps.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace afterglow::vm::interpreter {

void choose_handlers(std::vector<Step>& steps) {
    struct Run {
        Action whole;
        std::vector<Action> parts;
    };
#define AFTERGLOW_RUN(name, ...) Run{Action::name, {__VA_ARGS__}},
    static const std::array runs = {AFTERGLOW_CONVERTING_RUNS(AFTERGLOW_RUN)
                                        AFTERGLOW_RUNS(AFTERGLOW_RUN)};
#undef AFTERGLOW_RUN
    for (std::span<Step> ahead = steps; !ahead.empty(); ahead = ahead.subspan(1)) {
        const auto run = std::ranges::find_if(runs, [&](const Run& candidate) {
            return std::ranges::mismatch(candidate.parts, ahead, {}, {}, &Step::action).in1 ==
                   candidate.parts.end();
        });
        ahead.front().handler += forms * static_cast<std::uint32_t>(
                                             run == runs.end() ? ahead.front().action : run->whole);
    }
}

} // namespace afterglow::vm::interpreter
