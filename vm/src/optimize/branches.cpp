#include "ir/flow.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// More than this, computed for nothing, costs more than a branch that is sometimes mispredicted.
constexpr std::size_t max_flattened_work = 6;

bool is_cheap(const Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::divide:
    case Opcode::modulo:
    case Opcode::sqrt:
    case Opcode::maths:
    case Opcode::ask:
        return false;
    case Opcode::copy:
    case Opcode::jump:
        return true;
    default:
        return behaviour(instruction.opcode) == Behaviour::pure;
    }
}

/// One way from a branch: a cheap block, perhaps an empty one after it, and then a join.
struct Arm {
    BlockId block = none;
    BlockId last = none;
    BlockId join = none;
};

std::optional<Arm> find_arm(const Function& function, BlockId block, bool passes_empty_block) {
    const Block& arm = function.blocks[block];
    if (arm.rare || arm.code.size() > 2 * max_flattened_work ||
        !std::ranges::all_of(arm.code, [&](Value value) { return is_cheap(function[value]); }))
        return std::nullopt;
    const Block& next = function.blocks[arm.successors[0]];
    if (!passes_empty_block)
        return Arm{block, block, arm.successors[0]};
    if (next.code.size() != 1 || next.successors.size() != 1 || next.repeats)
        return std::nullopt;
    return Arm{block, arm.successors[0], next.successors[0]};
}

void take_code(Function& function, BlockId from, BlockId to) {
    for (const Value value : std::exchange(function.blocks[from].code, {})) {
        if (function[value].opcode == Opcode::phi)
            function.replace(value, function[value].operands[0]);
        function[value].block = to;
        function.blocks[to].code.push_back(value);
    }
}

/// Makes one block of `block` and its successor, if only that jump joins them within one loop.
bool absorb_successor(Function& function, const Flow& flow, BlockId block) {
    const std::vector<BlockId>& successors = function.blocks[block].successors;
    if (successors.size() != 1 || function.blocks[successors[0]].predecessors.size() != 1 ||
        flow.loop_of(block) != flow.loop_of(successors[0]))
        return false;
    const BlockId next = successors[0];
    function.blocks[block].code.pop_back();
    take_code(function, next, block);
    function.blocks[block].successors = std::exchange(function.blocks[next].successors, {});
    for (const BlockId successor : function.blocks[block].successors)
        std::ranges::replace(function.blocks[successor].predecessors, next, block);
    return true;
}

bool flatten(Function& function, BlockId head, const std::array<Arm, 2>& arms) {
    const BlockId join = arms[0].join;
    const auto input = [&](Value phi, const Arm& arm) {
        return function.resolve(function[phi].operands[function.predecessor_index(arm.last, join)]);
    };
    const std::span<const Value> phis = function.phis(join);
    std::size_t work =
        function.blocks[arms[0].block].code.size() + function.blocks[arms[1].block].code.size() - 2;
    for (const Value phi : phis)
        work += input(phi, arms[0]) != input(phi, arms[1]) ? 1 : 0;
    if (work > max_flattened_work)
        return false;

    const Instruction branch = function.terminator(head);
    for (const Arm& arm : arms) {
        function.blocks[head].code.pop_back();
        take_code(function, arm.block, head);
    }
    for (const Value phi : phis) {
        Value chosen = input(phi, arms[0]);
        if (const Value other = input(phi, arms[1]); other != chosen) {
            chosen = function.insert_last(
                head, {.opcode = Opcode::select,
                       .type = function[phi].type,
                       .condition = branch.condition,
                       .operands = {branch.operands[0], branch.operands[1], chosen, other}});
        }
        function[phi].operands.push_back(chosen);
    }
    function.link(head, join);
    for (const Arm& arm : arms) {
        function.unlink(head, arm.block);
        function.unlink(arm.block, function.blocks[arm.block].successors[0]);
        if (arm.last != arm.block && function.blocks[arm.last].predecessors.empty())
            function.unlink(arm.last, join);
    }
    return true;
}

bool try_to_flatten(Function& function, BlockId head) {
    constexpr std::size_t max_ways_in = 32;
    if (function.blocks[head].successors.size() != 2)
        return false;
    for (const auto& [first_passes, second_passes] :
         {std::pair{false, false}, {false, true}, {true, false}}) {
        const auto first = find_arm(function, function.blocks[head].successors[0], first_passes);
        const auto second = find_arm(function, function.blocks[head].successors[1], second_passes);
        if (first && second && first->join == second->join &&
            !function.blocks[first->join].repeats &&
            function.blocks[first->join].predecessors.size() <= max_ways_in)
            return flatten(function, head, {*first, *second});
    }
    return false;
}

} // namespace

void flatten_branches(const Module&, Function& function) {
    const Flow flow(function);
    for (const BlockId block : function.order) {
        while (absorb_successor(function, flow, block)) {
        }
    }
    for (BlockId head : function.order) {
        while (try_to_flatten(function, head)) {
            absorb_successor(function, flow, head);
            // What is now one block may be an arm of the branch around it.
            const Block& flat = function.blocks[head];
            if (flat.successors.size() == 1 && flat.predecessors.size() == 1)
                head = flat.predecessors[0];
        }
    }
    sweep(function);
}

} // namespace afterglow::vm::optimize
