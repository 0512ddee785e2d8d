#include "interpreter/steps.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace afterglow::vm::interpreter {
namespace {

constexpr std::uint32_t handler_of(Action action, std::uint32_t form) {
    return forms * static_cast<std::uint32_t>(action) + form;
}

constexpr std::uint32_t pair_key(std::uint32_t first, std::uint32_t second) {
    return first << 16 | second;
}

std::unordered_map<std::uint32_t, std::uint32_t> number_pairs() {
#define AFTERGLOW_KEY(first, first_form, second, second_form)                                      \
    pair_key(handler_of(Action::first, first_form), handler_of(Action::second, second_form)),
    constexpr std::uint32_t keys[] = {AFTERGLOW_PAIRS(AFTERGLOW_KEY)};
#undef AFTERGLOW_KEY
    std::unordered_map<std::uint32_t, std::uint32_t> handlers;
    for (const std::uint32_t key : keys)
        handlers.emplace(key, handler_of(Action::first_pair, handlers.size()));
    return handlers;
}

} // namespace

void choose_handlers(std::vector<Step>& steps) {
    struct Run {
        Action whole;
        std::vector<Action> parts;
    };
#define AFTERGLOW_RUN(name, ...) Run{Action::name, {__VA_ARGS__}},
    static const std::array runs = {AFTERGLOW_CONVERTING_RUNS(AFTERGLOW_RUN)
                                        AFTERGLOW_RUNS(AFTERGLOW_RUN)};
#undef AFTERGLOW_RUN
    static const auto pairs = number_pairs();

    std::vector<std::size_t> next(steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const std::span<const Step> ahead = std::span(steps).subspan(index);
        const auto run = std::ranges::find_if(runs, [&](const Run& candidate) {
            return std::ranges::mismatch(candidate.parts, ahead, {}, {}, &Step::action).in1 ==
                   candidate.parts.end();
        });
        steps[index].handler =
            handler_of(run == runs.end() ? steps[index].action : run->whole, steps[index].handler);
        next[index] = index + (run == runs.end() ? 1 : run->parts.size());
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (next[index] < steps.size()) {
            const auto pair =
                pairs.find(pair_key(steps[index].handler, steps[next[index]].handler));
            steps[index].handler = pair == pairs.end() ? steps[index].handler : pair->second;
        }
    }
}

} // namespace afterglow::vm::interpreter
