// Rounding never changes the order of two numbers, so the bounds of a float are found by doing to
// the bounds what is done to the float.
#include "optimize/range.hpp"

#include "afterglow/core/tiny_numbers.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::optimize {
namespace {

using ir::Condition;
using ir::Opcode;

bool is_finite(const Range& range) {
    return range.low > -infinity && range.high < infinity;
}

bool spans_zero(const Range& range) {
    return range.low <= 0 && range.high >= 0;
}

double rounded_to_float(double number) {
    // g++ 12 drops two such conversions that stand side by side, when it makes a vector of them.
    const volatile float rounded = round_to_number(number);
    return rounded;
}

template <typename Operation>
Range over_corners(const Range& a, const Range& b, Operation operation) {
    const std::array corners = {operation(a.low, b.low), operation(a.low, b.high),
                                operation(a.high, b.low), operation(a.high, b.high)};
    if (std::ranges::any_of(corners, [](double corner) { return std::isnan(corner); }))
        return {.whole = a.whole && b.whole};
    const auto [low, high] = std::ranges::minmax(corners);
    return {low, high, a.whole && b.whole, a.may_be_nan || b.may_be_nan};
}

Range negated(const Range& a) {
    return {-a.high, -a.low, a.whole, a.may_be_nan};
}

Range sum_range(const Range& a, const Range& b) {
    Range sum = over_corners(a, b, std::plus());
    // Fractions can also leave a sliver, which is flushed to a zero of either sign.
    sum.may_be_negative_zero = !sum.whole || (a.may_be_negative_zero && b.may_be_negative_zero);
    return sum;
}

Range product_range(const Range& a, const Range& b) {
    Range product = over_corners(a, b, std::multiplies());
    product.may_be_nan |= (spans_zero(a) && !is_finite(b)) || (spans_zero(b) && !is_finite(a));
    product.may_be_negative_zero =
        a.low < 0 || b.low < 0 || a.may_be_negative_zero || b.may_be_negative_zero;
    return product;
}

Range quotient_range(const Range& a, const Range& b, bool of_integers) {
    if (spans_zero(b))
        return {};
    Range quotient = over_corners(a, b, std::divides());
    if (of_integers) {
        return a.low < 0 ? Range{}
                         : Range::integers(std::floor(quotient.low), std::floor(quotient.high));
    }
    quotient.whole = false;
    quotient.may_be_negative_zero = a.low < 0 || b.low < 0 || a.may_be_negative_zero;
    return quotient;
}

Range remainder_range(const Range& a, const Range& b) {
    if (b.low <= 0 || !is_finite(b))
        return {.whole = a.whole && b.whole};
    const bool whole = a.whole && b.whole;
    const double high = whole && b.high <= ir::max_whole ? b.high - 1 : b.high;
    return {0, high, whole, a.may_be_nan || b.may_be_nan || !is_finite(a), false};
}

/// The result is b if either is NaN.
Range minimum_range(const Range& a, const Range& b) {
    Range least = join(a, b);
    least.high = a.may_be_nan ? b.high : std::min(a.high, b.high);
    least.may_be_nan = b.may_be_nan;
    return least;
}

Range rounded_range(const Range& a, double low, double high) {
    return {low, high, true, a.may_be_nan, a.may_be_negative_zero || a.low < 0};
}

Range unrounded_range(const ir::Module& module, const ir::Instruction& instruction,
                      const std::array<Range, 4>& inputs) {
    const auto& [a, b, c, d] = inputs;
    switch (instruction.opcode) {
    case Opcode::constant: {
        const double value = instruction.value();
        return std::isnan(value)
                   ? Range{}
                   : Range{value, value, value == std::floor(value), false, std::signbit(value)};
    }
    case Opcode::add:
        return sum_range(a, b);
    case Opcode::subtract:
        return sum_range(a, negated(b));
    case Opcode::multiply:
        return product_range(a, b);
    case Opcode::divide:
        return quotient_range(a, b, ir::is_integer(instruction.type));
    case Opcode::modulo:
        return remainder_range(a, b);
    case Opcode::min:
        return minimum_range(a, b);
    case Opcode::max: {
        Range most = negated(minimum_range(negated(a), negated(b)));
        most.may_be_negative_zero = a.may_be_negative_zero || b.may_be_negative_zero;
        return most;
    }
    case Opcode::min_unsigned:
        return b.low < 0 ? Range{}
                         : Range::integers(0, a.low < 0 ? b.high : std::min(a.high, b.high));
    case Opcode::negate:
        return negated(a);
    case Opcode::abs:
        return {std::max({0.0, a.low, -a.high}), std::max(-a.low, a.high), a.whole, a.may_be_nan,
                false};
    case Opcode::floor:
    case Opcode::to_index:
        return {std::floor(a.low), std::floor(a.high), true, a.may_be_nan, a.may_be_negative_zero};
    case Opcode::ceil:
        return rounded_range(a, std::ceil(a.low), std::ceil(a.high));
    case Opcode::trunc:
    case Opcode::to_integer:
        return rounded_range(a, std::trunc(a.low), std::trunc(a.high));
    case Opcode::bit_and:
        return a.low < 0 && b.low < 0 ? Range{}
                                      : Range::integers(0, std::min(a.low < 0 ? infinity : a.high,
                                                                    b.low < 0 ? infinity : b.high));
    case Opcode::bit_or:
    case Opcode::bit_xor:
        return a.low < 0 || b.low < 0 ? Range{} : Range::integers(0, a.high + b.high);
    case Opcode::to_number:
        return a;
    case Opcode::select:
        return join(c, d);
    case Opcode::random:
        return {0, 0x1.fffffep-1, false, false, false};
    case Opcode::load: {
        const ir::Region& region = module.regions[instruction.immediate];
        return ir::is_integer(region.type) ? Range::integers(region.lowest, region.highest)
                                           : Range{};
    }
    default:
        return {};
    }
}

/// a < b, or with `or_equal` a <= b, unless one of them is NaN.
void assume_order(Range& a, Range& b, bool or_equal) {
    const auto at_most = [&](const Range& range, double bound) {
        if (!range.whole || std::abs(bound) > ir::max_whole)
            return bound;
        return or_equal ? std::floor(bound) : std::ceil(bound) - 1;
    };
    if (!b.may_be_nan)
        a.high = std::min(a.high, at_most(a, b.high));
    if (!a.may_be_nan)
        b.low = std::max(b.low, -at_most(b, -a.low));
}

void assume_different(Range& a, const Range& b) {
    if (a.whole && b.is_exact() && b.low == b.high && std::abs(b.low) < ir::max_whole) {
        a.low += a.low == b.low ? 1 : 0;
        a.high -= a.high == b.low ? 1 : 0;
    }
}

} // namespace

Range join(const Range& a, const Range& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.whole && b.whole,
            a.may_be_nan || b.may_be_nan, a.may_be_negative_zero || b.may_be_negative_zero};
}

Range result_range(const ir::Module& module, const ir::Instruction& instruction,
                   const std::array<Range, 4>& inputs) {
    Range range = unrounded_range(module, instruction, inputs);
    if (ir::is_integer(instruction.type)) {
        return range.within(INT32_MIN, INT32_MAX) ? Range::integers(range.low, range.high)
                                                  : Range::anything(instruction.type);
    }
    range.low = rounded_to_float(range.low);
    range.high = rounded_to_float(range.high);
    range.may_be_negative_zero &= spans_zero(range);
    return range;
}

bool assume(Condition condition, bool holds, Range& a, Range& b) {
    if (condition >= Condition::below) {
        if (b.low < 0 || (a.low < 0 && !holds))
            return true;
        a.low = std::max(a.low, 0.0);
        condition = condition == Condition::below ? Condition::less : Condition::less_equal;
    }
    if (condition == Condition::not_equal) {
        condition = Condition::equal;
        holds = !holds;
    }
    const Range first = a;
    if (holds)
        a.may_be_nan = b.may_be_nan = false;
    if (condition != Condition::equal) {
        assume_order(holds ? a : b, holds ? b : a, (condition == Condition::less_equal) == holds);
    } else if (holds) {
        a.whole = b.whole = a.whole || b.whole;
        assume_order(a, b, true);
        assume_order(b, a, true);
    } else {
        assume_different(a, b);
        assume_different(b, first);
    }
    return a.may_be_nan || b.may_be_nan || (a.low <= a.high && b.low <= b.high);
}

} // namespace afterglow::vm::optimize
