// The ways between native code and C++, which follows the System V calling convention.
//
// Native code leaves the rule for tiny numbers to the processor's flush-to-zero mode. Built-ins run
// with that mode off, as they do under the interpreter. The maths functions give the same in both.
#include "afterglow/core/float_mode.hpp"
#include "bytecode/evaluate.hpp"
#include "native/emitter.hpp"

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

template <typename Function>
void call_function(x86::Assembler& out, Function* function) {
    out.vzeroupper();
    out.mov(x86::rax, reinterpret_cast<std::uintptr_t>(function));
    out.call(x86::rax);
}

/// Passes ecx on.
template <auto Method>
void call_runtime(x86::Assembler& out, Runtime& runtime) {
    out.mov(x86::rdi, reinterpret_cast<std::uintptr_t>(&runtime));
    out.mov(x86::esi, x86::ecx);
    call_function(
        out, +[](Runtime* self, std::uint32_t number) { return (self->*Method)(number); });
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
        out.mov(workspace_cell(runtime::registers_cell + index), x86::gpd(index));
    for (const std::uint32_t index : vector_registers) {
        out.vmovss(workspace_cell(runtime::registers_cell + register_count + index),
                   x86::xmm(index));
    }
    call_runtime<&Runtime::unwind>(out, runtime);
    out.pop(x86::rcx);
    out.stc();
    out.ret();
}

/// It is seldom needed, so it keeps every register and its callers need save none.
void emit_modulo(x86::Assembler& out) {
    constexpr std::int32_t vector_bytes = 32;
    constexpr std::int32_t frame_bytes = register_count * vector_bytes;
    static_assert(general_registers.size() % 2 == 1, "the pushes must align the stack");
    const auto saved = [](std::uint32_t index) {
        return x86::ptr(x86::rsp, static_cast<std::int32_t>(index) * vector_bytes);
    };
    for (const std::uint32_t index : general_registers)
        out.push(x86::gpq(index));
    out.sub(x86::rsp, frame_bytes);
    for (const std::uint32_t index : vector_registers)
        out.vmovups(saved(index), x86::ymm(index));
    out.lea(x86::rdi, workspace_cell(runtime::arguments_cell));
    out.mov(x86::esi, x86::ecx);
    call_function(
        out, +[](runtime::Cell* cells, std::uint32_t count) {
            for (std::uint32_t lane = 0; lane < count; ++lane)
                cells[lane].number =
                    bytecode::modulo(cells[lane].number, cells[lane + ir::lanes].number);
        });
    for (const std::uint32_t index : vector_registers)
        out.vmovups(x86::ymm(index), saved(index));
    out.add(x86::rsp, frame_bytes);
    for (std::size_t index = general_registers.size(); index-- > 0;)
        out.pop(x86::gpq(general_registers[index]));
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
    routines.modulo = begin();
    emit_modulo(assembler);
    routines.enter = begin();
    emit_enter(assembler, modes);
    return routines;
}

} // namespace afterglow::vm::native
