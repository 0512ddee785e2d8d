// Floats and wide integers, which are in the vector registers.
#include "native/instructions.hpp"

namespace afterglow::vm::native {
namespace {

void vector_binary(FunctionCode& code, Value value, asmjit::InstId scalar, asmjit::InstId wide,
                   asmjit::InstId integers = 0) {
    const Instruction& instruction = code.function[value];
    const bool swaps =
        ir::commutes(instruction.opcode) && !code.place(instruction.operands[0]).isReg();
    const asmjit::InstId id = ir::is_integer(instruction.type) ? integers
                              : ir::is_wide(instruction.type)  ? wide
                                                               : scalar;
    const x86::Vec result = code.vector_for(value);
    code.out.emit(id, result, code.in_vector(instruction.operands[swaps ? 1 : 0], 0),
                  code.place(instruction.operands[swaps ? 0 : 1]));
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
    const auto is_zero = [&](Value arm) {
        return code.function[arm].is_constant() && code.function[arm].immediate == 0;
    };
    const x86::Vec result = code.vector_for(value);
    if (is_zero(select.operands[3])) {
        code.out.vandps(result, x86::xmm0, code.in_vector(select.operands[2], 1));
    } else if (is_zero(select.operands[2])) {
        code.out.vandnps(result, x86::xmm0, code.in_vector(select.operands[3], 1));
    } else {
        const x86::Vec if_true = code.in_vector(select.operands[2], 1);
        code.out.vblendvps(result, code.in_vector(select.operands[3], 2), if_true, x86::xmm0);
    }
    code.finish(value, result);
}

} // namespace

void emit_vector(FunctionCode& code, Value value) {
    constexpr std::uint32_t sign_bit = 0x80000000;
    const Instruction& instruction = code.function[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Vec result = code.vector_for(value);
    switch (instruction.opcode) {
    case Opcode::add:
        return vector_binary(code, value, Inst::kIdVaddss, Inst::kIdVaddps, Inst::kIdVpaddd);
    case Opcode::subtract:
        return vector_binary(code, value, Inst::kIdVsubss, Inst::kIdVsubps, Inst::kIdVpsubd);
    case Opcode::multiply:
        return vector_binary(code, value, Inst::kIdVmulss, Inst::kIdVmulps, Inst::kIdVpmulld);
    case Opcode::divide:
        return vector_binary(code, value, Inst::kIdVdivss, Inst::kIdVdivps);
    case Opcode::min:
        return vector_binary(code, value, Inst::kIdVminss, Inst::kIdVminps, Inst::kIdVpminsd);
    case Opcode::max:
        return vector_binary(code, value, Inst::kIdVmaxss, Inst::kIdVmaxps, Inst::kIdVpmaxsd);
    case Opcode::min_unsigned:
        return vector_binary(code, value, 0, 0, Inst::kIdVpminud);
    case Opcode::bit_and:
        return vector_binary(code, value, 0, Inst::kIdVandps, Inst::kIdVpand);
    case Opcode::bit_or:
        return vector_binary(code, value, 0, Inst::kIdVorps, Inst::kIdVpor);
    case Opcode::bit_xor:
        return vector_binary(code, value, 0, Inst::kIdVxorps, Inst::kIdVpxor);
    case Opcode::and_not:
        return vector_binary(code, value, 0, Inst::kIdVandnps, Inst::kIdVpandn);
    case Opcode::shift_right:
    case Opcode::shift_right_unsigned:
    case Opcode::shift_left:
        code.out.emit(instruction.opcode == Opcode::shift_right            ? Inst::kIdVpsrad
                      : instruction.opcode == Opcode::shift_right_unsigned ? Inst::kIdVpsrld
                                                                           : Inst::kIdVpslld,
                      result, code.in_vector(operands[0], 0),
                      asmjit::Imm(code.function[operands[1]].immediate));
        break;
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
