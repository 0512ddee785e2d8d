// What is known of a number, and how each instruction and each test changes that.
#pragma once

#include "ir/module.hpp"

#include <limits>

namespace afterglow::vm::optimize {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// By default, anything. The bounds and `whole` speak of it when it is not NaN.
struct Range {
    double low = -infinity;
    double high = infinity;
    bool whole = false; ///< An integer or an infinity.
    bool may_be_nan = true;
    bool may_be_negative_zero = true;

    static Range integers(double low, double high) { return {low, high, true, false, false}; }
    static Range anything(ir::Type type) {
        return ir::is_integer(type) ? integers(INT32_MIN, INT32_MAX) : Range{};
    }

    bool within(double lowest, double highest) const {
        return !may_be_nan && low >= lowest && high <= highest;
    }
    /// Whether it is the same as an integer and as a float, but for the sign of zero.
    bool is_exact() const { return whole && within(-ir::max_whole, ir::max_whole); }
    bool operator==(const Range&) const = default;
};

Range join(const Range& a, const Range& b);

/// The result of `instruction`, given its first four inputs.
Range result_range(const ir::Module& module, const ir::Instruction& instruction,
                   const std::array<Range, 4>& inputs);

/// Narrows a and b, given the outcome of `a CONDITION b`. Returns false if that cannot happen.
bool assume(ir::Condition condition, bool holds, Range& a, Range& b);

} // namespace afterglow::vm::optimize
