#include "ir/flow.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// More than this, computed for nothing, costs more than a branch that is sometimes mispredicted.
constexpr std::size_t max_flattened_work = 6;

bool is_cheap(const Instruction& instruction) {
    constexpr std::array costly = {Opcode::divide, Opcode::modulo, Opcode::sqrt, Opcode::maths,
                                   Opcode::ask};
    if (behaviour(instruction.opcode) == Behaviour::pure)
        return std::ranges::count(costly, instruction.opcode) == 0;
    return instruction.opcode == Opcode::copy || instruction.opcode == Opcode::jump;
}

/// Whether `block` only computes a few cheap values, and jumps on.
bool is_cheap_arm(const Function& function, BlockId block) {
    const Block& arm = function.blocks[block];
    return !arm.rare && arm.code.size() <= 2 * max_flattened_work &&
           std::ranges::all_of(arm.code, [&](Value value) { return is_cheap(function[value]); });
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
    function.move_successors(next, block);
    return true;
}

/// Replaces the branch that ends `head` by selects, if its two arms are cheap and meet at once.
bool try_to_flatten(Function& function, BlockId head) {
    constexpr std::size_t max_ways_in = 32;
    const std::vector<BlockId> arms = function.blocks[head].successors;
    if (arms.size() != 2 || !is_cheap_arm(function, arms[0]) || !is_cheap_arm(function, arms[1]))
        return false;
    const BlockId join = function.blocks[arms[0]].successors[0];
    if (function.blocks[arms[1]].successors[0] != join || function.blocks[join].repeats ||
        function.blocks[join].predecessors.size() > max_ways_in)
        return false;
    const auto input = [&](Value phi, BlockId arm) {
        return function.resolve(function[phi].operands[function.predecessor_index(arm, join)]);
    };
    const std::span<const Value> phis = function.phis(join);
    std::size_t work =
        function.blocks[arms[0]].code.size() + function.blocks[arms[1]].code.size() - 2;
    for (const Value phi : phis)
        work += input(phi, arms[0]) != input(phi, arms[1]) ? 1 : 0;
    if (work > max_flattened_work)
        return false;

    const Instruction branch = function.terminator(head);
    for (const BlockId arm : arms) {
        function.blocks[head].code.pop_back();
        take_code(function, arm, head);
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
    for (const BlockId arm : arms) {
        function.unlink(head, arm);
        function.unlink(arm, join);
    }
    return true;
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
