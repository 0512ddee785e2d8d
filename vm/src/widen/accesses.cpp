// Which cells the lanes of a group read and write, and whether they can get in one another's way.
#include "ir/fold.hpp"
#include "widen/plan.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// Of a value that is one of those with these shapes.
Shape either(Shape a, Shape b) {
    return a == Shape::varying || b == Shape::varying ||
                   (a == Shape::uniform && b == Shape::uniform)
               ? Shape::varying
               : Shape::near_linear;
}

Shape phi_shape(const ir::Function& function, const Plan& plan, Value phi) {
    std::optional<Value> first;
    bool alike = true;
    Shape widest = Shape::uniform;
    for_each_wide_input(function, plan, phi, [&](Value input, BlockId) {
        alike = alike && input == first.value_or(input);
        first = input;
        widest = std::max(widest, plan.shape(input));
    });
    return alike ? widest : either(widest, widest);
}

Shape shape_of(const ir::Function& function, const Plan& plan, Value value) {
    const ir::Instruction& instruction = function[value];
    const auto shape = [&](std::size_t index) { return plan.shape(instruction.operands[index]); };
    if (instruction.opcode == Opcode::phi) {
        return phi_shape(function, plan, value);
    }
    if (std::ranges::all_of(instruction.inputs(),
                            [&](Value input) { return plan.shape(input) == Shape::uniform; })) {
        return Shape::uniform;
    }
    // Only a counter, or what converts one, is a linear float, and so certain to be whole.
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
        if (function[plan.counter].operands[1] == value) {
            return shape(0);
        }
        [[fallthrough]];
    case Opcode::confine:
        return either(shape(0), shape(1));
    case Opcode::select:
        return either(shape(2), shape(3));
    default:
        return Shape::varying;
    }
}

enum class Clash : std::uint8_t { never, maybe, surely };

Clash clash_of(const ir::Function& function, const Plan& plan, Value store, Value other) {
    const Value index = function[store].operands[0];
    const Value other_index = function[other].operands[0];
    const bool is_load = function[other].opcode == Opcode::load;
    const bool is_fixed = plan.shape(index) == Shape::uniform;
    if (index == other_index) {
        const bool stored_alike =
            !is_load && plan.is_mirror(function, store) == plan.is_mirror(function, other);
        return !is_fixed || stored_alike ? Clash::never : Clash::surely;
    }
    const ir::Offset written = ir::split_offset(function, index);
    const ir::Offset used = ir::split_offset(function, other_index);
    if (written.base != used.base) {
        return Clash::maybe;
    }
    // A load may run ahead of the stores, as it then sees old values either way.
    const std::int64_t lead = (std::int64_t{used.offset} - written.offset) * plan.direction;
    const bool is_apart =
        is_fixed ? lead != 0 : std::abs(lead) >= ir::lanes || (is_load && lead > 0);
    return is_apart ? Clash::never : Clash::surely;
}

} // namespace

void find_shapes(const ir::Function& function, Plan& plan) {
    for (const BlockId block : plan.order) {
        for (const Value value : function.blocks[block].code) {
            const bool is_carried =
                block == plan.loop.header && function[value].opcode == Opcode::phi;
            if (function[value].type != Type::nothing && !is_carried &&
                !plan.shapes.contains(value)) {
                const Shape shape = shape_of(function, plan, value);
                plan.shapes[value] = shape;
            }
        }
    }
}

std::optional<Obstacle> find_hazards(const ir::Function& function, Plan& plan) {
    constexpr std::size_t max_hazards = 24;
    std::unordered_map<std::uint32_t, std::vector<Value>> accesses;
    std::vector<Value> stores;
    for (const BlockId block : plan.order) {
        for (const Value value : function.blocks[block].code) {
            const Opcode opcode = function[value].opcode;
            if (opcode == Opcode::load || opcode == Opcode::store) {
                accesses[function[value].immediate].push_back(value);
            }
            if (opcode == Opcode::store) {
                stores.push_back(value);
            }
        }
    }

    plan.hazards.clear();
    for (const Value store : stores) {
        const Shape shape = plan.shape(function[store].operands[0]);
        if (shape == Shape::varying) {
            return Obstacle{Obstacle::Kind::scatter, store};
        }
        if (shape == Shape::uniform && plan.direction < 0 && !plan.is_mirror(function, store)) {
            return Obstacle{Obstacle::Kind::dependent, store};
        }
    }
    for (const Value store : stores) {
        for (const Value other : accesses[function[store].immediate]) {
            const auto same_cells = [&](Value a, Value b) {
                return function[a].operands[0] == function[b].operands[0];
            };
            const auto covers = [&](const std::pair<Value, Value>& hazard) {
                return (same_cells(hazard.first, store) && same_cells(hazard.second, other) &&
                        function[hazard.first].immediate == function[store].immediate &&
                        plan.shape(function[other].operands[0]) <= Shape::linear);
            };
            const Clash clash = clash_of(function, plan, store, other);
            if (clash == Clash::maybe && std::ranges::none_of(plan.hazards, covers)) {
                plan.hazards.emplace_back(store, other);
            }
            if (clash == Clash::surely || plan.hazards.size() > max_hazards) {
                return Obstacle{Obstacle::Kind::dependent, store};
            }
        }
    }
    return std::nullopt;
}

} // namespace afterglow::vm::widen
