#include "widen/group.hpp"

namespace afterglow::vm::widen {

Value Group::first(Value value) const {
    const auto found = known.firsts.find(value);
    return found == known.firsts.end() ? value : found->second;
}

Value Group::lanes(Value value) {
    if (const auto found = known.lanes.find(value); found != known.lanes.end())
        return found->second;
    Value wide =
        plan.shape(value) == Shape::linear ? row_from(first(value)) : broadcast(first(value));
    if (function[wide].type != ir::widened(function[value].type))
        wide = builder.emit(Opcode::to_number, Type::wide_number, {wide});
    return known.lanes[value] = wide;
}

Value Group::broadcast(Value scalar) {
    return builder.emit(Opcode::broadcast, ir::widened(function[scalar].type), {scalar});
}

Value Group::row_from(Value from, std::int32_t stride) {
    const Value offsets = builder.by_constant(Opcode::multiply, lane_numbers, stride);
    return builder.emit(Opcode::add, broadcast(from), offsets);
}

LaneTest Group::test(const ir::Instruction& instruction) {
    const Value a = lanes(instruction.operands[0]);
    return masks.compare(instruction.condition, a, lanes(instruction.operands[1]));
}

void Group::follow_branch(BlockId from, BlockId to, ir::Label& otherwise) {
    const ir::Instruction branch = function.terminator(from);
    const bool holds = function.blocks[from].successors[0] == to;
    ir::Label onward;
    builder.branch_at_run_time(branch.condition, first(branch.operands[0]),
                               first(branch.operands[1]), holds ? onward : otherwise,
                               holds ? otherwise : onward);
    builder.place(onward);
    const BlockId other_way = function.blocks[from].successors[holds ? 1 : 0];
    function.blocks[otherwise.back()].rare = function.blocks[other_way].rare;
}

void Group::require(Condition condition, Value a, Value b) {
    builder.expect(condition, a, b, bail_out);
}

void Group::bail_out_if_any(Value lanes_that_fail) {
    require(Condition::equal, masks.bits(lanes_that_fail), builder.integer(0));
}

} // namespace afterglow::vm::widen
