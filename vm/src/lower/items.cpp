// State::spawn and State::remove, in line.
#include "afterglow/core/state.hpp"
#include "lower/lowering.hpp"

namespace afterglow::vm::lower {

void check_item(Context& context, Value item, const Expression& field) {
    if (item < context.usable.size() && context.usable[item])
        return;
    const std::uint32_t pool = field.operands[0].type.pool();
    const PoolRegions& regions = context.program.regions.pools[pool];
    context.emit_at(
        {.fault = ir::Fault::field, .place = field.place, .subject = pool, .detail = field.index},
        {.opcode = Opcode::check,
         .condition = Condition::below_equal,
         .operands = {context.load({regions.epoch}), context.load({regions.status, item})}},
        {item});
}

Value usable(Context& context, Value item) {
    context.usable.resize(context.function.values.size());
    context.usable[item] = true;
    return item;
}

void require_alive(Context& context, std::uint32_t pool, Value item, Label& otherwise) {
    const Value status = context.load({context.program.regions.pools[pool].status, item});
    context.builder.require(Condition::less, status, context.function.integer(0), otherwise);
    context.function.blocks[otherwise.back()].rare = true;
}

void touch(Context& context, std::uint32_t pool, Value item) {
    context.builder.emit(Opcode::touch, Type::nothing, {item},
                         context.program.regions.pools[pool].touched);
}

Value lower_spawn(Context& context, const Expression& expression) {
    constexpr std::size_t max_inlined_fields = 24;
    const std::vector<Field>& fields = context.program.layout.pools[expression.index].fields;
    const PoolRegions& regions = context.program.regions.pools[expression.index];
    const auto ask_runtime = [&] {
        return context.serve({.op = Op::spawn, .index = expression.index}, Type::integer,
                             {context.function.constant(Type::integer, expression.place)},
                             expression.place);
    };
    if (!context.is_hot() || fields.size() > max_inlined_fields ||
        !context.program.may_grow(fields.size() + 16)) {
        context.builder.add_work(static_cast<std::int32_t>(fields.size()));
        return usable(context, ask_runtime());
    }

    const std::uint32_t item = context.function.add_local(Type::integer);
    Label has_room;
    Label is_full;
    Label end;
    context.builder.branch(Condition::equal, context.load({regions.room}),
                           context.function.integer(0), is_full, has_room);
    context.builder.place(is_full);
    context.function.blocks[context.builder.block()].rare = true;
    context.builder.set(item, ask_runtime());
    context.builder.jump(end);

    context.builder.place(has_room);
    const Value slot = context.load({regions.end});
    context.add_to(regions.end, 1);
    context.add_to(regions.count, 1);
    context.add_to(regions.room, -1);
    context.store({regions.status, slot}, context.function.constant(Type::integer, alive_status));
    touch(context, expression.index, slot);
    for (std::uint32_t field = 0; field < fields.size(); ++field)
        context.store({regions.first_field + field, slot},
                      context.function.number(fields[field].initial));
    context.builder.set(item, slot);
    context.builder.place(end);
    return usable(context, context.builder.get(item));
}

void lower_remove(Context& context, const Expression& expression) {
    const std::uint32_t pool = expression.operands[0].type.pool();
    const PoolRegions& regions = context.program.regions.pools[pool];
    const Value item = lower_value(context, expression.operands[0]);
    Label end;
    require_alive(context, pool, item, end);
    context.store({regions.status, item}, context.load({regions.epoch}));
    context.add_to(regions.count, -1);
    context.builder.place(end);
}

} // namespace afterglow::vm::lower
