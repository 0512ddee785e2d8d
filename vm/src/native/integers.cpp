// Scalar integers, which are in the general registers.
#include "native/instructions.hpp"

#include <cassert>

namespace afterglow::vm::native {
namespace {

void integer_binary(FunctionCode& code, Value value, asmjit::InstId id) {
    const Instruction& instruction = code.function[value];
    Operand a = code.operand(instruction.operands[0]);
    Operand b = code.operand(instruction.operands[1]);
    x86::Gp result = code.general_for(value);
    if (b == result && ir::commutes(instruction.opcode))
        std::swap(a, b);
    if (id == Inst::kIdAdd && a.isReg() && a != result && !b.isMem()) {
        const x86::Gp base = a.as<x86::Gp>().r64();
        code.out.lea(result, b.isImm() ? x86::ptr(base, b.as<asmjit::Imm>().valueAs<std::int32_t>())
                                       : x86::ptr(base, b.as<x86::Gp>().r64()));
    } else if (id == Inst::kIdImul && b.isImm() && !a.isImm()) {
        code.out.emit(id, result, a, b);
    } else {
        result = b == result && a != result ? x86::Gp(x86::eax) : result;
        code.move(result, a, Type::integer);
        code.out.emit(id, result, b);
    }
    code.finish(value, result);
}

void integer_extreme(FunctionCode& code, Value value, x86::CondCode replaces) {
    Operand a = code.place(code.function[value].operands[0]);
    Operand b = code.place(code.function[value].operands[1]);
    const x86::Gp result = code.general_for(value);
    if (b == result)
        std::swap(a, b);
    code.move(result, a, Type::integer);
    code.out.emit(Inst::kIdCmp, result, b);
    code.out.emit(Inst::cmovccFromCond(replaces), result, b);
    code.finish(value, result);
}

void select_integer(FunctionCode& code, Value value) {
    const Instruction& select = code.function[value];
    x86::CondCode condition = x86::CondCode::kNZ;
    if (code.function[select.operands[0]].type == Type::number &&
        select.condition >= ir::Condition::equal) {
        emit_number_mask(code, x86::xmm0, select);
        code.out.vmovd(x86::eax, x86::xmm0);
        code.out.test(x86::eax, x86::eax);
    } else {
        condition = emit_compare(code, select).condition;
    }
    const x86::Gp result = code.general_for(value);
    const bool has_true = code.place(select.operands[2]) == result;
    code.move(result, code.operand(select.operands[has_true ? 2 : 3]), Type::integer);
    code.out.emit(Inst::cmovccFromCond(has_true ? x86::negateCond(condition) : condition), result,
                  code.place(select.operands[has_true ? 3 : 2]));
    code.finish(value, result);
}

} // namespace

void emit_integer(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Gp result = code.general_for(value);
    switch (instruction.opcode) {
    case Opcode::add:
        return integer_binary(code, value, Inst::kIdAdd);
    case Opcode::subtract:
        return integer_binary(code, value, Inst::kIdSub);
    case Opcode::multiply:
        return integer_binary(code, value, Inst::kIdImul);
    case Opcode::bit_and:
        return integer_binary(code, value, Inst::kIdAnd);
    case Opcode::bit_or:
        return integer_binary(code, value, Inst::kIdOr);
    case Opcode::bit_xor:
        return integer_binary(code, value, Inst::kIdXor);
    case Opcode::shift_right:
        return integer_binary(code, value, Inst::kIdSar);
    case Opcode::shift_right_unsigned:
        return integer_binary(code, value, Inst::kIdShr);
    case Opcode::shift_left:
        return integer_binary(code, value, Inst::kIdShl);
    case Opcode::min:
        return integer_extreme(code, value, x86::CondCode::kG);
    case Opcode::max:
        return integer_extreme(code, value, x86::CondCode::kL);
    case Opcode::min_unsigned:
        return integer_extreme(code, value, x86::CondCode::kA);
    case Opcode::select:
        return select_integer(code, value);
    case Opcode::multiply_high:
        code.move(x86::eax, code.operand(operands[1]), Type::integer);
        code.out.imul(x86::rax, code.in_general(operands[0], x86::ecx).r64());
        code.out.shr(x86::rax, 32);
        return code.finish(value, x86::eax);
    case Opcode::to_bits:
        code.out.vmovd(result, code.in_vector(operands[0], 0).xmm());
        break;
    case Opcode::to_index:
        emit_round(code, x86::xmm0, code.in_vector(operands[0], 0), Opcode::floor);
        code.out.vcvttss2si(result, x86::xmm0);
        break;
    case Opcode::to_integer:
        code.out.emit(Inst::kIdVcvttss2si, result, code.place(operands[0]));
        break;
    case Opcode::extract: {
        x86::Xmm half = code.in_vector(operands[0], 0).xmm();
        if (instruction.immediate >= ir::lanes / 2) {
            code.out.vextracti128(x86::xmm0, half.ymm(), 1);
            half = x86::xmm0;
        }
        code.out.vpextrd(result, half, instruction.immediate % (ir::lanes / 2));
        break;
    }
    case Opcode::lane_bits:
        code.out.vmovmskps(result, code.in_vector(operands[0], 0));
        break;
    case Opcode::count_bits:
        code.out.emit(Inst::kIdPopcnt, result, code.place(operands[0]));
        break;
    case Opcode::budget:
        code.out.mov(result, 1 << 30);
        code.out.cmp(budget_left, result.r64());
        code.out.cmovl(result, budget_left.r32());
        break;
    default:
        assert(false && "no such operation on integers");
    }
    code.finish(value, result);
}

} // namespace afterglow::vm::native
