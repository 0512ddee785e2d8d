// How each value of a wide loop differs between its lanes.
#include "widen/plan.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// The shape of a choice between two values, such as `min(x + 1, last)`.
Shape either(Shape a, Shape b) {
    return a == Shape::varying || b == Shape::varying ||
                   (a == Shape::uniform && b == Shape::uniform)
               ? Shape::varying
               : Shape::near_linear;
}

Shape phi_shape(const Plan& plan, Value phi) {
    if (const Value only = plan.past_phis(phi); only != phi)
        return plan.shape(only);
    Shape widest = Shape::uniform;
    for (const PhiInput input : plan.inputs_of(phi))
        widest = std::max(widest, plan.shape(input.value));
    return either(widest, widest);
}

Shape shape_of(const Plan& plan, Value value) {
    const ir::Instruction& instruction = plan.function[value];
    const auto shape = [&](std::size_t index) { return plan.shape(instruction.operands[index]); };
    if (instruction.opcode == Opcode::phi)
        return plan.flow.is_header(instruction.block) ? shape(0) : phi_shape(plan, value);
    if (instruction.opcode != Opcode::random &&
        std::ranges::all_of(instruction.inputs(),
                            [&](Value input) { return plan.shape(input) == Shape::uniform; }))
        return Shape::uniform;
    // Only whole numbers count as linear, and a sum of floats may have a fraction.
    const bool of_integers = instruction.type == Type::integer;
    switch (instruction.opcode) {
    case Opcode::add:
    case Opcode::subtract: {
        const bool swaps = instruction.opcode == Opcode::add && shape(0) == Shape::uniform;
        const Shape moving = shape(swaps ? 1 : 0);
        return shape(swaps ? 0 : 1) != Shape::uniform ? Shape::varying
               : of_integers                          ? moving
                                                      : either(moving, moving);
    }
    case Opcode::to_index:
    case Opcode::to_integer:
        return shape(0);
    case Opcode::to_number:
    case Opcode::floor:
        return either(shape(0), shape(0));
    case Opcode::modulo:
    case Opcode::bit_and:
        return shape(1) == Shape::uniform ? either(shape(0), shape(0)) : Shape::varying;
    case Opcode::min:
    case Opcode::max:
        // This one stops the counter at 2^24, which no wide run reaches.
        if (plan.function[plan.range.counter].operands[1] == value && shape(0) == Shape::linear)
            return Shape::linear;
        [[fallthrough]];
    case Opcode::min_unsigned:
        return either(shape(0), shape(1));
    case Opcode::select:
        return either(shape(2), shape(3));
    default:
        return Shape::varying;
    }
}

/// Whether `value` is an integer remainder of something linear, which few groups wrap round in.
bool seldom_wraps(const Plan& plan, Value value) {
    const ir::Instruction& remainder = plan.function[value];
    if (remainder.type != Type::integer || remainder.operands.size() != 2 ||
        plan.shape(remainder.operands[0]) != Shape::linear)
        return false;
    const ir::Instruction& b = plan.function[remainder.operands[1]];
    switch (remainder.opcode) {
    case Opcode::modulo:
        return b.integer() >= 2 * ir::lanes;
    case Opcode::bit_and:
        return b.is_constant() && b.integer() >= ir::lanes && std::has_single_bit(b.immediate + 1);
    case Opcode::min_unsigned:
        return plan.shape(remainder.operands[1]) == Shape::linear;
    default:
        return false;
    }
}

/// The phi of an inner loop is first taken to keep the shape that it enters with. This adds those
/// that do not to `varying`, and returns whether there were any.
bool revise_inner_phis(const Plan& plan, std::set<Value>& varying) {
    bool revised = false;
    for (const auto& [header, inner] : plan.inner_loops) {
        for (const Value phi : plan.function.phis(header))
            if (plan.shape(phi) != Shape::varying &&
                plan.shape(phi) != plan.shape(plan.function[phi].operands[1]))
                revised |= varying.insert(phi).second;
    }
    return revised;
}

} // namespace

void find_shapes(Plan& plan, const std::set<Value>& indexes) {
    std::set<Value> varying;
    do {
        plan.unwrapped.clear();
        for (const Value value : plan.values) {
            const ir::Instruction& instruction = plan.function[value];
            if (instruction.type == Type::nothing || plan.shape(value) == Shape::partial_sum ||
                (instruction.block == plan.loop.header && instruction.opcode == Opcode::phi))
                continue;
            Shape shape = varying.contains(value) ? Shape::varying : shape_of(plan, value);
            if (shape == Shape::near_linear && indexes.contains(value) &&
                seldom_wraps(plan, value)) {
                shape = Shape::linear;
                plan.unwrapped.insert(value);
            }
            plan.shapes[value] = shape;
        }
    } while (revise_inner_phis(plan, varying));
}

Plan without_wraps(const Plan& plan) {
    std::set<Value> indexes;
    std::vector<Value> waiting;
    for (const Value value : plan.values)
        if (ir::names_region(plan.function[value].opcode))
            waiting.push_back(plan.function[value].operands[0]);
    while (!waiting.empty()) {
        const Value value = waiting.back();
        waiting.pop_back();
        const ir::Instruction& part = plan.function[value];
        if (plan.shape(value) == Shape::near_linear && part.opcode != Opcode::phi &&
            indexes.insert(value).second)
            std::ranges::copy(part.inputs(), std::back_inserter(waiting));
    }
    // A group that stores down its columns must never bail out.
    if (indexes.empty() || !plan.columns.empty())
        return plan;
    Plan straight = plan;
    find_shapes(straight, indexes);
    // The phi of an inner loop may now begin linear without staying so, and thus become varying.
    const bool is_no_worse = std::ranges::all_of(straight.shapes, [&](const auto& entry) {
        return entry.second <= plan.shape(entry.first);
    });
    return is_no_worse ? straight : plan;
}

} // namespace afterglow::vm::widen
