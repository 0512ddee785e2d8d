// Scalar integers, which are in the general registers.
#include "native/instructions.hpp"

#include <algorithm>
#include <stdexcept>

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
        result = b == result && a != result ? general_register(0, instruction.type) : result;
        code.move(result, a, Type::integer);
        code.out.emit(id, result, b);
    }
    code.finish(value, result);
}

void integer_extreme(FunctionCode& code, Value value, asmjit::InstId conditional_move) {
    Operand a = code.place(code.function[value].operands[0]);
    Operand b = code.place(code.function[value].operands[1]);
    const x86::Gp result = code.general_for(value);
    if (b == result)
        std::swap(a, b);
    code.move(result, a, Type::integer);
    code.out.emit(Inst::kIdCmp, result, b);
    code.out.emit(conditional_move, result, b);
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

// Only a negative number needs rounding down first. A jump for those keeps the rounding out of the
// time that a load waits for its index.
void to_index(FunctionCode& code, const x86::Gp& result, const x86::Vec& number) {
    const Label negative = code.out.newLabel();
    const Label done = code.out.newLabel();
    code.out.emit(Inst::kIdVcvttss2si, result, number);
    code.out.emit(Inst::kIdVucomiss, number, code.all_lanes(0));
    code.out.jb(negative);
    code.out.bind(done);
    code.slow_paths.emplace_back([=, &code] {
        code.out.bind(negative);
        emit_round(code, x86::xmm0, number, Opcode::floor);
        code.out.vcvttss2si(result, x86::xmm0);
        code.out.jmp(done);
    });
}

void join_halves(FunctionCode& code, const x86::Gp& result, const Operand& high,
                 const Operand& low) {
    const auto bits = [](const Operand& half) { return half.as<asmjit::Imm>().uint32Lo(); };
    if (high.isImm() && low.isImm()) {
        code.out.mov(result, std::uint64_t{bits(high)} << 32 | bits(low));
        return;
    }
    code.move(x86::eax, high, Type::integer);
    code.move(x86::ecx, low, Type::integer);
    code.out.shl(x86::rax, 32);
    code.out.lea(result, x86::ptr(x86::rax, x86::rcx));
}

} // namespace

void emit_integer(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Gp result = code.general_for(value);
    const auto binary = std::ranges::find(binary_codes, instruction.opcode, &BinaryCodes::opcode);
    switch (instruction.opcode) {
    case Opcode::min:
    case Opcode::max:
    case Opcode::min_unsigned:
        return integer_extreme(code, value, binary->integer);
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
        to_index(code, result, code.in_vector(operands[0], 0));
        break;
    case Opcode::join_halves:
        join_halves(code, result, code.operand(operands[0]), code.operand(operands[1]));
        break;
    case Opcode::upper_half:
        code.move(result.r64(), code.place(operands[0]), Type::long_integer);
        code.out.shr(result.r64(), 32);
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
        if (binary == binary_codes.end())
            throw std::logic_error("the instruction has no native code");
        return integer_binary(code, value, binary->integer);
    }
    code.finish(value, result);
}

} // namespace afterglow::vm::native
