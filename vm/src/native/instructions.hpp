// Writes the machine code for each kind of instruction.
#pragma once

#include "native/function_code.hpp"

namespace afterglow::vm::native {

void emit_function(const ModuleEmission& emission, const ir::Function& function);

/// What the flags say when a condition holds. Equal numbers also need the parity clear.
struct Flags {
    x86::CondCode condition;
    bool minds_parity = false;
};

// These three take a branch, a check, a select or a compare, and test its condition.
Flags emit_compare(FunctionCode& code, const Instruction& test);
void emit_jump_if(FunctionCode& code, Flags flags, bool holds, const Label& target);
void emit_number_mask(FunctionCode& code, const x86::Vec& result, const Instruction& test);

void receive_parameters(FunctionCode& code);
void emit_call(FunctionCode& code, Value value);
void emit_request(FunctionCode& code, Value value);
void emit_maths(FunctionCode& code, Value value);

/// The x86 instruction for each type of an operation on two values, or 0 where there is none.
struct BinaryCodes {
    Opcode opcode;
    asmjit::InstId integer, wide_integer, number, wide_number;
};

inline constexpr auto binary_codes = std::to_array<BinaryCodes>({
    {Opcode::add, Inst::kIdAdd, Inst::kIdVpaddd, Inst::kIdVaddss, Inst::kIdVaddps},
    {Opcode::subtract, Inst::kIdSub, Inst::kIdVpsubd, Inst::kIdVsubss, Inst::kIdVsubps},
    {Opcode::multiply, Inst::kIdImul, Inst::kIdVpmulld, Inst::kIdVmulss, Inst::kIdVmulps},
    {Opcode::divide, 0, 0, Inst::kIdVdivss, Inst::kIdVdivps},
    {Opcode::min, Inst::kIdCmovg, Inst::kIdVpminsd, Inst::kIdVminss, Inst::kIdVminps},
    {Opcode::max, Inst::kIdCmovl, Inst::kIdVpmaxsd, Inst::kIdVmaxss, Inst::kIdVmaxps},
    {Opcode::min_unsigned, Inst::kIdCmova, Inst::kIdVpminud, 0, 0},
    {Opcode::bit_and, Inst::kIdAnd, Inst::kIdVpand, 0, 0},
    {Opcode::bit_or, Inst::kIdOr, Inst::kIdVpor, 0, 0},
    {Opcode::bit_xor, Inst::kIdXor, Inst::kIdVpxor, 0, 0},
    {Opcode::and_not, 0, Inst::kIdVpandn, 0, 0},
    {Opcode::shift_left, 0, Inst::kIdVpslld, 0, 0},
    {Opcode::shift_right, Inst::kIdSar, Inst::kIdVpsrad, 0, 0},
    {Opcode::shift_right_unsigned, Inst::kIdShr, Inst::kIdVpsrld, 0, 0},
});

/// Any other instruction whose result is a scalar integer.
void emit_integer(FunctionCode& code, Value value);
/// Any other instruction whose result is in a vector register.
void emit_vector(FunctionCode& code, Value value);
/// Those of them that have no scalar form.
void emit_lanes(FunctionCode& code, Value value);
void emit_scatter(FunctionCode& code, const Instruction& instruction);
/// `opcode` is floor, ceil or trunc.
void emit_round(FunctionCode& code, const x86::Vec& result, const x86::Vec& source, Opcode opcode);

} // namespace afterglow::vm::native
