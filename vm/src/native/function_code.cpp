#include "native/function_code.hpp"

namespace afterglow::vm::native {
namespace {

Operand operand_at(Home home, Type type) {
    switch (home.kind) {
    case Home::Kind::general:
        return general_register(home.index, type);
    case Home::Kind::vector:
        return vector_register(home.index, type);
    case Home::Kind::cell:
        break;
    }
    return workspace_cell(home.index, bytes_of(type));
}

} // namespace

x86::Gp general_register(std::uint32_t index, Type type) {
    return type == Type::long_integer ? x86::Gp(x86::gpq(index)) : x86::Gp(x86::gpd(index));
}

x86::Vec vector_register(std::uint32_t index, Type type) {
    return ir::is_wide(type) ? x86::Vec(x86::ymm(index)) : x86::Vec(x86::xmm(index));
}

FunctionCode::FunctionCode(const ModuleEmission& module_emission, const ir::Function& source)
    : emission(module_emission), out(emission.assembler), function(source),
      placement(emission.module, function,
                {general_registers, preserved_registers, vector_registers},
                emission.runtime.workspace()) {}

Operand FunctionCode::place(Value value) const {
    return operand_at(placement.home(value), function[value].type);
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
    return general_register(home.is_register() ? home.index : 0, function[value].type);
}

x86::Vec FunctionCode::vector_for(Value value) const {
    const Home home = placement.home(value);
    return vector_register(home.is_register() ? home.index : 0, function[value].type);
}

void FunctionCode::finish(Value value, const Operand& result) {
    move(place(value), result, function[value].type);
}

// Leaves the flags alone. From memory to memory it goes through rcx or ymm2.
void FunctionCode::move(const Operand& to, const Operand& from, Type type) {
    if (to == from)
        return;
    if (to.isMem() && from.isMem()) {
        const Type carrier = type == Type::number ? Type::integer : type;
        const Operand scratch =
            ir::is_wide(type) ? Operand(x86::ymm2) : general_register(x86::Gp::kIdCx, type);
        move(scratch, from, carrier);
        move(to, scratch, carrier);
    } else if (ir::is_scalar_integer(type)) {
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
x86::Mem FunctionCode::address(const Instruction& access, Type type) {
    const std::uint32_t region = access.immediate;
    const Value index = access.operands[0];
    if (function[index].is_constant())
        return x86::ptr(state_base, offset_of(region, function[index].immediate), bytes_of(type));
    x86::Gp offset = in_general(index, x86::eax);
    if (access.may_start_before_region) {
        out.movsxd(x86::rax, offset);
        offset = x86::rax;
    }
    return x86::ptr(state_base, offset.r64(), 2, offset_of(region), bytes_of(type));
}

Label FunctionCode::exit_for(const Instruction& instruction) {
    const std::uint32_t exit =
        emission.runtime.add_exit(instruction.site, placement.witnesses_of(instruction));
    const Label label = out.newLabel();
    slow_paths.emplace_back([this, label, exit] {
        out.bind(label);
        out.mov(x86::ecx, exit);
        out.jmp(emission.routines.unwind);
    });
    return label;
}

} // namespace afterglow::vm::native
