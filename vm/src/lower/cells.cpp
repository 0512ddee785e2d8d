// Finds the cell that an expression names, and checks its indexes.
#include "lower/lowering.hpp"

namespace afterglow::vm::lower {

Cell lower_cell(Context& context, const Expression& expression) {
    if (expression.op == Op::variable)
        return {expression.index};
    if (expression.op == Op::field || expression.op == Op::trace) {
        const Value item = lower_value(context, expression.operands[0]);
        check_item(context, item, expression);
        const std::uint32_t pool = expression.operands[0].type.pool();
        const auto trace = context.program.layout.pools[pool].fields[expression.index].trace;
        const std::uint32_t field = expression.op == Op::trace && trace ? *trace : expression.index;
        return {context.program.regions.pools[pool].first_field + field, item};
    }

    const Array& array = context.program.layout.arrays[expression.index];
    const bool is_grid = expression.op == Op::grid_element;
    const std::vector<Value> coordinates = lower_numbers(context, expression.operands);
    const auto checked = [&](Value coordinate, std::uint32_t size) {
        const Value index = context.builder.emit(Opcode::to_index, Type::integer, {coordinate});
        if (!context.function[index].is_constant() || context.function[index].immediate >= size)
            context.emit_at({.fault = is_grid ? ir::Fault::grid : ir::Fault::element,
                             .place = expression.place,
                             .subject = expression.index},
                            {.opcode = Opcode::check,
                             .condition = Condition::below,
                             .operands = {index, context.function.constant(Type::integer, size)}},
                            coordinates);
        return index;
    };
    if (!is_grid)
        return {expression.index, checked(coordinates[0], array.size())};
    const Value x = checked(coordinates[0], array.width);
    const Value y = checked(coordinates[1], array.height);
    const Value row = context.builder.emit(Opcode::multiply, y,
                                           context.function.constant(Type::integer, array.width));
    return {expression.index, context.builder.emit(Opcode::add, row, x)};
}

// A cell may hold any float. What is no slot becomes the last one, which never holds an item.
Value stored_item(Context& context, Value number, bytecode::Type type) {
    if (!type.is_item())
        return number;
    const Value slot = context.builder.emit(Opcode::to_integer, Type::integer, {number});
    const std::uint32_t last = context.program.layout.pools[type.pool()].slots - 1;
    return context.builder.emit(Opcode::min_unsigned, slot,
                                context.function.constant(Type::integer, last));
}

} // namespace afterglow::vm::lower
