// State::spawn and State::remove, in line.
#include "afterglow/core/state.hpp"
#include "lower/lowering.hpp"

namespace afterglow::vm::lower {

void FunctionLowering::check_item(Value item, const Expression& field) {
    if (item < usable_.size() && usable_[item])
        return;
    const std::uint32_t pool = field.operands[0].type.pool();
    const PoolRegions& regions = program_.regions.pools[pool];
    emit_at(
        {.fault = ir::Fault::field, .place = field.place, .subject = pool, .detail = field.index},
        {.opcode = Opcode::check,
         .condition = Condition::below_equal,
         .operands = {load({regions.epoch}), load({regions.status, item})}},
        {item});
}

Value FunctionLowering::usable(Value item) {
    usable_.resize(function_.values.size());
    usable_[item] = true;
    return item;
}

void FunctionLowering::require_alive(std::uint32_t pool, Value item, Label& otherwise) {
    const Value status = load({program_.regions.pools[pool].status, item});
    builder_.require(Condition::less, status, function_.integer(0), otherwise);
    function_.blocks[otherwise.back()].rare = true;
}

void FunctionLowering::touch(std::uint32_t pool, Value item) {
    builder_.emit(Opcode::touch, Type::nothing, {item}, program_.regions.pools[pool].touched);
}

Value FunctionLowering::spawn(const Expression& expression) {
    constexpr std::size_t max_inlined_fields = 24;
    const std::vector<Field>& fields = program_.layout.pools[expression.index].fields;
    const PoolRegions& regions = program_.regions.pools[expression.index];
    const auto ask_runtime = [&] {
        return serve({.service = ir::Service::spawn, .index = expression.index}, Type::integer,
                     {function_.constant(Type::integer, expression.place)}, expression.place);
    };
    if (!is_hot() || fields.size() > max_inlined_fields || !program_.may_grow(fields.size() + 16)) {
        builder_.add_work(static_cast<std::int32_t>(fields.size()));
        return usable(ask_runtime());
    }

    const std::uint32_t item = function_.add_local(Type::integer);
    Label has_room;
    Label is_full;
    Label end;
    builder_.branch(Condition::equal, load({regions.room}), function_.integer(0), is_full,
                    has_room);
    builder_.place(is_full);
    function_.blocks[builder_.block()].rare = true;
    builder_.set(item, ask_runtime());
    builder_.jump(end);

    builder_.place(has_room);
    const Value slot = load({regions.end});
    add_to(regions.end, 1);
    add_to(regions.count, 1);
    add_to(regions.room, -1);
    store({regions.status, slot}, function_.constant(Type::integer, alive_status));
    touch(expression.index, slot);
    for (std::uint32_t field = 0; field < fields.size(); ++field)
        store({regions.first_field + field, slot}, function_.number(fields[field].initial));
    builder_.set(item, slot);
    builder_.place(end);
    return usable(builder_.get(item));
}

void FunctionLowering::remove(const Expression& expression) {
    const std::uint32_t pool = expression.operands[0].type.pool();
    const PoolRegions& regions = program_.regions.pools[pool];
    const Value item = value(expression.operands[0]);
    Label end;
    require_alive(pool, item, end);
    store({regions.status, item}, load({regions.epoch}));
    add_to(regions.count, -1);
    builder_.place(end);
}

} // namespace afterglow::vm::lower
