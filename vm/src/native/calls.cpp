// Calls of script functions, of the runtime, and of maths functions.
#include "bytecode/evaluate.hpp"
#include "native/instructions.hpp"
#include "native/wide_maths.hpp"

namespace afterglow::vm::native {
namespace {

std::vector<Home> parameter_homes(const std::vector<Type>& types) {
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

/// Saves or restores the values that `call` may overwrite. Returns the bytes that they take.
std::int32_t save_or_restore(FunctionCode& code, Value call, bool restoring) {
    const bool calls_script = code.function[call].opcode == Opcode::call;
    std::int32_t bytes = 0;
    for (const Value value : code.placement.endangered_by(call)) {
        const Home home = code.placement.home(value);
        if (!calls_script && home.kind == Home::Kind::general &&
            home.index >= first_preserved_register)
            continue;
        const Type type = code.function[value].type;
        const auto size = static_cast<std::int32_t>(bytes_of(type));
        const Operand slot = x86::ptr(stack_top, bytes, size);
        code.move(restoring ? code.place(value) : slot, restoring ? slot : code.place(value), type);
        bytes += size;
    }
    code.emission.runtime.workspace().need_stack(bytes / sizeof(float));
    return bytes;
}

} // namespace

void receive_parameters(FunctionCode& code) {
    const std::vector<Home> given = parameter_homes(code.function.parameters);
    std::vector<allocate::Move> moves;
    for (const Value value : code.function.blocks[code.function.order.front()].code) {
        if (code.function[value].opcode == Opcode::parameter) {
            moves.push_back({code.placement.home(value), given[code.function[value].immediate],
                             code.function[value].type});
        }
    }
    code.move(allocate::in_sequence(std::move(moves), {.index = runtime::spare_cell}));
}

void emit_call(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    const std::vector<Type>& types =
        code.emission.module.functions[instruction.immediate].parameters;
    const std::vector<Home> expected = parameter_homes(types);
    std::vector<allocate::Move> moves;
    for (std::size_t index = 0; index < types.size(); ++index) {
        moves.push_back(
            {expected[index], code.placement.home(instruction.operands[index]), types[index]});
    }

    const std::int32_t saved = save_or_restore(code, value, false);
    const auto shift_stack = [&](std::int32_t bytes) {
        if (bytes != 0)
            code.out.lea(stack_top, x86::ptr(stack_top, bytes));
    };
    code.move(allocate::in_sequence(std::move(moves), {.index = runtime::spare_cell}));
    shift_stack(saved);
    code.out.call(code.emission.functions[instruction.immediate]);
    shift_stack(-saved);
    save_or_restore(code, value, true);
    code.out.jc(code.exit_for(instruction));
    code.finish(value, instruction.type == Type::integer ? Operand(x86::eax) : Operand(x86::xmm0));
}

void emit_request(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    std::uint32_t cell = runtime::arguments_cell;
    for (const Value argument : instruction.inputs()) {
        const Instruction& given = code.function[argument];
        if (given.is_constant())
            code.out.mov(workspace_cell(cell++), given.integer());
        else
            code.move(workspace_cell(cell++), code.place(argument), given.type);
    }
    save_or_restore(code, value, false);
    code.out.mov(x86::ecx, instruction.immediate);
    code.out.call(code.emission.routines.serve);
    save_or_restore(code, value, true);
    code.out.test(x86::al, x86::al);
    code.out.jz(code.exit_for(instruction));
    if (instruction.type != Type::nothing)
        code.finish(value, workspace_cell(runtime::arguments_cell));
}

void emit_maths(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    const auto op = static_cast<bytecode::Op>(instruction.immediate);
    const bool is_wide = ir::is_wide(instruction.type);
    const Label done = code.out.newLabel();
    if (is_wide && !code.function[instruction.operands.back()].is_constant()) {
        code.out.emit(Inst::kIdCmp, code.place(instruction.operands.back()), asmjit::Imm(0));
        code.out.je(done);
    }
    save_or_restore(code, value, false);
    for (std::uint32_t index = 0; index < bytecode::operation(op).operands; ++index) {
        code.move(vector_register(index, instruction.type), code.place(instruction.operands[index]),
                  instruction.type);
    }
    if (!is_wide)
        code.out.vzeroupper();
    code.out.mov(x86::rax, is_wide
                               ? wide_maths_function(op)
                               : reinterpret_cast<std::uintptr_t>(bytecode::maths_function(op)));
    code.out.call(x86::rax);
    save_or_restore(code, value, true);
    code.finish(value, vector_register(0, instruction.type));
    code.out.bind(done);
}

} // namespace afterglow::vm::native
