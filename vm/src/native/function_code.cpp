#include "native/function_code.hpp"

#include "ir/fold.hpp"

namespace afterglow::vm::native {
namespace {

constexpr std::uint32_t bytes_of(Type type) {
    return sizeof(float) * (ir::is_wide(type) ? ir::lanes : 1);
}

Operand operand_at(Home home, Type type) {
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

} // namespace

x86::Vec vector_register(std::uint32_t index, Type type) {
    return ir::is_wide(type) ? x86::Vec(x86::ymm(index)) : x86::Vec(x86::xmm(index));
}

FunctionCode::FunctionCode(const ModuleEmission& module_emission, const ir::Function& source)
    : emission(module_emission), out(emission.assembler), function(source),
      placement(emission.module, function,
                {general_registers, preserved_registers, vector_registers},
                emission.runtime.workspace()) {}

Operand FunctionCode::place(Value value) const {
    return value == fused_load ? Operand(fused_cell)
                               : operand_at(placement.home(value), function[value].type);
}

Operand FunctionCode::operand(Value value) const {
    const Instruction& definition = function[value];
    if (definition.is_constant() && definition.type == Type::integer)
        return asmjit::Imm(definition.integer());
    return place(value);
}

x86::Gp FunctionCode::in_general(Value value, const x86::Gp& scratch) {
    const Operand source = operand(value);
    if (source.isReg())
        return source.as<x86::Gp>();
    move(scratch, source, Type::integer);
    return scratch;
}

x86::Vec FunctionCode::in_vector(Value value, std::uint32_t scratch) {
    const Operand source = place(value);
    if (source.isReg())
        return source.as<x86::Vec>();
    const x86::Vec loaded = vector_register(scratch, function[value].type);
    move(loaded, source, function[value].type);
    return loaded;
}

x86::Gp FunctionCode::general_for(Value value) const {
    const Home home = placement.home(value);
    return home.is_register() ? x86::gpd(home.index) : x86::eax;
}

x86::Vec FunctionCode::vector_for(Value value) const {
    const Home home = placement.home(value);
    return vector_register(home.is_register() ? home.index : 0, function[value].type);
}

void FunctionCode::finish(Value value, const Operand& result) {
    move(place(value), result, function[value].type);
}

// Leaves the flags alone. From memory to memory it goes through ecx or ymm2.
void FunctionCode::move(const Operand& to, const Operand& from, Type type) {
    if (to == from)
        return;
    if (to.isMem() && from.isMem()) {
        const Type carrier = ir::is_wide(type) ? type : Type::integer;
        const Operand scratch = ir::is_wide(type) ? Operand(x86::ymm2) : Operand(x86::ecx);
        move(scratch, from, carrier);
        move(to, scratch, carrier);
    } else if (type == Type::integer) {
        out.emit(Inst::kIdMov, to, from);
    } else if (to.isReg() && from.isReg()) {
        out.emit(Inst::kIdVmovaps, to, from);
    } else {
        out.emit(ir::is_wide(type) ? Inst::kIdVmovups : Inst::kIdVmovss, to, from);
    }
}

void FunctionCode::move(const std::vector<allocate::Move>& moves) {
    for (const allocate::Move& next : moves)
        move(operand_at(next.to, next.type), operand_at(next.from, next.type), next.type);
}

x86::Mem FunctionCode::all_lanes(std::uint32_t bits) const {
    return workspace_cell(emission.runtime.workspace().constant(bits, true), 0);
}

std::int32_t FunctionCode::offset_of(std::uint32_t region, std::uint32_t cell) const {
    return static_cast<std::int32_t>((emission.module.regions[region].cell + cell) * sizeof(float));
}

// Uses rax.
x86::Mem FunctionCode::address(std::uint32_t region, Value index, Type type) {
    if (function[index].is_constant())
        return x86::ptr(state_base, offset_of(region, function[index].immediate), bytes_of(type));
    x86::Gp offset = in_general(index, x86::eax);
    // A row whose first lanes are masked off may start just before its region. The vectorizer gives
    // such an index only as a sum with a negative constant, or as the phi after a bypass.
    const bool may_be_negative =
        ir::split_offset(function, index).offset < 0 ||
        (function[index].opcode == Opcode::phi && !function.blocks[function[index].block].repeats);
    if (ir::is_wide(type) && may_be_negative) {
        out.movsxd(x86::rax, offset);
        offset = x86::rax;
    }
    return x86::ptr(state_base, offset.r64(), 2, offset_of(region), bytes_of(type));
}

Label FunctionCode::exit_for(const Instruction& instruction) {
    std::vector<runtime::Witness> witnesses;
    for (const Value witness : instruction.witnessed()) {
        const Home home = placement.home(witness);
        const std::uint32_t first = home.kind == Home::Kind::cell ? 0
                                    : home.kind == Home::Kind::general
                                        ? runtime::registers_cell
                                        : runtime::registers_cell + register_count;
        witnesses.push_back({first + home.index, ir::is_integer(function[witness].type)});
    }
    exits_.emplace_back(out.newLabel(), emission.runtime.add_exit(instruction.site, witnesses));
    return exits_.back().first;
}

void FunctionCode::emit_slow_paths() {
    for (const std::function<void()>& slow_path : slow_paths)
        slow_path();
    for (const auto& [label, exit] : exits_) {
        out.bind(label);
        out.mov(x86::ecx, exit);
        out.jmp(emission.routines.unwind);
    }
}

} // namespace afterglow::vm::native
