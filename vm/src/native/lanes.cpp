// The instructions that only wide loops have.
#include "native/emitter.hpp"

namespace afterglow::vm::native {
namespace {

x86::Mem indexed(x86::Mem cells, const x86::Gp& index, std::uint32_t shift) {
    cells.setIndex(index.r64(), shift);
    return cells;
}

/// The rows that are remembered, and after them the cell at which each begins.
std::uint32_t undo_log(runtime::Workspace& workspace) {
    return workspace.undo_log(ir::max_remembered_rows * (ir::lanes + 1));
}
constexpr std::uint32_t undo_starts = ir::max_remembered_rows * ir::lanes;

} // namespace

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
    if (instruction.operands.size() == 2)
        return scattered();
    const Label slow = out_.newLabel();
    const Label done = out_.newLabel();
    for (const std::size_t end : {2, 3}) {
        out_.emit(Inst::kIdCmp, place(instruction.operands[end]), asmjit::Imm(region.size));
        out_.jae(slow);
    }
    x86::Mem up_to_last = address(instruction.immediate, instruction.operands[3], instruction.type);
    up_to_last.addOffset(-(ir::lanes - 1) * std::int64_t{sizeof(float)});
    out_.vmovups(x86::ymm1, up_to_last);
    const x86::Vec following = in_vector(instruction.operands[4], 2);
    out_.vblendvps(vector_for(value), x86::ymm1,
                   address(instruction.immediate, instruction.operands[2], instruction.type),
                   following);
    finish(value, vector_for(value));
    out_.bind(done);
    slow_paths_.emplace_back([=, this] {
        out_.bind(slow);
        scattered();
        out_.jmp(done);
    });
}

void FunctionEmitter::scatter(const Instruction& instruction) {
    constexpr std::uint32_t indexes = runtime::arguments_cell;
    constexpr std::uint32_t values = indexes + ir::lanes;
    const x86::Mem cell =
        x86::dword_ptr(state_base, x86::rcx, 2,
                       static_cast<std::int32_t>(
                           emission_.module.regions[instruction.immediate].cell * sizeof(float)));
    move(workspace_cell(indexes, 0), place(instruction.operands[0]), Type::wide_integer);
    move(workspace_cell(values, 0), place(instruction.operands[1]), Type::wide_number);
    const Label some = out_.newLabel();
    const Label done = out_.newLabel();
    move(x86::eax, operand(instruction.operands[2]), Type::integer);
    out_.cmp(x86::eax, (1 << ir::lanes) - 1);
    out_.jne(some);
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane) {
        out_.mov(x86::ecx, workspace_cell(indexes + lane));
        out_.mov(x86::eax, workspace_cell(values + lane));
        out_.mov(cell, x86::eax);
    }
    out_.bind(done);
    slow_paths_.emplace_back([=, this] {
        out_.bind(some);
        out_.test(x86::eax, x86::eax);
        out_.jz(done);
        out_.tzcnt(x86::ecx, x86::eax);
        out_.btr(x86::eax, x86::ecx);
        out_.vmovss(x86::xmm0, indexed(workspace_cell(values), x86::rcx, 2));
        out_.mov(x86::ecx, indexed(workspace_cell(indexes), x86::rcx, 2));
        out_.vmovss(cell, x86::xmm0);
        out_.jmp(some);
    });
}

void FunctionEmitter::remember(const Instruction& instruction) {
    const std::uint32_t log = undo_log(emission_.runtime.workspace());
    move(x86::ecx, operand(instruction.operands[0]), Type::integer);
    out_.add(x86::ecx, emission_.module.regions[instruction.immediate].cell);
    move(x86::eax, operand(instruction.operands[2]), Type::integer);
    out_.mov(indexed(workspace_cell(log + undo_starts), x86::rax, 2), x86::ecx);
    out_.shl(x86::eax, 3);
    out_.vmovups(indexed(workspace_cell(log, 0), x86::rax, 2),
                 in_vector(instruction.operands[1], 0));
}

void FunctionEmitter::undo(const Instruction& instruction) {
    const std::uint32_t log = undo_log(emission_.runtime.workspace());
    const Label next = out_.newLabel();
    const Label done = out_.newLabel();
    move(x86::eax, operand(instruction.operands[0]), Type::integer);
    out_.bind(next);
    out_.sub(x86::eax, 1);
    out_.jb(done);
    out_.imul(x86::ecx, x86::eax, ir::lanes);
    out_.vmovups(x86::ymm0, indexed(workspace_cell(log, 0), x86::rcx, 2));
    out_.mov(x86::ecx, indexed(workspace_cell(log + undo_starts), x86::rax, 2));
    out_.vmovups(x86::ptr(state_base, x86::rcx, 2), x86::ymm0);
    out_.jmp(next);
    out_.bind(done);
}

void FunctionEmitter::pack(Value value) {
    constexpr std::uint32_t half = ir::lanes / 2;
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane) {
        const x86::Xmm part = x86::xmm(lane / half);
        out_.emit(Inst::kIdVinsertps, part, part, place(function_[value].operands[lane]),
                  asmjit::Imm(lane % half << 4));
    }
    out_.vinsertf128(vector_for(value), x86::ymm0, x86::xmm1, 1);
    finish(value, vector_for(value));
}

// AVX2 multiplies only the even lanes to 64 bits.
void FunctionEmitter::multiply_high(Value value) {
    constexpr std::uint32_t odd_lanes = 0xaa;
    const x86::Vec source = in_vector(function_[value].operands[0], 0);
    const Operand factor = place(function_[value].operands[1]);
    const x86::Vec result = vector_for(value);
    out_.vmovshdup(x86::ymm1, source);
    out_.emit(Inst::kIdVpmuludq, x86::ymm0, source, factor);
    out_.emit(Inst::kIdVpmuludq, x86::ymm1, x86::ymm1, factor);
    out_.vmovshdup(x86::ymm0, x86::ymm0);
    out_.vpblendd(result, x86::ymm0, x86::ymm1, odd_lanes);
    finish(value, result);
}

// Running sums of the mask's -1s: within each half, and then from the lower half to the upper.
void FunctionEmitter::lanes_before(Value value) {
    const x86::Vec mask = in_vector(function_[value].operands[0], 2);
    const x86::Vec result = vector_for(value);
    out_.vpslldq(x86::ymm0, mask, sizeof(float));
    out_.vpaddd(x86::ymm0, x86::ymm0, mask);
    out_.vpslldq(x86::ymm1, x86::ymm0, 2 * sizeof(float));
    out_.vpaddd(x86::ymm0, x86::ymm0, x86::ymm1);
    out_.vpshufd(x86::ymm1, x86::ymm0, 0xff);
    out_.vperm2i128(x86::ymm1, x86::ymm1, x86::ymm1, 0x08);
    out_.vpaddd(x86::ymm0, x86::ymm0, x86::ymm1);
    out_.vpsubd(result, mask, x86::ymm0);
    finish(value, result);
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
    finish(value, indexed(workspace_cell(fallback), x86::rax, 2));
}

void FunctionEmitter::ordered_sum(Value value) {
    const std::vector<Value>& operands = function_[value].operands;
    const auto terms = static_cast<std::uint32_t>(operands.size() - 2);
    const auto lane_of = [](std::uint32_t term, std::uint32_t lane, std::uint32_t bytes) {
        return workspace_cell(runtime::arguments_cell + term * ir::lanes + lane, bytes);
    };
    const Label several = out_.newLabel();
    const Label done = out_.newLabel();
    move(x86::xmm0, place(operands[0]), Type::number);
    for (std::uint32_t term = 0; term < terms; ++term)
        move(lane_of(term, 0, 0), place(operands[2 + term]), Type::wide_number);
    // Mostly one lane has a term. If none has, that of the last is -0 and changes nothing.
    if (!function_[operands[1]].is_constant()) {
        move(x86::eax, place(operands[1]), Type::integer);
        out_.lea(x86::ecx, x86::ptr(x86::rax, -1));
        out_.test(x86::eax, x86::ecx);
        out_.jnz(several);
        out_.or_(x86::eax, 1 << (ir::lanes - 1));
        out_.tzcnt(x86::eax, x86::eax);
        for (std::uint32_t term = 0; term < terms; ++term) {
            out_.vaddss(x86::xmm0, x86::xmm0,
                        indexed(lane_of(term, 0, sizeof(float)), x86::rax, 2));
        }
        out_.jmp(done);
    }
    out_.bind(several);
    for (std::uint32_t lane = 0; lane < ir::lanes; ++lane)
        for (std::uint32_t term = 0; term < terms; ++term)
            out_.vaddss(x86::xmm0, x86::xmm0, lane_of(term, lane, sizeof(float)));
    out_.bind(done);
    finish(value, x86::xmm0);
}

} // namespace afterglow::vm::native
