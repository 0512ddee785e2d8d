#include "ir/function.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::ir {

Value Function::add(Instruction instruction) {
    values.push_back(std::move(instruction));
    return static_cast<Value>(values.size() - 1);
}

Value Function::append(BlockId block, Instruction instruction) {
    instruction.block = block;
    const Value value = add(std::move(instruction));
    blocks[block].code.push_back(value);
    return value;
}

Value Function::insert_last(BlockId block, Instruction instruction) {
    const Value value = append(block, std::move(instruction));
    std::vector<Value>& code = blocks[block].code;
    std::swap(code[code.size() - 2], code.back());
    return value;
}

Value Function::constant(Type type, std::uint32_t bits) {
    const auto [entry, is_new] =
        constants.try_emplace(std::uint64_t{static_cast<std::uint8_t>(type)} << 32 | bits);
    if (is_new)
        entry->second = add({.opcode = Opcode::constant, .type = type, .immediate = bits});
    return entry->second;
}

BlockId Function::add_block() {
    blocks.emplace_back();
    return static_cast<BlockId>(blocks.size() - 1);
}

std::uint32_t Function::add_local(Type type, std::string_view name) {
    locals.push_back({type, name});
    return static_cast<std::uint32_t>(locals.size() - 1);
}

void Function::link(BlockId from, BlockId to) {
    blocks[from].successors.push_back(to);
    blocks[to].predecessors.push_back(from);
}

void Function::end_with_jump(BlockId from, BlockId to) {
    append(from, {.opcode = Opcode::jump});
    link(from, to);
}

void Function::move_successors(BlockId from, BlockId to) {
    blocks[to].successors = std::exchange(blocks[from].successors, {});
    for (const BlockId successor : blocks[to].successors)
        std::ranges::replace(blocks[successor].predecessors, from, to);
}

void Function::unlink(BlockId from, BlockId to) {
    const auto index = static_cast<std::ptrdiff_t>(predecessor_index(from, to));
    for (const Value value : blocks[to].code)
        if (values[value].opcode == Opcode::phi)
            values[value].operands.erase(values[value].operands.begin() + index);
    blocks[to].predecessors.erase(blocks[to].predecessors.begin() + index);
    std::erase(blocks[from].successors, to);
}

std::size_t Function::predecessor_index(BlockId from, BlockId to) const {
    const std::vector<BlockId>& predecessors = blocks[to].predecessors;
    return static_cast<std::size_t>(std::ranges::find(predecessors, from) - predecessors.begin());
}

std::span<const Value> Function::phis(BlockId block) const {
    const std::vector<Value>& code = blocks[block].code;
    std::size_t count = 0;
    while (count < code.size() && values[code[count]].opcode == Opcode::phi)
        ++count;
    return {code.data(), count};
}

void Function::replace(Value value, Value replacement) {
    Instruction& instruction = values[value];
    instruction.opcode = Opcode::copy;
    instruction.witnesses = 0;
    instruction.operands.assign(1, replacement);
}

Value Function::resolve(Value value) const {
    while (values[value].opcode == Opcode::copy)
        value = values[value].operands[0];
    return value;
}

void Function::resolve_operands(Value value) {
    for (Value& operand : values[value].operands)
        operand = resolve(operand);
}

} // namespace afterglow::vm::ir
