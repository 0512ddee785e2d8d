#include "native/emitter.hpp"

#include <cassert>

namespace afterglow::vm::native {

void FunctionEmitter::integer_arithmetic(Value value) {
    const Instruction& instruction = function_[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Gp result = general_for(value);
    switch (instruction.opcode) {
    case Opcode::add:
        return integer_binary(value, Inst::kIdAdd);
    case Opcode::subtract:
        return integer_binary(value, Inst::kIdSub);
    case Opcode::multiply:
        return integer_binary(value, Inst::kIdImul);
    case Opcode::bit_and:
        return integer_binary(value, Inst::kIdAnd);
    case Opcode::bit_or:
        return integer_binary(value, Inst::kIdOr);
    case Opcode::bit_xor:
        return integer_binary(value, Inst::kIdXor);
    case Opcode::shift_right:
        return integer_binary(value, Inst::kIdSar);
    case Opcode::min:
        return integer_extreme(value, x86::CondCode::kG);
    case Opcode::max:
        return integer_extreme(value, x86::CondCode::kL);
    case Opcode::confine:
        return integer_extreme(value, x86::CondCode::kA);
    case Opcode::divide:
    case Opcode::modulo:
        return integer_division(value);
    case Opcode::select:
        return select_integer(value);
    case Opcode::convert_bits:
        return convert_bits(value);
    case Opcode::to_index:
        round(x86::xmm0, in_vector(operands[0], 0), Opcode::floor);
        out_.vcvttss2si(result, x86::xmm0);
        break;
    case Opcode::to_integer:
        out_.emit(Inst::kIdVcvttss2si, result, place(operands[0]));
        break;
    case Opcode::lane: {
        x86::Xmm half = in_vector(operands[0], 0).xmm();
        if (instruction.immediate >= ir::lanes / 2) {
            out_.vextracti128(x86::xmm0, half.ymm(), 1);
            half = x86::xmm0;
        }
        out_.vpextrd(result, half, instruction.immediate % (ir::lanes / 2));
        break;
    }
    case Opcode::lane_bits:
        out_.vmovmskps(result, in_vector(operands[0], 0));
        break;
    case Opcode::count_bits:
        out_.emit(Inst::kIdPopcnt, result, place(operands[0]));
        break;
    case Opcode::patience:
        out_.mov(result, patience_cell());
        break;
    case Opcode::budget:
        out_.mov(result, 1 << 30);
        out_.cmp(budget_left, result.r64());
        out_.cmovl(result, budget_left.r32());
        break;
    default:
        assert(false && "no such operation on integers");
    }
    finish(value, result);
}

void FunctionEmitter::integer_binary(Value value, asmjit::InstId id) {
    const Instruction& instruction = function_[value];
    Operand a = operand(instruction.operands[0]);
    Operand b = operand(instruction.operands[1]);
    x86::Gp result = general_for(value);
    if (b == result && ir::commutes(instruction.opcode))
        std::swap(a, b);
    if (id == Inst::kIdAdd && a.isReg() && a != result && !b.isMem()) {
        const x86::Gp base = a.as<x86::Gp>().r64();
        out_.lea(result, b.isImm() ? x86::ptr(base, b.as<asmjit::Imm>().valueAs<std::int32_t>())
                                   : x86::ptr(base, b.as<x86::Gp>().r64()));
    } else if (id == Inst::kIdImul && b.isImm() && !a.isImm()) {
        out_.emit(id, result, a, b);
    } else {
        result = b == result && a != result ? x86::Gp(x86::eax) : result;
        move(result, a, Type::integer);
        out_.emit(id, result, b);
    }
    finish(value, result);
}

void FunctionEmitter::integer_extreme(Value value, x86::CondCode replaces) {
    Operand a = place(function_[value].operands[0]);
    Operand b = place(function_[value].operands[1]);
    const x86::Gp result = general_for(value);
    if (b == result)
        std::swap(a, b);
    move(result, a, Type::integer);
    out_.emit(Inst::kIdCmp, result, b);
    out_.emit(Inst::cmovccFromCond(replaces), result, b);
    finish(value, result);
}

// Multiplies by the reciprocal, rounded up, which is exact for dividends of up to 26 bits.
void FunctionEmitter::integer_division(Value value) {
    constexpr int dividend_bits = 26;
    const Instruction& instruction = function_[value];
    const std::uint32_t divisor = function_[instruction.operands[1]].immediate;
    const int shift = dividend_bits + static_cast<int>(std::bit_width(divisor - 1));
    const x86::Gp dividend = in_general(instruction.operands[0], x86::ecx);
    out_.imul(x86::rax, dividend.r64(), ((std::uint64_t{1} << shift) + divisor - 1) / divisor);
    out_.shr(x86::rax, shift);
    if (instruction.opcode == Opcode::modulo) {
        out_.imul(x86::eax, x86::eax, -static_cast<std::int32_t>(divisor));
        out_.add(x86::eax, dividend);
    }
    finish(value, x86::eax);
}

// From 1 up to 2^31, it is the mantissa shifted by the exponent.
void FunctionEmitter::convert_bits(Value value) {
    constexpr int mantissa_bits = 23;
    constexpr int exponent_of_the_top_bit = 127 + 31;
    const Operand bits = place(function_[value].operands[0]);
    const Label slow = out_.newLabel();
    const Label done = out_.newLabel();
    move(x86::eax, bits, Type::integer);
    out_.cmp(x86::eax, std::bit_cast<std::uint32_t>(0x1p31F));
    out_.jae(slow);
    out_.mov(x86::ecx, ((exponent_of_the_top_bit + 1) << mantissa_bits) - 1);
    out_.sub(x86::ecx, x86::eax);
    out_.shr(x86::ecx, mantissa_bits);
    out_.shl(x86::eax, 31 - mantissa_bits);
    out_.or_(x86::eax, INT32_MIN);
    out_.shr(x86::eax, x86::cl);
    out_.emit(Inst::kIdCmp, bits, asmjit::Imm(std::bit_cast<std::uint32_t>(1.0F)));
    out_.cmovb(x86::eax, all_lanes(0));
    out_.bind(done);
    finish(value, x86::eax);
    slow_paths_.emplace_back([=, this] {
        out_.bind(slow);
        out_.vmovd(x86::xmm0, x86::eax);
        if (static_cast<Opcode>(function_[value].immediate) == Opcode::to_index)
            round(x86::xmm0, x86::xmm0, Opcode::floor);
        out_.vcvttss2si(x86::eax, x86::xmm0);
        out_.jmp(done);
    });
}

void FunctionEmitter::select_integer(Value value) {
    const Instruction& select = function_[value];
    x86::CondCode code = x86::CondCode::kNZ;
    if (function_[select.operands[0]].type == Type::number &&
        select.condition >= ir::Condition::equal) {
        number_mask(x86::xmm0, select);
        out_.vmovd(x86::eax, x86::xmm0);
        out_.test(x86::eax, x86::eax);
    } else {
        code = compare(select).code;
    }
    const x86::Gp result = general_for(value);
    const bool has_true = place(select.operands[2]) == result;
    move(result, operand(select.operands[has_true ? 2 : 3]), Type::integer);
    out_.emit(Inst::cmovccFromCond(has_true ? x86::negateCond(code) : code), result,
              place(select.operands[has_true ? 3 : 2]));
    finish(value, result);
}

} // namespace afterglow::vm::native
