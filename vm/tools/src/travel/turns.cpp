#include "travel/turns.hpp"

#include <algorithm>

namespace afterglow::vm::travel {
namespace {

Expression width_of(const Expression& wrapping) {
    return wrapping.op == Op::modulo ? wrapping.operands[1] : emit::constant(1);
}

/// Whether `term` is made of constants and of what `width` is made of, and so is no step.
bool is_made_of(const Expression& term, const Expression& width) {
    if (bytecode::operation(term.op).kind == bytecode::OpKind::maths) {
        return std::ranges::all_of(
            term.operands, [&](const auto& part) { return is_made_of(part, width); });
    }
    return term.is_constant() ||
           any_node(width, [&](const Expression& node) { return emit::same(node, term); });
}

Expression turns_in(const Expression& sum, const Expression& width) {
    if (is_made_of(sum, width)) {
        // `width - 1` is a turn and a step back, but half a width is an offset.
        const Expression turns = sum / width;
        return maths(Op::sign, turns) * maths(Op::ceil, maths(Op::abs, turns) - 0.5F);
    }
    if (sum.op != Op::add && sum.op != Op::subtract)
        return emit::constant(0);
    return maths(sum.op, turns_in(sum.operands[0], width), turns_in(sum.operands[1], width));
}

bool is_arithmetic(Op op) {
    return op >= Op::add && op <= Op::negate;
}

bool is_rounding(Op op) {
    return (op >= Op::floor && op <= Op::trunc) || is_wrapping(op);
}

bool follows_from(const Expression& value, const Coordinates& wanted, const Positions& positions) {
    const auto follows = [&](const auto& part) { return follows_from(part, wanted, positions); };
    return positions.is_one_of(value, wanted) ||
           ((is_arithmetic(value.op) || is_rounding(value.op)) &&
            std::ranges::any_of(value.operands, follows));
}

bool has_rounded_position(const Expression& step, const Coordinates& wanted,
                          const Positions& positions, const Bounds& bounds) {
    if (is_rounding(step.op))
        return follows_from(bounds.written_out(step), wanted, positions);
    return is_arithmetic(step.op) &&
           std::ranges::any_of(step.operands, [&](const Expression& operand) {
               return has_rounded_position(operand, wanted, positions, bounds);
           });
}

} // namespace

bool is_wrapping(Op op) {
    return op == Op::modulo || op == Op::fract || op == Op::wrap;
}

Expression added_turns(const Expression& wrapping) {
    return wrapping.op == Op::wrap || emit::has_effects(width_of(wrapping))
               ? emit::constant(0)
               : turns_in(wrapping.operands[0], width_of(wrapping));
}

Expression stays_in_its_turn(const Expression& wrapping, const Expression& result,
                             const Expression& added) {
    const Expression& given = wrapping.operands[0];
    if (added.is_constant(0))
        return maths(Op::equal, result, given);
    return maths(Op::equal, maths(Op::round, (given - result) / width_of(wrapping)), added);
}

bool rounds_position(const Expression& step, const Coordinates& wanted, const Positions& positions,
                     const Bounds& bounds) {
    // `s.x += round((goal - s.x) / 4)` rounds a position too, but only to ease by whole units.
    const bool eases = is_rounding(step.op) && !is_wrapping(step.op) &&
                       (step.operands[0].op == Op::divide || step.operands[0].op == Op::multiply);
    return !eases && has_rounded_position(step, wanted, positions, bounds);
}

} // namespace afterglow::vm::travel
