#include "afterglow/core/random.hpp"
#include "native/emitter.hpp"

#include <cassert>

namespace afterglow::vm::native {

void FunctionEmitter::vector_arithmetic(Value value) {
    constexpr std::uint32_t sign_bit = 0x80000000;
    const Instruction& instruction = function_[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Vec result = vector_for(value);
    switch (instruction.opcode) {
    case Opcode::add:
        return vector_binary(value, Inst::kIdVaddss, Inst::kIdVaddps, Inst::kIdVpaddd);
    case Opcode::subtract:
        return vector_binary(value, Inst::kIdVsubss, Inst::kIdVsubps, Inst::kIdVpsubd);
    case Opcode::multiply:
        return vector_binary(value, Inst::kIdVmulss, Inst::kIdVmulps, Inst::kIdVpmulld);
    case Opcode::divide:
        return vector_binary(value, Inst::kIdVdivss, Inst::kIdVdivps);
    case Opcode::min:
        return vector_binary(value, Inst::kIdVminss, Inst::kIdVminps, Inst::kIdVpminsd);
    case Opcode::max:
        return vector_binary(value, Inst::kIdVmaxss, Inst::kIdVmaxps, Inst::kIdVpmaxsd);
    case Opcode::confine:
        return vector_binary(value, 0, 0, Inst::kIdVpminud);
    case Opcode::bit_and:
        return vector_binary(value, 0, Inst::kIdVandps, Inst::kIdVpand);
    case Opcode::bit_or:
        return vector_binary(value, 0, Inst::kIdVorps, Inst::kIdVpor);
    case Opcode::bit_xor:
        return vector_binary(value, 0, Inst::kIdVxorps, Inst::kIdVpxor);
    case Opcode::and_not:
        return vector_binary(value, 0, Inst::kIdVandnps, Inst::kIdVpandn);
    case Opcode::shift_right:
    case Opcode::shift_down:
    case Opcode::shift_up:
        out_.emit(instruction.opcode == Opcode::shift_right  ? Inst::kIdVpsrad
                  : instruction.opcode == Opcode::shift_down ? Inst::kIdVpsrld
                                                             : Inst::kIdVpslld,
                  result, in_vector(operands[0], 0), asmjit::Imm(function_[operands[1]].immediate));
        break;
    case Opcode::spread_lane:
        out_.emit(Inst::kIdVpermd, result, in_vector(operands[1], 0), place(operands[0]));
        break;
    case Opcode::pack:
        return pack(value);
    case Opcode::multiply_high:
        return multiply_high(value);
    case Opcode::lanes_before:
        return lanes_before(value);
    case Opcode::generator:
        out_.vbroadcastss(result, generator_cells(instruction.immediate, sizeof(float)));
        break;
    case Opcode::load_spread:
        out_.vbroadcastss(result, address(instruction.immediate, operands[0], Type::number));
        break;
    case Opcode::modulo:
        return modulo(value);
    case Opcode::select:
        return select_number(value);
    case Opcode::random:
        return random(value);
    case Opcode::compare:
        return wide_compare(value);
    case Opcode::gather:
        return gather(value);
    case Opcode::ordered_sum:
        return ordered_sum(value);
    case Opcode::negate:
        out_.vxorps(result, in_vector(operands[0], 0), all_lanes(sign_bit));
        break;
    case Opcode::abs:
        out_.vandps(result, in_vector(operands[0], 0), all_lanes(~sign_bit));
        break;
    case Opcode::sqrt:
        if (const x86::Vec source = in_vector(operands[0], 0); source.isYmm())
            out_.vsqrtps(result, source);
        else
            out_.emit(Inst::kIdVsqrtss, result, source, source);
        break;
    case Opcode::floor:
    case Opcode::ceil:
    case Opcode::trunc:
        round(result, in_vector(operands[0], 0), instruction.opcode);
        break;
    case Opcode::to_number:
        if (ir::is_wide(instruction.type)) {
            out_.emit(Inst::kIdVcvtdq2ps, result, place(operands[0]));
        } else {
            // Unlike vcvtsi2ss, this does not wait for the register's old value.
            out_.emit(Inst::kIdVmovd, result, place(operands[0]));
            out_.vcvtdq2ps(result, result);
        }
        break;
    case Opcode::to_index:
        round(result, in_vector(operands[0], 0), Opcode::floor);
        out_.vcvttps2dq(result, result);
        break;
    case Opcode::to_integer:
        out_.emit(Inst::kIdVcvttps2dq, result, place(operands[0]));
        break;
    case Opcode::broadcast: {
        Operand source = place(operands[0]);
        if (x86::Reg::isGp(source)) {
            out_.emit(Inst::kIdVmovd, x86::xmm0, source);
            source = x86::xmm0;
        }
        out_.emit(Inst::kIdVbroadcastss, result, source);
        break;
    }
    case Opcode::blend: {
        const x86::Vec mask = in_vector(operands[0], 0);
        out_.emit(Inst::kIdVblendvps, result, in_vector(operands[2], 1), place(operands[1]), mask);
        break;
    }
    default:
        assert(false && "no such operation on numbers");
    }
    finish(value, result);
}

void FunctionEmitter::vector_binary(Value value, asmjit::InstId scalar, asmjit::InstId wide,
                                    asmjit::InstId integers) {
    const Instruction& instruction = function_[value];
    const bool swaps = ir::commutes(instruction.opcode) && !place(instruction.operands[0]).isReg();
    const asmjit::InstId id = ir::is_integer(instruction.type) ? integers
                              : ir::is_wide(instruction.type)  ? wide
                                                               : scalar;
    const x86::Vec result = vector_for(value);
    out_.emit(id, result, in_vector(instruction.operands[swaps ? 1 : 0], 0),
              place(instruction.operands[swaps ? 0 : 1]));
    finish(value, result);
}

void FunctionEmitter::round(const x86::Vec& result, const x86::Vec& source, Opcode opcode) {
    using Mode = x86::RoundImm;
    const Mode mode = opcode == Opcode::floor  ? Mode::kDown
                      : opcode == Opcode::ceil ? Mode::kUp
                                               : Mode::kTrunc;
    out_.vroundps(result, source, mode | Mode::kSuppress);
}

// Uses the first vector register.
void FunctionEmitter::number_mask(const x86::Vec& result, const Instruction& test) {
    using Test = x86::VCmpImm;
    constexpr std::array tests = {Test::kLT_OQ, Test::kLE_OQ, Test::kEQ_OQ, Test::kNEQ_UQ};
    constexpr std::array swapped_tests = {Test::kGT_OQ, Test::kGE_OQ, Test::kEQ_OQ, Test::kNEQ_UQ};
    const bool swaps = !place(test.operands[0]).isReg();
    out_.emit(
        result.isYmm() ? Inst::kIdVcmpps : Inst::kIdVcmpss, result,
        in_vector(test.operands[swaps ? 1 : 0], 0), place(test.operands[swaps ? 0 : 1]),
        asmjit::Imm((swaps ? swapped_tests : tests)[static_cast<std::size_t>(test.condition)]));
}

void FunctionEmitter::select_number(Value value) {
    const Instruction& select = function_[value];
    if (function_[select.operands[0]].type == Type::integer) {
        const Flags flags = compare(select);
        out_.mov(x86::eax, 0);
        out_.set(flags.code, x86::al);
        out_.neg(x86::eax);
        out_.vmovd(x86::xmm0, x86::eax);
    } else {
        number_mask(x86::xmm0, select);
    }
    const auto is_zero = [&](Value arm) {
        return function_[arm].is_constant() && function_[arm].immediate == 0;
    };
    const x86::Vec result = vector_for(value);
    if (is_zero(select.operands[3])) {
        out_.vandps(result, x86::xmm0, in_vector(select.operands[2], 1));
    } else if (is_zero(select.operands[2])) {
        out_.vandnps(result, x86::xmm0, in_vector(select.operands[3], 1));
    } else {
        const x86::Vec if_true = in_vector(select.operands[2], 1);
        out_.vblendvps(result, in_vector(select.operands[3], 2), if_true, x86::xmm0);
    }
    finish(value, result);
}

// A fused a - floor(a / b) * b rounds once, so it is the answer whenever it lies from 0 up to b.
void FunctionEmitter::modulo(Value value) {
    const Instruction& instruction = function_[value];
    const Value a = instruction.operands[0];
    const Value b = instruction.operands[1];
    const Type type = instruction.type;
    const bool is_wide = ir::is_wide(type);
    const x86::Vec rest = vector_register(0, type);
    const Label slow = out_.newLabel();
    const Label done = out_.newLabel();
    if (emission_.has_fma) {
        const x86::Vec dividend = in_vector(a, 1);
        const x86::Vec divisor = in_vector(b, 2);
        if (function_[b].is_constant()) {
            // Rounded up, so that a whole quotient does not come out just under.
            const double exact = 1.0 / function_[b].number();
            const auto nearest = static_cast<float>(exact);
            const std::uint32_t reciprocal =
                std::bit_cast<std::uint32_t>(nearest) + (nearest < exact ? 1 : 0);
            out_.emit(is_wide ? Inst::kIdVmulps : Inst::kIdVmulss, rest, dividend,
                      all_lanes(reciprocal));
        } else {
            out_.emit(is_wide ? Inst::kIdVdivps : Inst::kIdVdivss, rest, dividend, divisor);
        }
        round(rest, rest, Opcode::floor);
        out_.emit(is_wide ? Inst::kIdVfnmadd213ps : Inst::kIdVfnmadd213ss, rest, divisor, dividend);
        const x86::Vec fits = vector_register(1, type);
        out_.emit(Inst::kIdVpcmpgtd, fits, divisor, rest);
        out_.vandnps(fits, rest, fits);
        if (is_wide) {
            out_.emit(Inst::kIdVtestps, fits, place(instruction.operands[2]));
            out_.jnc(slow);
        } else {
            out_.vmovmskps(x86::eax, fits);
            out_.test(x86::al, 1);
            out_.jz(slow);
        }
    } else {
        out_.jmp(slow);
    }
    out_.bind(done);
    finish(value, rest);
    slow_paths_.emplace_back([=, this] {
        const Operand first = operand_at({.index = runtime::arguments_cell}, type);
        out_.bind(slow);
        move(first, place(a), type);
        move(operand_at({.index = runtime::arguments_cell + ir::lanes}, type), place(b), type);
        out_.mov(x86::ecx, is_wide ? ir::lanes : 1);
        out_.call(emission_.routines.modulo);
        move(rest, first, type);
        out_.jmp(done);
    });
}

// next_random, in line.
void FunctionEmitter::random(Value value) {
    const x86::Mem generator = generator_cells(0, sizeof(std::uint64_t));
    const auto mix = [&](int shift, std::uint64_t factor) {
        out_.mov(x86::rcx, x86::rax);
        out_.shr(x86::rcx, shift);
        out_.xor_(x86::rax, x86::rcx);
        out_.mov(x86::rcx, factor);
        out_.imul(x86::rax, x86::rcx);
    };
    out_.mov(x86::rax, random_step);
    out_.add(x86::rax, generator);
    out_.mov(generator, x86::rax);
    mix(30, random_first_factor);
    mix(27, random_second_factor);
    out_.shr(x86::rax, 40);
    const x86::Vec result = vector_for(value);
    out_.emit(Inst::kIdVmovd, result, x86::eax);
    out_.vcvtdq2ps(result, result);
    out_.vmulps(result, result, all_lanes(std::bit_cast<std::uint32_t>(0x1p-24F)));
    finish(value, result);
}

} // namespace afterglow::vm::native
