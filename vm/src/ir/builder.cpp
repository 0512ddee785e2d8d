#include "ir/builder.hpp"

#include "bytecode/operations.hpp"
#include "ir/fold.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::ir {
namespace {

/// About the nanoseconds that the interpreter takes.
std::int32_t work_of(const Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::get_local:
    case Opcode::set_local:
    case Opcode::parameter:
    case Opcode::spend:
        return 0;
    case Opcode::divide:
    case Opcode::sqrt:
    case Opcode::random:
        return 3;
    case Opcode::modulo:
    case Opcode::call:
        return 8;
    case Opcode::maths:
        return instruction.immediate == static_cast<std::uint32_t>(bytecode::Op::pow) ? 80 : 20;
    case Opcode::ask:
    case Opcode::serve:
        return 16;
    default:
        return 1;
    }
}

} // namespace

Builder::Builder(Function& function, std::vector<BlockId>& order)
    : function_(function), order_(order) {}

void Builder::begin(BlockId block) {
    block_ = block;
    if (!std::exchange(function_.blocks[block].begun, true))
        order_.push_back(block);
}

void Builder::reopen(BlockId block) {
    function_.blocks[block].code.pop_back();
    function_.blocks[block].successors.clear();
    block_ = block;
}

void Builder::reconnect(BlockId block, std::size_t predecessor) {
    function_.append(block_, {.opcode = Opcode::jump});
    function_.blocks[block_].successors = {block};
    function_.blocks[block].predecessors[predecessor] = std::exchange(block_, none);
}

Value Builder::emit(Instruction instruction) {
    if (const Value known = fold(function_, instruction); known != none)
        return known;
    add_work(work_of(instruction));
    return function_.append(block_, std::move(instruction));
}

Value Builder::emit(Opcode opcode, Type type, std::vector<Value> operands,
                    std::uint32_t immediate) {
    return emit(
        {.opcode = opcode, .type = type, .immediate = immediate, .operands = std::move(operands)});
}

Value Builder::emit(Opcode opcode, Value a, Value b) {
    return emit(opcode, function_[a].type, {a, b});
}

Value Builder::by_constant(Opcode opcode, Value a, std::uint32_t bits) {
    return emit(opcode, a, function_.constant(function_[a].type, bits));
}

Value Builder::select(Condition condition, Value a, Value b, Value if_true, Value if_false) {
    return emit({.opcode = Opcode::select,
                 .type = function_[if_true].type,
                 .condition = condition,
                 .operands = {a, b, if_true, if_false}});
}

Value Builder::get(std::uint32_t local) {
    return emit(Opcode::get_local, function_.locals[local].type, {}, local);
}

void Builder::set(std::uint32_t local, Value value) {
    emit(Opcode::set_local, Type::nothing, {value}, local);
}

std::uint32_t Builder::add_local(Value initial) {
    const std::uint32_t local = function_.add_local(function_[initial].type);
    set(local, initial);
    return local;
}

Value Builder::phi(BlockId join, std::vector<Value> operands) {
    const Type type = function_[operands.front()].type;
    const Value value = function_.add({.opcode = Opcode::phi,
                                       .type = type,
                                       .immediate = none,
                                       .block = join,
                                       .operands = std::move(operands)});
    std::vector<Value>& code = function_.blocks[join].code;
    code.insert(code.begin(), value);
    return value;
}

void Builder::jump(Label& label) {
    if (reachable())
        label.push_back(std::exchange(block_, none));
}

void Builder::branch(Condition condition, Value a, Value b, Label& if_true, Label& if_false) {
    Instruction test{.opcode = Opcode::branch, .condition = condition, .operands = {a, b}};
    const FoldedCondition folded = fold_condition(function_, test);
    if (folded.known)
        return jump(*folded.known ? if_true : if_false);
    branch_at_run_time(test.condition, test.operands[0], test.operands[1],
                       folded.inverted ? if_false : if_true, folded.inverted ? if_true : if_false);
}

void Builder::branch_at_run_time(Condition condition, Value a, Value b, Label& if_true,
                                 Label& if_false) {
    emit({.opcode = Opcode::branch, .condition = condition, .operands = {a, b}});
    for (const bool outcome : {true, false}) {
        const BlockId edge = function_.add_block();
        function_.link(block_, edge);
        function_.blocks[edge].work = work();
        (outcome ? if_true : if_false).push_back(edge);
    }
    block_ = none;
}

void Builder::require(Condition condition, Value a, Value b, Label& otherwise) {
    Label onward;
    branch(condition, a, b, onward, otherwise);
    place(onward);
}

void Builder::require_at_run_time(Condition condition, Value a, Value b, Label& otherwise) {
    Label onward;
    branch_at_run_time(condition, a, b, onward, otherwise);
    place(onward);
}

void Builder::expect(Condition condition, Value a, Value b, Label& otherwise) {
    require_at_run_time(condition, a, b, otherwise);
    function_.blocks[otherwise.back()].rare = true;
}

void Builder::end_with_jump(BlockId from, BlockId to) {
    function_.end_with_jump(from, to);
    function_.blocks[to].work = std::max(function_.blocks[to].work, function_.blocks[from].work);
}

void Builder::place(Label& label) {
    jump(label);
    if (label.empty())
        return;
    // Finding an edge means searching its block's predecessors, so very many are joined in stages.
    constexpr std::ptrdiff_t max_ways_in = 64;
    if (std::ssize(label) > max_ways_in) {
        const Label ways = std::exchange(label, {});
        for (auto next = ways.begin(); next != ways.end();) {
            Label some(next, next + std::min(max_ways_in, ways.end() - next));
            next += std::ssize(some);
            place(some);
            jump(label);
        }
        return place(label);
    }
    for (const BlockId block : label)
        begin(block);
    if (label.size() > 1 || label.front() != order_.back()) {
        const BlockId join = function_.add_block();
        for (const BlockId block : label)
            end_with_jump(block, join);
        begin(join);
    }
    label.clear();
}

BlockId Builder::begin_loop() {
    const BlockId header = function_.add_block();
    function_.blocks[header].repeats = true;
    end_with_jump(block_, header);
    begin(header);
    return header;
}

void Builder::repeat(BlockId header) {
    end_with_jump(std::exchange(block_, none), header);
}

void Builder::leave(Value result) {
    emit(Opcode::leave, Type::nothing, {result});
    block_ = none;
}

} // namespace afterglow::vm::ir
