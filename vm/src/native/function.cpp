// Lays out the blocks of a function, and emits their jumps, loads and stores.
#include "native/instructions.hpp"

#include <algorithm>

namespace afterglow::vm::native {
namespace {

void touch(FunctionCode& code, const Instruction& instruction) {
    code.move(x86::eax, code.operand(instruction.operands[0]), Type::integer);
    code.out.shr(x86::eax, touched_shift);
    const x86::Mem mark =
        x86::byte_ptr(state_base, x86::rax, 0, code.offset_of(instruction.immediate));
    if (instruction.operands.size() == 1) {
        code.out.mov(mark, 0xff);
        return;
    }
    // A store whose address depended on the test would hold up the loads of the next group.
    code.out.emit(Inst::kIdCmp, code.place(instruction.operands[1]), asmjit::Imm(0));
    code.out.setne(x86::cl);
    code.out.neg(x86::cl);
    code.out.or_(mark, x86::cl);
}

class FunctionEmitter {
public:
    explicit FunctionEmitter(FunctionCode& code)
        : code_(code), out_(code.out), function_(code.function), placement_(code.placement),
          labels_(function_.blocks.size()) {}

    void run() {
        std::vector<BlockId> order = placement_.order();
        std::stable_partition(order.begin() + 1, order.end(),
                              [&](BlockId block) { return !function_.blocks[block].rare; });
        for (const BlockId block : order)
            labels_[block] = out_.newLabel();

        out_.push(x86::rax);
        receive_parameters(code_);
        for (std::size_t index = 0; index < order.size(); ++index) {
            next_block_ = index + 1 < order.size() ? order[index + 1] : ir::none;
            out_.bind(labels_[order[index]]);
            for (const Value value : function_.blocks[order[index]].code)
                instruction(value);
        }
        for (const std::function<void()>& slow_path : code_.slow_paths)
            slow_path();
    }

private:
    void instruction(Value value) {
        const Instruction& instruction = function_[value];
        const std::vector<Value>& operands = instruction.operands;
        switch (instruction.opcode) {
        case Opcode::phi:
        case Opcode::parameter:
            return;
        case Opcode::hold:
            return code_.finish(value, code_.place(operands[0]));
        case Opcode::load:
            return code_.finish(value, code_.address(instruction, instruction.type));
        case Opcode::store: {
            const Instruction& stored = function_[operands[1]];
            const x86::Mem cell = code_.address(instruction, stored.type);
            if (stored.is_constant() && !ir::is_wide(stored.type))
                return code_.move(cell, asmjit::Imm(stored.integer()), Type::integer);
            return code_.move(cell, code_.place(operands[1]), stored.type);
        }
        case Opcode::load_row:
            out_.mov(x86::rax, x86::qword_ptr(workspace_base, offsetof(runtime::Exchange, rows)));
            return code_.finish(
                value, x86::dword_ptr(x86::rax, code_.in_general(operands[0], x86::ecx).r64(), 2));
        case Opcode::touch:
            return touch(code_, instruction);
        case Opcode::scatter:
            return emit_scatter(code_, instruction);
        case Opcode::check:
            return emit_jump_if(code_, emit_compare(code_, instruction), false,
                                code_.exit_for(instruction));
        case Opcode::spend:
            out_.sub(budget_left, instruction.immediate);
            out_.jl(code_.exit_for(instruction));
            return;
        case Opcode::charge:
            out_.sub(budget_left, code_.in_general(operands[0], x86::eax).r64());
            return;
        case Opcode::call:
            return emit_call(code_, value);
        case Opcode::ask:
        case Opcode::serve:
            return emit_request(code_, value);
        case Opcode::maths:
            return emit_maths(code_, value);
        case Opcode::jump:
            return jump(instruction.block);
        case Opcode::branch:
            return branch(instruction);
        case Opcode::leave:
            code_.move(function_.result == Type::integer ? Operand(x86::eax) : Operand(x86::xmm0),
                       code_.operand(operands[0]), function_.result);
            out_.pop(x86::rcx);
            out_.clc();
            out_.ret();
            return;
        default:
            return ir::is_scalar_integer(instruction.type) ? emit_integer(code_, value)
                                                           : emit_vector(code_, value);
        }
    }

    void branch(const Instruction& test) {
        const std::vector<BlockId>& successors = function_.blocks[test.block].successors;
        const BlockId if_true = placement_.destination(successors[0]);
        const BlockId if_false = placement_.destination(successors[1]);
        const bool jumps_if = if_true != next_block_;
        emit_jump_if(code_, emit_compare(code_, test), jumps_if,
                     labels_[jumps_if ? if_true : if_false]);
        if (jumps_if && if_false != next_block_)
            out_.jmp(labels_[if_false]);
    }

    void jump(BlockId from) {
        code_.move(placement_.moves_after(from));
        const BlockId to = placement_.destination(function_.blocks[from].successors[0]);
        if (to == next_block_)
            return;
        if (placement_.only_branches(to))
            return branch(function_.terminator(to));
        out_.jmp(labels_[to]);
    }

    FunctionCode& code_;
    x86::Assembler& out_;
    const ir::Function& function_;
    const allocate::Placement& placement_;
    std::vector<Label> labels_;
    BlockId next_block_ = ir::none;
};

} // namespace

void emit_function(const ModuleEmission& emission, const ir::Function& function) {
    FunctionCode code(emission, function);
    FunctionEmitter(code).run();
}

} // namespace afterglow::vm::native
