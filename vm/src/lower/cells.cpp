#include "lower/lowering.hpp"

namespace afterglow::vm::lower {

FunctionLowering::Cell FunctionLowering::cell(const Expression& expression) {
    if (expression.op == Op::variable)
        return {expression.index};
    if (expression.op == Op::field) {
        const Value item = value(expression.operands[0]);
        check_item(item, expression);
        const PoolRegions& pool = program_.regions.pools[expression.operands[0].type.pool()];
        return {pool.first_field + expression.index, item};
    }

    const Array& array = program_.layout.arrays[expression.index];
    const bool is_grid = expression.op == Op::grid_element;
    const std::vector<Value> coordinates = numbers(expression.operands);
    const auto checked = [&](Value coordinate, std::uint32_t size) {
        const Value index = builder_.emit(Opcode::to_index, Type::integer, {coordinate});
        if (!function_[index].is_constant() || function_[index].immediate >= size)
            emit_at({.fault = is_grid ? ir::Fault::grid : ir::Fault::element,
                     .place = expression.place,
                     .subject = expression.index},
                    {.opcode = Opcode::check,
                     .condition = Condition::below,
                     .operands = {index, function_.constant(Type::integer, size)}},
                    coordinates);
        return index;
    };
    if (!is_grid)
        return {expression.index, checked(coordinates[0], array.size())};
    const Value x = checked(coordinates[0], array.width);
    const Value y = checked(coordinates[1], array.height);
    const Value row =
        builder_.emit(Opcode::multiply, y, function_.constant(Type::integer, array.width));
    return {expression.index, builder_.emit(Opcode::add, row, x)};
}

Value FunctionLowering::load(Cell cell) {
    return builder_.emit(Opcode::load, program_.module.regions[cell.region].type,
                         {cell.index == none ? function_.integer(0) : cell.index}, cell.region);
}

void FunctionLowering::store(Cell cell, Value value) {
    builder_.emit(Opcode::store, Type::nothing,
                  {cell.index == none ? function_.integer(0) : cell.index, value}, cell.region);
}

void FunctionLowering::add_to(std::uint32_t region, std::int32_t amount) {
    const Value before = load({region});
    store({region}, builder_.emit(Opcode::add, before, function_.integer(amount)));
}

// A cell may hold any float. What is no slot becomes the last one, which never holds an item.
Value FunctionLowering::stored_item(Value number, bytecode::Type type) {
    if (!type.is_item())
        return number;
    const Value slot = builder_.emit(Opcode::to_integer, Type::integer, {number});
    const std::uint32_t last = program_.layout.pools[type.pool()].slots - 1;
    return builder_.emit(Opcode::min_unsigned, slot, function_.constant(Type::integer, last));
}

Value FunctionLowering::local(std::uint32_t index) {
    const Value known = active_->bound[index];
    return known != none ? known : builder_.get(active_->first_local + index);
}

Value FunctionLowering::trace(const Expression& expression) {
    const Value item = value(expression.operands[0]);
    check_item(item, expression);
    const std::uint32_t pool = expression.operands[0].type.pool();
    const Field& field = program_.layout.pools[pool].fields[expression.index];
    return load(
        {program_.regions.pools[pool].first_field + field.trace.value_or(expression.index), item});
}

} // namespace afterglow::vm::lower
