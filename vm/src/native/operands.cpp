#include "ir/fold.hpp"
#include "native/emitter.hpp"

namespace afterglow::vm::native {
namespace {

constexpr std::uint32_t bytes_of(Type type) {
    return sizeof(float) * (ir::is_wide(type) ? ir::lanes : 1);
}

} // namespace

x86::Vec FunctionEmitter::vector_register(std::uint32_t index, Type type) {
    return ir::is_wide(type) ? x86::Vec(x86::ymm(index)) : x86::Vec(x86::xmm(index));
}

Operand FunctionEmitter::operand_at(Home home, Type type) {
    switch (home.kind) {
    case Home::Kind::general:
        return x86::gpd(home.index);
    case Home::Kind::vector:
        return vector_register(home.index, type);
    case Home::Kind::cell:
        break;
    }
    return workspace_cell(home.index, bytes_of(type));
}

Operand FunctionEmitter::place(Value value) const {
    return value == fused_load_ ? Operand(fused_cell_)
                                : operand_at(placement_.home(value), function_[value].type);
}

Operand FunctionEmitter::operand(Value value) const {
    const Instruction& definition = function_[value];
    if (definition.is_constant() && definition.type == Type::integer)
        return asmjit::Imm(definition.integer());
    return place(value);
}

x86::Gp FunctionEmitter::in_general(Value value, const x86::Gp& scratch) {
    const Operand source = operand(value);
    if (source.isReg())
        return source.as<x86::Gp>();
    move(scratch, source, Type::integer);
    return scratch;
}

x86::Vec FunctionEmitter::in_vector(Value value, std::uint32_t scratch) {
    const Operand source = place(value);
    if (source.isReg())
        return source.as<x86::Vec>();
    const x86::Vec loaded = vector_register(scratch, function_[value].type);
    move(loaded, source, function_[value].type);
    return loaded;
}

x86::Gp FunctionEmitter::general_for(Value value) const {
    const Home home = placement_.home(value);
    return home.is_register() ? x86::gpd(home.index) : x86::eax;
}

x86::Vec FunctionEmitter::vector_for(Value value) const {
    const Home home = placement_.home(value);
    return vector_register(home.is_register() ? home.index : 0, function_[value].type);
}

void FunctionEmitter::finish(Value value, const Operand& result) {
    move(place(value), result, function_[value].type);
}

// Leaves the flags alone. From memory to memory it goes through ecx or ymm2.
void FunctionEmitter::move(const Operand& to, const Operand& from, Type type) {
    if (to == from)
        return;
    if (to.isMem() && from.isMem()) {
        const Type carrier = ir::is_wide(type) ? type : Type::integer;
        const Operand scratch = ir::is_wide(type) ? Operand(x86::ymm2) : Operand(x86::ecx);
        move(scratch, from, carrier);
        move(to, scratch, carrier);
    } else if (type == Type::integer) {
        out_.emit(Inst::kIdMov, to, from);
    } else if (to.isReg() && from.isReg()) {
        out_.emit(Inst::kIdVmovaps, to, from);
    } else {
        out_.emit(ir::is_wide(type) ? Inst::kIdVmovups : Inst::kIdVmovss, to, from);
    }
}

void FunctionEmitter::move(const std::vector<allocate::Move>& moves) {
    for (const allocate::Move& next : moves)
        move(operand_at(next.to, next.type), operand_at(next.from, next.type), next.type);
}

x86::Mem FunctionEmitter::all_lanes(std::uint32_t bits) const {
    return workspace_cell(emission_.runtime.workspace().constant(bits, true), 0);
}

// Uses rax.
x86::Mem FunctionEmitter::address(std::uint32_t region, Value index, Type type) {
    const std::uint32_t first = emission_.module.regions[region].cell;
    const auto bytes = [](std::uint32_t cell) {
        return static_cast<std::int32_t>(cell * sizeof(float));
    };
    if (function_[index].is_constant())
        return x86::ptr(state_base, bytes(first + function_[index].immediate), bytes_of(type));
    x86::Gp offset = in_general(index, x86::eax);
    // Lanes that are masked off may lie just before a region.
    const bool may_be_negative = ir::split_offset(function_, index).offset < 0 ||
                                 (function_[index].opcode == Opcode::phi &&
                                  !function_.blocks[function_[index].block].repeats);
    if (ir::is_wide(type) && may_be_negative) {
        out_.movsxd(x86::rax, offset);
        offset = x86::rax;
    }
    return x86::ptr(state_base, offset.r64(), 2, bytes(first), bytes_of(type));
}

} // namespace afterglow::vm::native
