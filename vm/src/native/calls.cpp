#include "bytecode/evaluate.hpp"
#include "native/emitter.hpp"
#include "native/wide_maths.hpp"

namespace afterglow::vm::native {

std::vector<Home> FunctionEmitter::parameter_homes(const std::vector<Type>& types) {
    std::vector<Home> homes;
    std::size_t generals = 0;
    std::size_t vectors = 0;
    for (const Type type : types) {
        if (type == Type::integer && generals < general_registers.size()) {
            homes.push_back({Home::Kind::general, general_registers[generals++]});
        } else if (type == Type::number && vectors < vector_registers.size()) {
            homes.push_back({Home::Kind::vector, vector_registers[vectors++]});
        } else {
            homes.push_back(
                {.index = runtime::arguments_cell + static_cast<std::uint32_t>(homes.size())});
        }
    }
    return homes;
}

void FunctionEmitter::receive_parameters() {
    const std::vector<Home> given = parameter_homes(function_.parameters);
    std::vector<allocate::Move> moves;
    for (const Value value : function_.blocks[function_.order.front()].code) {
        if (function_[value].opcode == Opcode::parameter) {
            moves.push_back(
                {placement_.home(value), given[function_[value].immediate], function_[value].type});
        }
    }
    move(allocate::in_sequence(std::move(moves), {.index = runtime::spare_cell}));
}

std::int32_t FunctionEmitter::guard_values(Value call, bool restoring) {
    const bool calls_script = function_[call].opcode == Opcode::call;
    std::int32_t bytes = 0;
    for (const Value value : placement_.endangered_by(call)) {
        const Home home = placement_.home(value);
        if (!calls_script && home.kind == Home::Kind::general &&
            home.index >= first_preserved_register)
            continue;
        const Type type = function_[value].type;
        const auto size =
            static_cast<std::int32_t>(sizeof(float) * (ir::is_wide(type) ? ir::lanes : 1));
        const Operand slot = x86::ptr(stack_top, bytes, size);
        move(restoring ? place(value) : slot, restoring ? slot : place(value), type);
        bytes += size;
    }
    emission_.runtime.workspace().need_stack(bytes / sizeof(float));
    return bytes;
}

void FunctionEmitter::call(Value value) {
    const Instruction& instruction = function_[value];
    const std::vector<Type>& types = emission_.module.functions[instruction.immediate].parameters;
    const std::vector<Home> expected = parameter_homes(types);
    std::vector<allocate::Move> moves;
    for (std::size_t index = 0; index < types.size(); ++index) {
        moves.push_back(
            {expected[index], placement_.home(instruction.operands[index]), types[index]});
    }

    const std::int32_t saved = guard_values(value, false);
    const auto shift_stack = [&](std::int32_t bytes) {
        if (bytes != 0)
            out_.lea(stack_top, x86::ptr(stack_top, bytes));
    };
    move(allocate::in_sequence(std::move(moves), {.index = runtime::spare_cell}));
    shift_stack(saved);
    out_.call(emission_.functions[instruction.immediate]);
    shift_stack(-saved);
    guard_values(value, true);
    out_.jc(exit_for(instruction));
    finish(value, instruction.type == Type::integer ? Operand(x86::eax) : Operand(x86::xmm0));
}

void FunctionEmitter::serve(Value value) {
    const Instruction& instruction = function_[value];
    std::uint32_t cell = runtime::arguments_cell;
    for (const Value argument : instruction.inputs()) {
        const Instruction& given = function_[argument];
        if (given.is_constant())
            out_.mov(workspace_cell(cell++), given.integer());
        else
            move(workspace_cell(cell++), place(argument), given.type);
    }
    guard_values(value, false);
    out_.mov(x86::ecx, instruction.immediate);
    out_.call(emission_.routines.serve);
    guard_values(value, true);
    out_.test(x86::al, x86::al);
    out_.jz(exit_for(instruction));
    if (instruction.type != Type::nothing)
        finish(value, workspace_cell(runtime::arguments_cell));
}

void FunctionEmitter::maths(Value value) {
    const Instruction& instruction = function_[value];
    const auto op = static_cast<bytecode::Op>(instruction.immediate);
    const bool is_wide = ir::is_wide(instruction.type);
    const Label done = out_.newLabel();
    if (is_wide && !function_[instruction.operands.back()].is_constant()) {
        out_.emit(Inst::kIdCmp, place(instruction.operands.back()), asmjit::Imm(0));
        out_.je(done);
    }
    guard_values(value, false);
    for (std::uint32_t index = 0; index < bytecode::operation(op).operands; ++index) {
        move(vector_register(index, instruction.type), place(instruction.operands[index]),
             instruction.type);
    }
    if (!is_wide && emission_.has_wide_code)
        out_.vzeroupper();
    out_.mov(x86::rax, is_wide ? wide_maths_function(op)
                               : reinterpret_cast<std::uintptr_t>(bytecode::maths_function(op)));
    out_.call(x86::rax);
    guard_values(value, true);
    finish(value, vector_register(0, instruction.type));
    out_.bind(done);
}

} // namespace afterglow::vm::native
