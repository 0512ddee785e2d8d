#include "lower/context.hpp"

namespace afterglow::vm::lower {

Value Context::serve(ir::Request request, Type type, std::vector<Value> arguments, Place place) {
    request.arguments = static_cast<std::uint32_t>(arguments.size());
    return emit_at({.place = place}, {.opcode = Opcode::serve,
                                      .type = type,
                                      .immediate = program.request_for(request),
                                      .operands = std::move(arguments)});
}

Value Context::ask(ir::Request request, std::vector<Value> arguments, Place place) {
    request.arguments = static_cast<std::uint32_t>(arguments.size());
    return builder.emit({.opcode = Opcode::ask,
                         .type = Type::number,
                         .immediate = program.request_for(request),
                         .site = add_site({.place = place}),
                         .operands = std::move(arguments)});
}

std::uint32_t Context::add_site(ir::Site site) {
    site.function = active->source;
    program.module.sites.push_back(site);
    return static_cast<std::uint32_t>(program.module.sites.size() - 1);
}

Value Context::emit_at(ir::Site site, ir::Instruction instruction, std::vector<Value> witnesses) {
    site.caller = active->caller;
    instruction.site = add_site(site);
    instruction.witnesses = static_cast<std::uint8_t>(witnesses.size() + active->witnesses.size());
    std::vector<Value>& operands = instruction.operands;
    operands.reserve(operands.size() + instruction.witnesses);
    operands.insert(operands.end(), witnesses.begin(), witnesses.end());
    operands.insert(operands.end(), active->witnesses.begin(), active->witnesses.end());
    return builder.emit(std::move(instruction));
}

Value Context::load(Cell cell) {
    return builder.emit(Opcode::load, program.module.regions[cell.region].type,
                        {cell.index == none ? function.integer(0) : cell.index}, cell.region);
}

void Context::store(Cell cell, Value value) {
    builder.emit(Opcode::store, Type::nothing,
                 {cell.index == none ? function.integer(0) : cell.index, value}, cell.region);
}

void Context::add_to(std::uint32_t region, std::int32_t amount) {
    const Value before = load({region});
    store({region}, builder.emit(Opcode::add, before, function.integer(amount)));
}

Value Context::local(std::uint32_t index) {
    const Value known = active->bound[index];
    return known != none ? known : builder.get(active->first_local + index);
}

void Context::pay(Place place, std::int32_t rate) {
    const std::int32_t work = builder.work() - outer_work;
    if (work > 0) {
        emit_at({.fault = ir::Fault::budget, .place = place},
                {.opcode = Opcode::spend, .immediate = static_cast<std::uint32_t>(work * rate)});
        builder.add_work(-work);
    }
}

} // namespace afterglow::vm::lower
