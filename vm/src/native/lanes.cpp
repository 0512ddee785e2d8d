// The instructions that only wide loops have.
#include "native/instructions.hpp"

#include <stdexcept>

namespace afterglow::vm::native {
namespace {

x86::Mem indexed(x86::Mem cells, const x86::Gp& index, std::uint32_t shift) {
    cells.setIndex(index.r64(), shift);
    return cells;
}

// Of integers, the only conditions are `less` and `equal`.
void wide_compare(FunctionCode& code, Value value) {
    const Instruction& test = code.function[value];
    const x86::Vec result = code.vector_for(value);
    if (ir::is_integer(code.function[test.operands[0]].type)) {
        code.out.emit(test.condition == ir::Condition::less ? Inst::kIdVpcmpgtd : Inst::kIdVpcmpeqd,
                      result, code.in_vector(test.operands[1], 0), code.place(test.operands[0]));
    } else {
        emit_number_mask(code, result, test);
    }
    code.finish(value, result);
}

void gather(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    code.move(x86::ymm1, code.place(instruction.operands[1]), Type::wide_integer);
    const x86::Vec cells = code.in_vector(instruction.operands[0], 2);
    code.out.vxorps(x86::xmm0, x86::xmm0, x86::xmm0);
    code.out.vgatherdps(x86::ymm0,
                        x86::ptr(state_base, cells, 2, code.offset_of(instruction.immediate)),
                        x86::ymm1);
    code.finish(value, x86::ymm0);
}

void pack(FunctionCode& code, Value value) {
    constexpr std::uint32_t half = ir::lanes / 2;
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane) {
        const x86::Xmm part = x86::xmm(lane / half);
        code.out.emit(Inst::kIdVinsertps, part, part,
                      code.place(code.function[value].operands[lane]),
                      asmjit::Imm(lane % half << 4));
    }
    code.out.vinsertf128(code.vector_for(value), x86::ymm0, x86::xmm1, 1);
    code.finish(value, code.vector_for(value));
}

// AVX2 multiplies only the even lanes to 64 bits.
void multiply_high(FunctionCode& code, Value value) {
    constexpr std::uint32_t odd_lanes = 0xaa;
    const x86::Vec source = code.in_vector(code.function[value].operands[0], 0);
    const Operand factor = code.place(code.function[value].operands[1]);
    const x86::Vec result = code.vector_for(value);
    code.out.vmovshdup(x86::ymm1, source);
    code.out.emit(Inst::kIdVpmuludq, x86::ymm0, source, factor);
    code.out.emit(Inst::kIdVpmuludq, x86::ymm1, x86::ymm1, factor);
    code.out.vmovshdup(x86::ymm0, x86::ymm0);
    code.out.vpblendd(result, x86::ymm0, x86::ymm1, odd_lanes);
    code.finish(value, result);
}

// Running sums of the mask's -1s: within each half, and then from the lower half to the upper.
void lanes_before(FunctionCode& code, Value value) {
    const x86::Vec mask = code.in_vector(code.function[value].operands[0], 2);
    const x86::Vec result = code.vector_for(value);
    code.out.vpslldq(x86::ymm0, mask, sizeof(float));
    code.out.vpaddd(x86::ymm0, x86::ymm0, mask);
    code.out.vpslldq(x86::ymm1, x86::ymm0, 2 * sizeof(float));
    code.out.vpaddd(x86::ymm0, x86::ymm0, x86::ymm1);
    code.out.vpshufd(x86::ymm1, x86::ymm0, 0xff);
    code.out.vperm2i128(x86::ymm1, x86::ymm1, x86::ymm1, 0x08);
    code.out.vpaddd(x86::ymm0, x86::ymm0, x86::ymm1);
    code.out.vpsubd(result, mask, x86::ymm0);
    code.finish(value, result);
}

} // namespace

void emit_scatter(FunctionCode& code, const Instruction& instruction) {
    constexpr std::uint32_t indexes = runtime::arguments_cell;
    constexpr std::uint32_t values = indexes + ir::lanes;
    const x86::Mem cell =
        x86::dword_ptr(state_base, x86::rcx, 2, code.offset_of(instruction.immediate));
    code.move(workspace_cell(indexes, 0), code.place(instruction.operands[0]), Type::wide_integer);
    code.move(workspace_cell(values, 0), code.place(instruction.operands[1]), Type::wide_number);
    const Label some = code.out.newLabel();
    const Label done = code.out.newLabel();
    code.move(x86::eax, code.operand(instruction.operands[2]), Type::integer);
    code.out.cmp(x86::eax, (1 << ir::lanes) - 1);
    code.out.jne(some);
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane) {
        code.out.mov(x86::ecx, workspace_cell(indexes + lane));
        code.out.mov(x86::eax, workspace_cell(values + lane));
        code.out.mov(cell, x86::eax);
    }
    code.out.bind(done);
    code.slow_paths.emplace_back([=, &code] {
        code.out.bind(some);
        code.out.test(x86::eax, x86::eax);
        code.out.jz(done);
        code.out.tzcnt(x86::ecx, x86::eax);
        code.out.btr(x86::eax, x86::ecx);
        code.out.vmovss(x86::xmm0, indexed(workspace_cell(values), x86::rcx, 2));
        code.out.mov(x86::ecx, indexed(workspace_cell(indexes), x86::rcx, 2));
        code.out.vmovss(cell, x86::xmm0);
        code.out.jmp(some);
    });
}

void emit_lanes(FunctionCode& code, Value value) {
    const Instruction& instruction = code.function[value];
    const std::vector<Value>& operands = instruction.operands;
    const x86::Vec result = code.vector_for(value);
    switch (instruction.opcode) {
    case Opcode::pack:
        return pack(code, value);
    case Opcode::multiply_high:
        return multiply_high(code, value);
    case Opcode::lanes_before:
        return lanes_before(code, value);
    case Opcode::compare:
        return wide_compare(code, value);
    case Opcode::gather:
        return gather(code, value);
    case Opcode::load_broadcast:
        code.out.vbroadcastss(result, code.address(instruction, Type::number));
        break;
    case Opcode::broadcast: {
        Operand source = code.place(operands[0]);
        if (x86::Reg::isGp(source)) {
            code.out.emit(Inst::kIdVmovd, x86::xmm0, source);
            source = x86::xmm0;
        }
        code.out.emit(Inst::kIdVbroadcastss, result, source);
        break;
    }
    case Opcode::blend: {
        const x86::Vec mask = code.in_vector(operands[0], 0);
        code.out.emit(Inst::kIdVblendvps, result, code.in_vector(operands[2], 1),
                      code.place(operands[1]), mask);
        break;
    }
    default:
        throw std::logic_error("the instruction has no native code");
    }
    code.finish(value, result);
}

} // namespace afterglow::vm::native
