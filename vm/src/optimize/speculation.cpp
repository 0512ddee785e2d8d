// A number from a parameter or a cell could be anything, but one that an index is counted from is
// nearly always whole. So its loop is compiled twice: once behind a test that it is, where range
// analysis then finds integers, and once as it was.
#include "optimize/optimize.hpp"
#include "optimize/versions.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

constexpr std::size_t max_copied_instructions = 600;
constexpr std::size_t max_guesses = 10;

/// The operands whose being whole makes `instruction` whole.
std::span<const Value> whole_parts(const Function& function, const Instruction& instruction) {
    const auto is_fraction = [&](Value operand) {
        return function[operand].is_constant() &&
               function[operand].number() != std::floor(function[operand].number());
    };
    constexpr std::array keeping = {
        Opcode::phi, Opcode::add, Opcode::subtract, Opcode::multiply, Opcode::modulo,
        Opcode::min, Opcode::max, Opcode::negate,   Opcode::abs,      Opcode::select};
    if (instruction.type != Type::number || std::ranges::count(keeping, instruction.opcode) == 0)
        return {};
    const auto parts = instruction.inputs().subspan(instruction.opcode == Opcode::select ? 2 : 0);
    return std::ranges::any_of(parts, is_fraction) ? std::span<const Value>() : parts;
}

/// The values that an index in a loop is computed from, and that nothing says are small and whole.
std::vector<bool> find_suspects(const Function& function, const Flow& flow) {
    std::vector<bool> unknown(function.values.size());
    std::vector<Value> waiting;
    // Twice, for what goes round a loop.
    for (const bool is_last_round : {false, true}) {
        for (const BlockId block : function.order) {
            for (const Value value : function.blocks[block].code) {
                const Opcode opcode = function[value].opcode;
                unknown[value] = opcode == Opcode::load || opcode == Opcode::parameter ||
                                 opcode == Opcode::call || opcode == Opcode::floor ||
                                 std::ranges::any_of(whole_parts(function, function[value]),
                                                     [&](Value part) { return unknown[part]; });
                if (is_last_round && opcode == Opcode::to_index && flow.loop_of(block) != none)
                    waiting.push_back(function[value].operands[0]);
            }
        }
    }
    std::vector<bool> suspects(function.values.size());
    while (!waiting.empty()) {
        const Value value = waiting.back();
        waiting.pop_back();
        if (unknown[value] && !suspects[value]) {
            suspects[value] = true;
            std::ranges::copy(whole_parts(function, function[value]), std::back_inserter(waiting));
        }
    }
    return suspects;
}

/// The suspects that `qualify` and that `loop` computes an index from. None if it is too long.
template <typename Qualifies>
std::vector<Value> guesses_in(const Function& function, const Loop& loop,
                              const std::vector<bool>& suspects, Qualifies qualifies) {
    std::vector<Value> guesses;
    std::size_t size = 0;
    for (const BlockId block : blocks_of(function, loop)) {
        size += function.blocks[block].code.size();
        if (size > max_copied_instructions)
            return {};
        for (const Value value : function.blocks[block].code) {
            for (const Value part : whole_parts(function, function[value]))
                if (suspects[value] && suspects[part] && guesses.size() < max_guesses &&
                    qualifies(function[part]) && std::ranges::count(guesses, part) == 0)
                    guesses.push_back(part);
        }
    }
    return guesses;
}

void guess_ahead_of_loops(Function& function) {
    const Flow flow(function);
    const std::vector<bool> suspects = find_suspects(function, flow);
    std::vector<Guarded> parts;
    for (const Loop& loop : flow.loops()) {
        if (!parts.empty() && flow.contains(parts.back().blocks, loop.header))
            continue;
        const auto is_outside = [&](const Instruction& source) {
            return !flow.contains(loop, source.block);
        };
        if (auto guesses = guesses_in(function, loop, suspects, is_outside); !guesses.empty())
            parts.push_back({loop, std::move(guesses)});
    }
    make_versions(function, flow, parts);
}

/// Moves the code of `block` from `index` on to a new block, which it then jumps to.
BlockId split_block(Function& function, BlockId block, std::size_t index) {
    const BlockId rest = function.add_block();
    std::vector<Value>& code = function.blocks[block].code;
    function.blocks[rest].code.assign(code.begin() + static_cast<std::ptrdiff_t>(index),
                                      code.end());
    code.resize(index);
    for (const Value value : function.blocks[rest].code)
        function[value].block = rest;
    function.move_successors(block, rest);
    function.end_with_jump(block, rest);
    return rest;
}

/// Such a loop cannot be wide in any case, so a second version of its body spoils nothing.
bool has_moving_limit(const Function& function, const Flow& flow, const Loop& loop) {
    const Instruction& test = function.terminator(loop.header);
    const auto is_inside = [&](Value side) { return flow.contains(loop, function[side].block); };
    const auto is_counter = [&](Value side) {
        return function[side].opcode == Opcode::phi && is_inside(side) &&
               function[function[side].operands.back()].opcode != Opcode::phi;
    };
    return std::ranges::all_of(test.operands, is_inside) ||
           std::ranges::none_of(test.operands, is_counter);
}

/// Guesses about a number that each turn loads, as in `let cell = queue[head]`. The rest of the
/// turn is then what has two versions. The blocks from `first_copy` on are fallbacks, and are left
/// alone.
void guess_within_turns(Function& function, BlockId first_copy) {
    const Flow flow(function);
    const std::vector<bool> suspects = find_suspects(function, flow);
    std::vector<Guarded> parts;
    std::unordered_map<BlockId, BlockId> rests;
    const Loop* taken = nullptr;
    for (const Loop& loop : flow.loops()) {
        if (loop.header >= first_copy || (taken != nullptr && flow.contains(*taken, loop.header)) ||
            !has_moving_limit(function, flow, loop))
            continue;
        const BlockId body = function.blocks[loop.header].successors[0];
        const auto is_loaded_first = [&](const Instruction& source) {
            return source.opcode == Opcode::load && source.block == body;
        };
        std::vector<Value> guesses = guesses_in(function, loop, suspects, is_loaded_first);
        if (guesses.empty() || body == loop.latch || !flow.contains(loop, body) ||
            flow.is_header(body))
            continue;
        const std::vector<Value>& code = function.blocks[body].code;
        const auto last_guess =
            std::find_first_of(code.rbegin(), code.rend(), guesses.begin(), guesses.end());
        rests[body] = split_block(function, body, code.rend() - last_guess);
        parts.push_back(
            {{.preheader = body, .header = rests[body], .latch = loop.latch}, std::move(guesses)});
        taken = &loop;
    }
    if (parts.empty())
        return;

    std::vector<BlockId> order;
    for (const BlockId block : function.order) {
        order.push_back(block);
        if (rests.contains(block))
            order.push_back(rests[block]);
    }
    function.order = std::move(order);
    const Flow split(function);
    for (auto& [blocks, guesses] : parts) {
        blocks.first = blocks.last = split.position(blocks.header);
        while (function.order[blocks.last + 1] != blocks.latch &&
               split.dominates(blocks.header, function.order[blocks.last + 1]))
            ++blocks.last;
    }
    make_versions(function, split, parts);
}

} // namespace

void speculate_on_indexes(const Module&, Function& function) {
    const auto first_copy = static_cast<BlockId>(function.blocks.size());
    guess_ahead_of_loops(function);
    guess_within_turns(function, first_copy);
}

} // namespace afterglow::vm::optimize
