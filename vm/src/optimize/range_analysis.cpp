#include "optimize/range_analysis.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::optimize {
namespace {

using ir::Opcode;

constexpr int max_rounds = 10;
constexpr Range no_range{infinity, -infinity, true, false, false};

/// Widening, in the sense of abstract interpretation. If one turn of a loop moves a bound, more may
/// follow, so it goes straight to the next that matters: 0, the last whole float, or no bound.
Range widened_range(const Range& before, Range after, ir::Type type) {
    const Range widest = Range::anything(type);
    if (after.low < before.low)
        after.low = after.low >= 0 ? 0 : after.low >= -ir::max_whole ? -ir::max_whole : widest.low;
    if (after.high > before.high)
        after.high = after.high <= ir::max_whole ? ir::max_whole : widest.high;
    return after;
}

} // namespace

RangeAnalysis::RangeAnalysis(const ir::Module& module, const ir::Function& function,
                             const ir::Flow& flow)
    : module_(module), function_(function),
      flow_(flow), table_{std::vector<Range>(function.values.size())},
      incoming_(function.values.size(), no_range) {
    for (const auto& [key, constant] : function.constants)
        ranges_[constant] = result_range(module, function[constant], {});
    for (; std::exchange(changed_, false); ++round_)
        walk({});
}

void RangeAnalysis::walk(const std::function<void(ir::Value)>& visit) {
    flow_.walk(
        table_, [&](ir::BlockId block) { enter(block, visit); });
}

void RangeAnalysis::enter(ir::BlockId block, const std::function<void(ir::Value)>& visit) {
    const ir::Block& current = function_.blocks[block];
    if (current.predecessors.size() == 1) {
        const ir::Instruction& way_in = function_.terminator(current.predecessors[0]);
        if (way_in.opcode == Opcode::branch)
            learn(way_in, function_.blocks[way_in.block].successors[0] == block);
    }
    std::array<Range, 4> inputs;
    for (const ir::Value value : current.code) {
        const ir::Instruction& instruction = function_[value];
        const Opcode opcode = instruction.opcode;
        if (opcode == Opcode::phi && flow_.is_header(block)) {
            ranges_[value] = incoming_[value] =
                round_ < max_rounds ? incoming_[value] : Range::anything(instruction.type);
        } else if (opcode == Opcode::phi) {
            ranges_[value] = std::exchange(incoming_[value], no_range);
        } else if (instruction.type != ir::Type::nothing) {
            for (std::size_t index = 0;
                 index < std::min(inputs.size(), instruction.operands.size()); ++index)
                inputs[index] = ranges_[instruction.operands[index]];
            ranges_[value] = result_range(module_, instruction, inputs);
        }
        if (visit)
            visit(value);
        if (opcode == Opcode::check)
            learn(function_[value], true);
    }
    for (const ir::BlockId successor : current.successors)
        pass_on(block, successor);
}

void RangeAnalysis::learn(const ir::Instruction& test, bool holds) {
    Range a = ranges_[test.operands[0]];
    Range b = ranges_[test.operands[1]];
    if (!assume(test.condition, holds, a, b) || a.low > a.high || b.low > b.high)
        return;
    refine(test.operands[0], a);
    refine(test.operands[1], b);

    // An index that has passed its check also bounds the number that it came from.
    const ir::Instruction& index = function_[test.operands[0]];
    if (index.opcode == Opcode::to_index && a.within(0, ir::max_whole - 1)) {
        Range number = ranges_[index.operands[0]];
        number.low = std::max(number.low, a.low);
        number.high = std::min(number.high, number.whole ? a.high : a.high + 1);
        number.may_be_nan = false;
        if (number.low <= number.high)
            refine(index.operands[0], number);
    }
}

void RangeAnalysis::refine(ir::Value value, const Range& range) {
    if (!function_[value].is_constant())
        table_.set(value, range);
}

void RangeAnalysis::pass_on(ir::BlockId from, ir::BlockId to) {
    const std::span<const ir::Value> phis = function_.phis(to);
    const std::size_t index = phis.empty() ? 0 : function_.predecessor_index(from, to);
    const bool repeats = flow_.position(to) <= flow_.position(from);
    for (const ir::Value phi : phis) {
        const Range joined = join(incoming_[phi], ranges_[function_[phi].operands[index]]);
        changed_ |= repeats && joined != incoming_[phi];
        incoming_[phi] =
            repeats ? widened_range(incoming_[phi], joined, function_[phi].type) : joined;
    }
}

} // namespace afterglow::vm::optimize
