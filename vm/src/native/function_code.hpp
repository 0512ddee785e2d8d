// One function's x86-64 code while it is written: where its values are, and how to reach them.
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

inline x86::Mem workspace_cell(std::uint32_t index, std::uint32_t bytes = sizeof(float)) {
    return x86::ptr(workspace_base, static_cast<std::int32_t>(index * sizeof(float)), bytes);
}

/// Code that every function shares.
struct Routines {
    Label enter;  ///< For C++: bool (void* function, float* state, Cell* workspace, Cell* stack).
    Label serve;  ///< The request in ecx. Clears al if it fails.
    Label unwind; ///< Jumped to with an exit in ecx. Returns from the function.
};

Routines emit_routines(x86::Assembler& assembler, runtime::Runtime& runtime);

struct ModuleEmission {
    x86::Assembler& assembler;
    const ir::Module& module;
    runtime::Runtime& runtime;
    Routines routines;
    std::vector<Label> functions;
};

constexpr std::uint32_t bytes_of(Type type) {
    return sizeof(float) * ir::cells_in(type);
}

x86::Gp general_register(std::uint32_t index, Type type);
x86::Vec vector_register(std::uint32_t index, Type type);

class FunctionCode {
public:
    FunctionCode(const ModuleEmission& module_emission, const ir::Function& source);

    /// A register or memory.
    Operand place(Value value) const;
    /// Likewise, or an immediate for an integer constant.
    Operand operand(Value value) const;
    /// These load the value into the scratch register, unless it is in a register already.
    x86::Gp in_general(Value value, const x86::Gp& scratch);
    x86::Vec in_vector(Value value, std::uint32_t scratch);
    /// Where to compute a result, before it goes to `finish`.
    x86::Gp general_for(Value value) const;
    x86::Vec vector_for(Value value) const;
    void finish(Value value, const Operand& result);
    void move(const Operand& to, const Operand& from, Type type);
    void move(const std::vector<allocate::Move>& moves);
    /// A constant with these bits in every lane.
    x86::Mem all_lanes(std::uint32_t bits) const;
    /// How many bytes into the state a cell of a region is.
    std::int32_t offset_of(std::uint32_t region, std::uint32_t cell = 0) const;
    x86::Mem address(const Instruction& access, Type type);
    /// Where to jump if the instruction faults.
    Label exit_for(const Instruction& instruction);

    const ModuleEmission& emission;
    x86::Assembler& out;
    const ir::Function& function;
    const allocate::Placement placement;
    /// Each emits code that seldom runs, and is called after all the blocks.
    std::vector<std::function<void()>> slow_paths;
};

} // namespace afterglow::vm::native
