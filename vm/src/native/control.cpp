#include "afterglow/core/random.hpp"
#include "native/emitter.hpp"

#include <algorithm>

namespace afterglow::vm::native {

using ir::Condition;
using x86::CondCode;

FunctionEmitter::FunctionEmitter(const ModuleEmission& emission, const ir::Function& function)
    : emission_(emission), out_(emission.assembler), function_(function),
      placement_(emission.module, function,
                 {general_registers, preserved_registers, vector_registers},
                 emission.runtime.workspace()),
      uses_(function.values.size()), labels_(function.blocks.size()) {
    for (const BlockId id : function.order) {
        for (const Value value : function.blocks[id].code)
            for (const Value operand : function[value].operands)
                ++uses_[operand];
    }
}

void FunctionEmitter::run() {
    std::vector<BlockId> order = placement_.order();
    std::stable_partition(order.begin() + 1, order.end(),
                          [&](BlockId block) { return !function_.blocks[block].rare; });
    std::vector<bool> is_loop_top(function_.blocks.size());
    for (const BlockId block : order)
        labels_[block] = out_.newLabel();
    for (const BlockId block : placement_.order()) {
        if (const ir::Block& header = function_.blocks[block]; header.repeats) {
            is_loop_top[placement_.only_branches(block)
                            ? placement_.destination(header.successors[0])
                            : block] = true;
        }
    }

    out_.push(x86::rax);
    receive_parameters();
    for (std::size_t index = 0; index < order.size(); ++index) {
        next_block_ = index + 1 < order.size() ? order[index + 1] : ir::none;
        if (is_loop_top[order[index]])
            out_.align(asmjit::AlignMode::kCode, 16);
        out_.bind(labels_[order[index]]);
        block(order[index]);
    }
    for (const std::function<void()>& slow_path : slow_paths_)
        slow_path();
    for (const auto& [label, exit] : exits_) {
        out_.bind(label);
        out_.mov(x86::ecx, exit);
        out_.jmp(emission_.routines.unwind);
    }
}

void FunctionEmitter::block(BlockId id) {
    const std::vector<Value>& code = function_.blocks[id].code;
    for (std::size_t index = 0; index < code.size(); ++index) {
        if (const Instruction& load = function_[code[index]];
            load.opcode == Opcode::load && is_operand_of(code[index], code[index + 1])) {
            fused_cell_ = address(load.immediate, load.operands[0], load.type);
            fused_load_ = code[index++];
        }
        instruction(code[index]);
        fused_load_ = ir::none;
    }
}

bool FunctionEmitter::is_operand_of(Value load, Value user) const {
    constexpr std::array take_memory = {Opcode::add,    Opcode::subtract, Opcode::multiply,
                                        Opcode::divide, Opcode::min,      Opcode::max,
                                        Opcode::compare};
    return uses_[load] == 1 && function_[load].type != Type::integer &&
           std::ranges::count(take_memory, function_[user].opcode) > 0 &&
           std::ranges::count(function_[user].operands, load) > 0;
}

void FunctionEmitter::instruction(Value value) {
    const Instruction& instruction = function_[value];
    const std::vector<Value>& operands = instruction.operands;
    switch (instruction.opcode) {
    case Opcode::phi:
    case Opcode::parameter:
        return;
    case Opcode::hold:
        return finish(value, place(operands[0]));
    case Opcode::load:
        return finish(value, address(instruction.immediate, operands[0], instruction.type));
    case Opcode::store: {
        const Instruction& stored = function_[operands[1]];
        const x86::Mem cell = address(instruction.immediate, operands[0], stored.type);
        if (stored.is_constant() && !ir::is_wide(stored.type))
            return move(cell, asmjit::Imm(stored.integer()), Type::integer);
        return move(cell, place(operands[1]), stored.type);
    }
    case Opcode::load_row:
        out_.mov(x86::rax, x86::qword_ptr(workspace_base, offsetof(runtime::Exchange, rows)));
        return finish(value, x86::dword_ptr(x86::rax, in_general(operands[0], x86::ecx).r64(), 2));
    case Opcode::touch:
        return touch(instruction);
    case Opcode::scatter:
        return scatter(instruction);
    case Opcode::remember:
        return remember(instruction);
    case Opcode::undo:
        return undo(instruction);
    case Opcode::skip_draws:
        out_.mov(x86::rax, random_step);
        out_.imul(x86::rax, in_general(operands[0], x86::ecx).r64());
        out_.add(generator_cells(0, sizeof(std::uint64_t)), x86::rax);
        return;
    case Opcode::waste:
        out_.sub(patience_cell(), in_general(operands[0], x86::eax));
        return;
    case Opcode::check:
        return jump_if(compare(instruction), false, exit_for(instruction));
    case Opcode::spend:
        out_.sub(budget_left, instruction.immediate);
        out_.jl(exit_for(instruction));
        return;
    case Opcode::charge:
        out_.sub(budget_left, in_general(operands[0], x86::eax).r64());
        return;
    case Opcode::call:
        return call(value);
    case Opcode::ask:
    case Opcode::serve:
        return serve(value);
    case Opcode::maths:
        return maths(value);
    case Opcode::last_active:
        return last_active(value);
    case Opcode::jump:
        return jump(instruction.block);
    case Opcode::branch:
        return branch(instruction);
    case Opcode::leave:
        move(function_.result == Type::integer ? Operand(x86::eax) : Operand(x86::xmm0),
             operand(operands[0]), function_.result);
        out_.pop(x86::rcx);
        out_.clc();
        out_.ret();
        return;
    default:
        return instruction.type == Type::integer ? integer_arithmetic(value)
                                                 : vector_arithmetic(value);
    }
}

void FunctionEmitter::touch(const Instruction& instruction) {
    const auto first = static_cast<std::int32_t>(
        emission_.module.regions[instruction.immediate].cell * sizeof(float));
    move(x86::eax, operand(instruction.operands[0]), Type::integer);
    out_.shr(x86::eax, touched_shift);
    const x86::Mem mark = x86::byte_ptr(state_base, x86::rax, 0, first);
    if (instruction.operands.size() == 1) {
        out_.mov(mark, 0xff);
        return;
    }
    // A store whose address depended on the test would hold up the loads of the next group.
    out_.emit(Inst::kIdCmp, place(instruction.operands[1]), asmjit::Imm(0));
    out_.setne(x86::cl);
    out_.neg(x86::cl);
    out_.or_(mark, x86::cl);
}

// Uses ecx or xmm0.
FunctionEmitter::Flags FunctionEmitter::compare(const Instruction& test) {
    const Value a = test.operands[0];
    const Value b = test.operands[1];
    if (function_[a].type == Type::integer) {
        constexpr std::array codes = {CondCode::kL,  CondCode::kLE, CondCode::kE,
                                      CondCode::kNE, CondCode::kB,  CondCode::kBE};
        const CondCode code = codes[static_cast<std::size_t>(test.condition)];
        const bool swaps = function_[a].is_constant();
        const Operand right = operand(swaps ? a : b);
        const Operand left =
            right.isMem() ? Operand(in_general(a, x86::ecx)) : place(swaps ? b : a);
        out_.emit(Inst::kIdCmp, left, right);
        return {swaps ? x86::reverseCond(code) : code};
    }
    // "Above" is the comparison that a NaN fails.
    if (test.condition == Condition::less || test.condition == Condition::less_equal) {
        out_.emit(Inst::kIdVucomiss, in_vector(b, 0), place(a));
        return {test.condition == Condition::less ? CondCode::kA : CondCode::kAE};
    }
    out_.emit(Inst::kIdVucomiss, in_vector(a, 0), place(b));
    return {test.condition == Condition::equal ? CondCode::kE : CondCode::kNE, true};
}

void FunctionEmitter::jump_if(Flags flags, bool holds, const Label& target) {
    const CondCode code = holds ? flags.code : x86::negateCond(flags.code);
    if (flags.minds_parity && code == CondCode::kE) {
        const Label unordered = out_.newLabel();
        out_.short_().jp(unordered);
        out_.je(target);
        out_.bind(unordered);
        return;
    }
    out_.j(code, target);
    if (flags.minds_parity)
        out_.jp(target);
}

void FunctionEmitter::branch(const Instruction& test) {
    const std::vector<BlockId>& successors = function_.blocks[test.block].successors;
    const BlockId if_true = placement_.destination(successors[0]);
    const BlockId if_false = placement_.destination(successors[1]);
    const bool jumps_if = if_true != next_block_;
    jump_if(compare(test), jumps_if, labels_[jumps_if ? if_true : if_false]);
    if (jumps_if && if_false != next_block_)
        out_.jmp(labels_[if_false]);
}

void FunctionEmitter::jump(BlockId from) {
    move(placement_.moves_after(from));
    const BlockId to = placement_.destination(function_.blocks[from].successors[0]);
    if (to == next_block_)
        return;
    if (placement_.only_branches(to))
        return branch(function_.terminator(to));
    out_.jmp(labels_[to]);
}

Label FunctionEmitter::exit_for(const Instruction& instruction) {
    std::vector<runtime::Witness> witnesses;
    for (const Value witness : instruction.witnessed()) {
        const Home home = placement_.home(witness);
        const std::uint32_t first = home.kind == Home::Kind::cell ? 0
                                    : home.kind == Home::Kind::general
                                        ? runtime::registers_cell
                                        : runtime::registers_cell + register_count;
        witnesses.push_back({first + home.index, ir::is_integer(function_[witness].type)});
    }
    exits_.emplace_back(out_.newLabel(), emission_.runtime.add_exit(instruction.site, witnesses));
    return exits_.back().first;
}

} // namespace afterglow::vm::native
