// The classes that write x86-64 code, shared by the files that each write one kind of instruction.
//
// A function returns its result in eax or xmm0, and sets the carry flag if the tick is to stop.
// Callers save what they need on the workspace's stack, so the real one holds 16 bytes a call.
#pragma once

#include "allocate/moves.hpp"
#include "runtime/runtime.hpp"

#include <asmjit/x86.h>

#include <functional>

namespace afterglow::vm::native {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;
using allocate::Home;
using asmjit::Label;
using asmjit::Operand;
using ir::BlockId;
using ir::Instruction;
using ir::Opcode;
using ir::Type;
using ir::Value;

inline constexpr x86::Gp state_base = x86::rbx;
inline constexpr x86::Gp workspace_base = x86::r14;
inline constexpr x86::Gp budget_left = x86::r15;
inline constexpr x86::Gp stack_top = x86::rbp;

// rax, rcx and the first three vector registers are scratch.
inline constexpr std::array<std::uint32_t, 9> general_registers = {2, 6, 7, 8, 9, 10, 11, 12, 13};
inline constexpr std::array<std::uint32_t, 13> vector_registers = {3,  4,  5,  6,  7,  8, 9,
                                                                   10, 11, 12, 13, 14, 15};
inline constexpr std::size_t preserved_registers = 2;
inline constexpr std::uint32_t first_preserved_register = 12;
inline constexpr std::uint32_t register_count = 16; ///< Of each kind.

inline x86::Mem workspace_cell(std::uint32_t index, std::uint32_t bytes = sizeof(float)) {
    return x86::ptr(workspace_base, static_cast<std::int32_t>(index * sizeof(float)), bytes);
}

inline x86::Mem generator_cells(std::uint32_t half, std::uint32_t bytes) {
    return x86::ptr(state_base,
                    static_cast<std::int32_t>(offsetof(StateHeader, random) + half * sizeof(float)),
                    bytes);
}

inline x86::Mem patience_cell() {
    return x86::dword_ptr(workspace_base, offsetof(runtime::Exchange, patience));
}

/// Code that every function shares.
struct Routines {
    Label enter;  ///< For C++: bool (void* function, float* state, Cell* workspace, Cell* stack).
    Label serve;  ///< The request in ecx. Clears al if it fails.
    Label unwind; ///< Jumped to with an exit in ecx. Returns from the function.
    Label modulo; ///< Of the first ecx cells of the arguments, by those eight further on.
};

Routines emit_routines(x86::Assembler& assembler, runtime::Runtime& runtime);

struct ModuleEmission {
    x86::Assembler& assembler;
    const ir::Module& module;
    runtime::Runtime& runtime;
    Routines routines;
    std::vector<Label> functions;
    bool has_fma = false;
    bool has_wide_code = false;
};

class FunctionEmitter {
public:
    FunctionEmitter(const ModuleEmission& emission, const ir::Function& function);
    void run();

private:
    /// What the flags say when a condition holds. Equal numbers also need the parity clear.
    struct Flags {
        x86::CondCode code;
        bool minds_parity = false;
    };

    // operands.cpp
    static x86::Vec vector_register(std::uint32_t index, Type type);
    static Operand operand_at(Home home, Type type);
    /// A register or memory.
    Operand place(Value value) const;
    /// Likewise, or an immediate for an integer constant.
    Operand operand(Value value) const;
    x86::Gp in_general(Value value, const x86::Gp& scratch);
    x86::Vec in_vector(Value value, std::uint32_t scratch);
    /// Where to compute a result, before it goes to `finish`.
    x86::Gp general_for(Value value) const;
    x86::Vec vector_for(Value value) const;
    void finish(Value value, const Operand& result);
    void move(const Operand& to, const Operand& from, Type type);
    void move(const std::vector<allocate::Move>& moves);
    x86::Mem all_lanes(std::uint32_t bits) const;
    x86::Mem address(std::uint32_t region, Value index, Type type);

    // control.cpp
    void block(BlockId id);
    bool is_operand_of(Value load, Value user) const;
    void instruction(Value value);
    Flags compare(const Instruction& test);
    void jump_if(Flags flags, bool holds, const Label& target);
    void touch(const Instruction& instruction);
    void branch(const Instruction& test);
    void jump(BlockId from);
    Label exit_for(const Instruction& instruction);

    // calls.cpp
    static std::vector<Home> parameter_homes(const std::vector<Type>& types);
    void receive_parameters();
    /// Saves or restores what `call` endangers. Returns the bytes that this takes.
    std::int32_t guard_values(Value call, bool restoring);
    void call(Value value);
    void serve(Value value);
    void maths(Value value);

    // numbers.cpp, for floats and for anything wide
    void vector_arithmetic(Value value);
    void vector_binary(Value value, asmjit::InstId scalar, asmjit::InstId wide,
                       asmjit::InstId integers = 0);
    void round(const x86::Vec& result, const x86::Vec& source, Opcode opcode);
    void number_mask(const x86::Vec& result, const Instruction& test);
    void select_number(Value value);
    void modulo(Value value);
    void random(Value value);

    // integers.cpp
    void integer_arithmetic(Value value);
    void integer_binary(Value value, asmjit::InstId id);
    void integer_extreme(Value value, x86::CondCode replaces);
    void integer_division(Value value);
    void convert_bits(Value value);
    void select_integer(Value value);

    // lanes.cpp
    void wide_compare(Value value);
    void gather(Value value);
    void scatter(const Instruction& instruction);
    void remember(const Instruction& instruction);
    void undo(const Instruction& instruction);
    void pack(Value value);
    void multiply_high(Value value);
    void lanes_before(Value value);
    void last_active(Value value);
    void ordered_sum(Value value);

    const ModuleEmission& emission_;
    x86::Assembler& out_;
    const ir::Function& function_;
    allocate::Placement placement_;
    std::vector<std::uint32_t> uses_;
    Value fused_load_ = ir::none; ///< The instruction after it reads the cell itself.
    x86::Mem fused_cell_;
    std::vector<Label> labels_;
    BlockId next_block_ = ir::none;
    std::vector<std::pair<Label, std::uint32_t>> exits_;
    std::vector<std::function<void()>> slow_paths_;
};

} // namespace afterglow::vm::native
