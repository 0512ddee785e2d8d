// Comparisons, and the jumps and masks that come of them.
#include "native/instructions.hpp"

namespace afterglow::vm::native {

using ir::Condition;
using x86::CondCode;

// Uses ecx or xmm0.
Flags emit_compare(FunctionCode& code, const Instruction& test) {
    const Value a = test.operands[0];
    const Value b = test.operands[1];
    if (code.function[a].type == Type::integer) {
        constexpr std::array codes = {CondCode::kL,  CondCode::kLE, CondCode::kE,
                                      CondCode::kNE, CondCode::kB,  CondCode::kBE};
        const CondCode condition = codes[static_cast<std::size_t>(test.condition)];
        const bool swaps = code.function[a].is_constant();
        const Operand right = code.operand(swaps ? a : b);
        const Operand left =
            right.isMem() ? Operand(code.in_general(a, x86::ecx)) : code.place(swaps ? b : a);
        code.out.emit(Inst::kIdCmp, left, right);
        return {swaps ? x86::reverseCond(condition) : condition};
    }
    // "Above" is the comparison that a NaN fails.
    if (test.condition == Condition::less || test.condition == Condition::less_equal) {
        code.out.emit(Inst::kIdVucomiss, code.in_vector(b, 0), code.place(a));
        return {test.condition == Condition::less ? CondCode::kA : CondCode::kAE};
    }
    code.out.emit(Inst::kIdVucomiss, code.in_vector(a, 0), code.place(b));
    return {test.condition == Condition::equal ? CondCode::kE : CondCode::kNE, true};
}

void emit_jump_if(FunctionCode& code, Flags flags, bool holds, const Label& target) {
    const CondCode condition = holds ? flags.condition : x86::negateCond(flags.condition);
    if (flags.minds_parity && condition == CondCode::kE) {
        const Label unordered = code.out.newLabel();
        code.out.short_().jp(unordered);
        code.out.je(target);
        code.out.bind(unordered);
        return;
    }
    code.out.j(condition, target);
    if (flags.minds_parity)
        code.out.jp(target);
}

// Uses the first vector register.
void emit_number_mask(FunctionCode& code, const x86::Vec& result, const Instruction& test) {
    using Test = x86::VCmpImm;
    constexpr std::array tests = {Test::kLT_OQ, Test::kLE_OQ, Test::kEQ_OQ, Test::kNEQ_UQ};
    constexpr std::array swapped_tests = {Test::kGT_OQ, Test::kGE_OQ, Test::kEQ_OQ, Test::kNEQ_UQ};
    const bool swaps = !code.place(test.operands[0]).isReg();
    code.out.emit(
        result.isYmm() ? Inst::kIdVcmpps : Inst::kIdVcmpss, result,
        code.in_vector(test.operands[swaps ? 1 : 0], 0), code.place(test.operands[swaps ? 0 : 1]),
        asmjit::Imm((swaps ? swapped_tests : tests)[static_cast<std::size_t>(test.condition)]));
}

} // namespace afterglow::vm::native
