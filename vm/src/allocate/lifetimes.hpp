// Where each value of a function is live, along its instructions laid out in order.
#pragma once

#include "ir/flow.hpp"

namespace afterglow::vm::allocate {

/// The n-th instruction reads at position 2n and writes at 2n + 1. `to` is not included.
struct Interval {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
};

/// Its intervals are in order, and do not overlap.
using Lifetime = std::vector<Interval>;

bool overlap(const Lifetime& a, const Lifetime& b);
/// Sorts the intervals, and joins those that meet.
void tidy(Lifetime& lifetime);

struct Lifetimes {
    std::vector<std::uint32_t> positions; ///< Where each instruction reads.
    std::vector<Lifetime> of;             ///< Empty for what has no result, and for constants.
};

Lifetimes find_lifetimes(const ir::Function& function);

/// How often each block is likely to run, for each time that the function does.
std::vector<float> estimate_frequencies(const ir::Function& function, const ir::Flow& flow);

} // namespace afterglow::vm::allocate
