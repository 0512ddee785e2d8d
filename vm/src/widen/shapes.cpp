// How each value of a wide loop differs between its lanes.
#include "widen/plan.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::widen {
namespace {

/// Of a value that is one of those with these shapes.
Shape either(Shape a, Shape b) {
    return a == Shape::varying || b == Shape::varying ||
                   (a == Shape::uniform && b == Shape::uniform)
               ? Shape::varying
               : Shape::near_linear;
}

Shape phi_shape(const Plan& plan, Value phi) {
    std::optional<Value> first;
    bool alike = true;
    Shape widest = Shape::uniform;
    plan.for_each_input(phi, [&](Value input, BlockId) {
        alike = alike && input == first.value_or(input);
        first = input;
        widest = std::max(widest, plan.shape(input, plan.function[phi].block));
    });
    return alike ? widest : either(widest, widest);
}

Shape shape_of(const Plan& plan, Value value) {
    const ir::Instruction& instruction = plan.function[value];
    const auto shape = [&](std::size_t index) {
        return plan.shape(instruction.operands[index], instruction.block);
    };
    if (instruction.opcode == Opcode::phi)
        return plan.flow.is_header(instruction.block) ? shape(0) : phi_shape(plan, value);
    if (instruction.opcode != Opcode::random &&
        std::ranges::all_of(instruction.inputs(), [&](Value input) {
            return plan.shape(input, instruction.block) == Shape::uniform;
        }))
        return Shape::uniform;
    // A linear float is certain to be whole, so what may not be is only near to linear.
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
        if (plan.function[plan.counter].operands[1] == value && shape(0) == Shape::linear)
            return Shape::linear;
        [[fallthrough]];
    case Opcode::confine:
        return either(shape(0), shape(1));
    case Opcode::select:
        return either(shape(2), shape(3));
    default:
        return Shape::varying;
    }
}

/// The operands that a near-linear instruction takes its slope from.
std::span<const Value> sloping_inputs(const ir::Instruction& instruction) {
    return instruction.inputs().subspan(instruction.opcode == Opcode::select ? 2 : 0);
}

/// Whether GroupEmitter::assume_linear can test a near-linear value, which is then likely to pass.
bool can_assume_linear(const Plan& plan, Value value) {
    const ir::Instruction& instruction = plan.function[value];
    const std::span<const Value> inputs = sloping_inputs(instruction);
    const auto count = [&](Shape shape) {
        return std::ranges::count(
            inputs, shape, [&](Value input) { return plan.shape(input, instruction.block); });
    };
    const auto is_fraction = [&](Value input) {
        const ir::Instruction& constant = plan.function[input];
        return constant.is_constant() && std::fmod(constant.value(), 1) != 0;
    };
    if (count(Shape::near_linear) > 0 || std::ranges::any_of(inputs, is_fraction))
        return false;
    const ir::Instruction& last = plan.function[inputs.back()];
    switch (instruction.opcode) {
    case Opcode::phi:
        return false;
    case Opcode::modulo:
        return !last.is_constant() || last.value() >= 2 * ir::lanes;
    case Opcode::bit_and:
        return last.is_constant() && last.integer() >= ir::lanes &&
               std::has_single_bit(last.immediate + 1);
    case Opcode::min:
    case Opcode::max:
        return count(Shape::linear) == 1;
    case Opcode::confine:
        return count(Shape::linear) == 2;
    default:
        return true;
    }
}

/// Returns whether what was taken of the inner loops has turned out to be wrong.
bool revise_inner_loops(Plan& plan, std::set<Value>& varying) {
    bool revised = false;
    for (auto& [header, inner] : plan.inner_loops) {
        if (!inner.diverges && !branches_alike(plan, header))
            inner.diverges = revised = true;
        for (const Value phi : plan.function.phis(header))
            if (plan.shape(phi) != Shape::varying &&
                plan.shape(phi) != plan.shape(plan.function[phi].operands[1], header))
                revised |= varying.insert(phi).second;
    }
    return revised;
}

} // namespace

bool branches_alike(const Plan& plan, BlockId block) {
    return std::ranges::all_of(
        plan.function.terminator(block).operands,
        [&](Value side) { return plan.shape(side, block) == Shape::uniform; });
}

void find_shapes(Plan& plan, const std::set<Value>& indexes) {
    std::set<Value> varying;
    do {
        plan.assumed.clear();
        plan.for_each_value([&](Value value) {
            const ir::Instruction& instruction = plan.function[value];
            if (instruction.type == Type::nothing || plan.shape(value) == Shape::partial_sum ||
                (instruction.block == plan.loop.header && instruction.opcode == Opcode::phi))
                return;
            Shape shape = varying.contains(value) ? Shape::varying : shape_of(plan, value);
            if (shape == Shape::near_linear && indexes.contains(value) &&
                can_assume_linear(plan, value)) {
                shape = Shape::linear;
                plan.assumed.insert(value);
            }
            plan.shapes[value] = shape;
        });
    } while (revise_inner_loops(plan, varying));
}

Plan straightened(const Plan& plan) {
    std::set<Value> indexes;
    std::vector<Value> waiting;
    plan.for_each_value([&](Value value) {
        const ir::Instruction& access = plan.function[value];
        if (access.opcode == Opcode::load || access.opcode == Opcode::store)
            waiting.push_back(access.operands[0]);
    });
    while (!waiting.empty()) {
        const Value value = waiting.back();
        waiting.pop_back();
        if (plan.shape(value) == Shape::near_linear && plan.function[value].opcode != Opcode::phi &&
            indexes.insert(value).second)
            std::ranges::copy(sloping_inputs(plan.function[value]), std::back_inserter(waiting));
    }
    Plan straight = plan;
    if (!indexes.empty())
        find_shapes(straight, indexes);
    // What an inner loop hands round may now begin linear without staying so.
    const bool is_no_worse = std::ranges::all_of(straight.shapes, [&](const auto& entry) {
        return entry.second <= plan.shape(entry.first);
    });
    return is_no_worse ? straight : plan;
}

} // namespace afterglow::vm::widen
