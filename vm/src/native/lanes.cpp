// The instructions that only wide loops have.
#include "native/emitter.hpp"

namespace afterglow::vm::native {

// Of integers, the only conditions are `less` and `equal`.
void FunctionEmitter::wide_compare(Value value) {
    const Instruction& test = function_[value];
    const x86::Vec result = vector_for(value);
    if (ir::is_integer(function_[test.operands[0]].type)) {
        out_.emit(test.condition == ir::Condition::less ? Inst::kIdVpcmpgtd : Inst::kIdVpcmpeqd,
                  result, in_vector(test.operands[1], 0), place(test.operands[0]));
    } else {
        number_mask(result, test);
    }
    finish(value, result);
}

void FunctionEmitter::gather(Value value) {
    const Instruction& instruction = function_[value];
    const ir::Region& region = emission_.module.regions[instruction.immediate];
    const auto scattered = [this, value, &instruction, &region] {
        move(x86::ymm1, place(instruction.operands[1]), Type::wide_integer);
        const x86::Vec cells = in_vector(instruction.operands[0], 2);
        out_.vxorps(x86::xmm0, x86::xmm0, x86::xmm0);
        out_.vgatherdps(
            x86::ymm0,
            x86::ptr(state_base, cells, 2, static_cast<std::int32_t>(region.cell * sizeof(float))),
            x86::ymm1);
        finish(value, x86::ymm0);
    };
    const Value first = instruction.operands[2];
    if (function_[first].is_constant()) {
        return scattered();
    }
    const Label slow = out_.newLabel();
    const Label done = out_.newLabel();
    out_.emit(Inst::kIdCmp, place(first), asmjit::Imm(region.size));
    out_.jae(slow);
    finish(value, address(instruction.immediate, first, instruction.type));
    out_.bind(done);
    slow_paths_.emplace_back([=, this] {
        out_.bind(slow);
        scattered();
        out_.jmp(done);
    });
}

// The fallback lies just before the lanes, and has a bit below theirs that is always set.
void FunctionEmitter::last_active(Value value) {
    const Instruction& instruction = function_[value];
    const std::uint32_t fallback = runtime::arguments_cell + ir::lanes - 1;
    move(workspace_cell(fallback), place(instruction.operands[2]), instruction.type);
    move(workspace_cell(fallback + 1, 0), place(instruction.operands[1]), Type::wide_number);
    out_.vmovmskps(x86::eax, in_vector(instruction.operands[0], 0));
    out_.lea(x86::eax, x86::ptr(x86::rax, x86::rax, 0, 1));
    out_.bsr(x86::eax, x86::eax);
    x86::Mem chosen = workspace_cell(fallback);
    chosen.setIndex(x86::rax, 2);
    finish(value, chosen);
}

void FunctionEmitter::ordered_sum(Value value) {
    const std::vector<Value>& operands = function_[value].operands;
    const auto terms = static_cast<std::uint32_t>(operands.size() - 2);
    const Label done = out_.newLabel();
    move(x86::xmm0, place(operands[0]), Type::number);
    if (!function_[operands[1]].is_constant()) {
        out_.emit(Inst::kIdCmp, place(operands[1]), asmjit::Imm(0));
        out_.je(done);
    }
    for (std::uint32_t term = 0; term < terms; ++term) {
        move(workspace_cell(runtime::arguments_cell + term * ir::lanes, 0),
             place(operands[2 + term]), Type::wide_number);
    }
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane) {
        for (std::uint32_t term = 0; term < terms; ++term) {
            out_.vaddss(x86::xmm0, x86::xmm0,
                        workspace_cell(runtime::arguments_cell + term * ir::lanes + lane));
        }
    }
    out_.bind(done);
    finish(value, x86::xmm0);
}

} // namespace afterglow::vm::native
