// The ways between native code and C++, which follows the System V calling convention.
//
// Native code leaves the rule for tiny numbers to the processor's flush-to-zero mode. Built-ins run
// with that mode off, as they do under the interpreter. The maths functions give the same in both.
#include "afterglow/core/float_mode.hpp"
#include "native/function_code.hpp"

namespace afterglow::vm::native {
namespace {

using runtime::Runtime;

x86::Mem exchanged_budget() {
    return x86::qword_ptr(workspace_base, offsetof(runtime::Exchange, budget));
}

/// Where the code holds each value of MXCSR.
struct Modes {
    x86::Mem tick;
    x86::Mem flushing;
};

x86::Mem emit_mode(x86::Assembler& out, std::uint32_t mode) {
    const Label label = out.newLabel();
    out.bind(label);
    out.embedUInt32(mode);
    return x86::dword_ptr(label);
}

/// Passes ecx on.
template <auto Method>
void call_runtime(x86::Assembler& out, Runtime& runtime) {
    out.mov(x86::rdi, reinterpret_cast<std::uintptr_t>(&runtime));
    out.mov(x86::esi, x86::ecx);
    const auto function =
        +[](Runtime* self, std::uint32_t number) { return (self->*Method)(number); };
    out.vzeroupper();
    out.mov(x86::rax, reinterpret_cast<std::uintptr_t>(function));
    out.call(x86::rax);
}

void emit_serve(x86::Assembler& out, Runtime& runtime, const Modes& modes) {
    out.push(x86::rax);
    out.mov(exchanged_budget(), budget_left);
    out.vldmxcsr(modes.tick);
    call_runtime<&Runtime::serve>(out, runtime);
    out.vldmxcsr(modes.flushing);
    out.mov(budget_left, exchanged_budget());
    out.pop(x86::rcx);
    out.ret();
}

void emit_unwind(x86::Assembler& out, Runtime& runtime) {
    for (const std::uint32_t index : general_registers)
        out.mov(workspace_cell(runtime::generals_cell + index), x86::gpd(index));
    for (const std::uint32_t index : vector_registers)
        out.vmovss(workspace_cell(runtime::vectors_cell + index), x86::xmm(index));
    call_runtime<&Runtime::unwind>(out, runtime);
    out.pop(x86::rcx);
    out.stc();
    out.ret();
}

void emit_enter(x86::Assembler& out, const Modes& modes) {
    // The last only aligns the stack.
    const std::array<x86::Gp, 7> kept = {x86::rbx, x86::rbp, x86::r12, x86::r13,
                                         x86::r14, x86::r15, x86::rcx};
    for (const x86::Gp& kept_register : kept)
        out.push(kept_register);
    out.mov(state_base, x86::rsi);
    out.mov(workspace_base, x86::rdx);
    out.mov(stack_top, x86::rcx);
    out.mov(budget_left, exchanged_budget());
    out.vldmxcsr(modes.flushing);
    out.call(x86::rdi);
    out.vldmxcsr(modes.tick);
    out.setnc(x86::al);
    out.movzx(x86::eax, x86::al);
    out.mov(exchanged_budget(), budget_left);
    for (std::size_t index = kept.size(); index-- > 0;)
        out.pop(kept[index]);
    out.vzeroupper();
    out.ret();
}

} // namespace

Routines emit_routines(x86::Assembler& assembler, Runtime& runtime) {
    const auto begin = [&] {
        const Label label = assembler.newLabel();
        assembler.align(asmjit::AlignMode::kCode, 16);
        assembler.bind(label);
        return label;
    };
    const Modes modes{emit_mode(assembler, x86_tick_mode), emit_mode(assembler, x86_flushing_mode)};
    Routines routines;
    routines.serve = begin();
    emit_serve(assembler, runtime, modes);
    routines.unwind = begin();
    emit_unwind(assembler, runtime);
    routines.enter = begin();
    emit_enter(assembler, modes);
    return routines;
}

} // namespace afterglow::vm::native
