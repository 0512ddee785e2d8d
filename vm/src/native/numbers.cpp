// Floats and wide integers, which are in the vector registers.
#include "native/instructions.hpp"

#include <algorithm>

namespace afterglow::vm::native {
namespace {

void vector_binary(FunctionCode& code, Value value, const BinaryCodes& codes) {
    const Instruction& instruction = code.function[value];
    const bool swaps =
        ir::commutes(instruction.opcode) && !code.place(instruction.operands[0]).isReg();
    const asmjit::InstId id = ir::is_integer(instruction.type) ? codes.wide_integer
                              : ir::is_wide(instruction.type)  ? codes.wide_number
                                                               : codes.number;
    const x86::Vec result = code.vector_for(value);
    const Value b = instruction.operands[swaps ? 0 : 1];
    code.out.emit(id, result, code.in_vector(instruction.operands[swaps ? 1 : 0], 0),
                  ir::is_shift(instruction.opcode) ? asmjit::Imm(code.function[b].immediate)
                                                   : code.place(b));
    code.finish(value, result);
}

// The instruction overwrites one of the factors, so that is first moved to where the result may be.
void subtract_product(FunctionCode& code, Value value) {
    const std::vector<Value>& operands = code.function[value].operands;
    const Type type = code.function[value].type;
    const bool is_in_place = code.place(operands[1]) == code.vector_for(value);
    const x86::Vec result = is_in_place ? code.vector_for(value) : vector_register(0, type);
    code.move(result, code.place(operands[1]), type);
    code.out.emit(ir::is_wide(type) ? Inst::kIdVfnmadd213ps : Inst::kIdVfnmadd213ss, result,
                  code.in_vector(operands[2], 1), code.place(operands[0]));
    code.finish(value, result);
}

void select_number(FunctionCode& code, Value value) {
    const Instruction& select = code.function[value];
    if (code.function[select.operands[0]].type == Type::integer) {
        const Flags flags = emit_compare(code, select);
        code.out.mov(x86::eax, 0);
        code.out.set(flags.condition, x86::al);
        code.out.neg(x86::eax);
        code.out.vmovd(x86::xmm0, x86::eax);
    } else {
        emit_number_mask(code, x86::xmm0, select);
    }
    const x86::Vec result = code.vector_for(value);
    const x86::Vec if_true = code.in_vector(select.operands[2], 1);
    code.out.vblendvps(result, code.in_vector(select.operands[3], 2), if_true, x86::xmm0);
    code.finish(value, result);
}

} // namespace

void emit_vector(FunctionCode& code, Value value) {
    constexpr std::uint32_t sign_bit = 0x80000000;
    const Instruction& instruction = code.function[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Vec result = code.vector_for(value);
    const auto binary = std::ranges::find(binary_codes, instruction.opcode, &BinaryCodes::opcode);
    if (binary != binary_codes.end())
        return vector_binary(code, value, *binary);
    switch (instruction.opcode) {
    case Opcode::to_bits:
        return code.finish(value, code.place(operands[0]));
    case Opcode::subtract_product:
        return subtract_product(code, value);
    case Opcode::select:
        return select_number(code, value);
    case Opcode::negate:
        code.out.vxorps(result, code.in_vector(operands[0], 0), code.all_lanes(sign_bit));
        break;
    case Opcode::abs:
        code.out.vandps(result, code.in_vector(operands[0], 0), code.all_lanes(~sign_bit));
        break;
    case Opcode::sqrt:
        if (const x86::Vec source = code.in_vector(operands[0], 0); source.isYmm())
            code.out.vsqrtps(result, source);
        else
            code.out.emit(Inst::kIdVsqrtss, result, source, source);
        break;
    case Opcode::floor:
    case Opcode::ceil:
    case Opcode::trunc:
        emit_round(code, result, code.in_vector(operands[0], 0), instruction.opcode);
        break;
    case Opcode::to_number:
        if (ir::is_wide(instruction.type)) {
            code.out.emit(Inst::kIdVcvtdq2ps, result, code.place(operands[0]));
        } else {
            // Unlike vcvtsi2ss, this does not wait for the register's old value.
            code.out.emit(Inst::kIdVmovd, result, code.place(operands[0]));
            code.out.vcvtdq2ps(result, result);
        }
        break;
    case Opcode::to_index:
        emit_round(code, result, code.in_vector(operands[0], 0), Opcode::floor);
        code.out.vcvttps2dq(result, result);
        break;
    case Opcode::to_integer:
        code.out.emit(Inst::kIdVcvttps2dq, result, code.place(operands[0]));
        break;
    default:
        return emit_lanes(code, value);
    }
    code.finish(value, result);
}

void emit_round(FunctionCode& code, const x86::Vec& result, const x86::Vec& source, Opcode opcode) {
    using Mode = x86::RoundImm;
    const Mode mode = opcode == Opcode::floor  ? Mode::kDown
                      : opcode == Opcode::ceil ? Mode::kUp
                                               : Mode::kTrunc;
    code.out.vroundps(result, source, mode | Mode::kSuppress);
}

} // namespace afterglow::vm::native
