#include "check/builder.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {

Value Builder::call_builtin(const Source& source, const Builtin& builtin) {
    const std::vector<Source>& given = source.operands;
    const Place place = source.name.place;
    const auto whole = [](std::uint32_t count) {
        return number_value(emit::constant(static_cast<float>(count)));
    };
    switch (builtin.rule) {
    case Rule::length:
    case Rule::width:
    case Rule::height: {
        Value value = expression(given[0]);
        if (builtin.rule == Rule::length && may_be_string(value))
            return string_length(source, std::move(value));
        const Kind kind = value.kind;
        if (!kind.is(Sort::array)) {
            return mismatch(
                given[0], builtin.rule == Rule::length ? "an array or a string" : "an array", kind,
                kind.is(Sort::pool) ? "there are `count(pool)` and `capacity(pool)`" : "");
        }
        const Array& array = compilation_.array(kind.index);
        return whole(builtin.rule == Rule::length  ? array.size()
                     : builtin.rule == Rule::width ? array.width
                                                   : array.height);
    }
    case Rule::capacity:
    case Rule::of_pool: {
        const Value pool = of_sort(given[0], Sort::pool);
        if (!pool.kind.is(Sort::pool))
            return {};
        if (builtin.rule == Rule::capacity)
            return whole(compilation_.capacity(pool.kind.index));
        return {builtin.op == Op::spawn ? item_of(pool) : Kind{},
                emit::node(builtin.op, pool.kind.index, place)};
    }
    case Rule::alive:
        return number_value(item_operation(Op::alive, source));
    case Rule::slice:
        return slice(source);
    case Rule::every:
        return every(source);
    case Rule::done:
        return sequence_done(source);
    default:
        return builtin_maths(source, builtin);
    }
}

Expression Builder::item_operation(Op op, const Source& call) {
    const Source& item = call.operands[0];
    if (item.kind == syntax::ExpressionKind::number && item.number == 0)
        return emit::constant(0);
    return emit::node(op, 0, call.name.place, of_sort(item, Sort::item).code);
}

Value Builder::builtin_maths(const Source& source, const Builtin& builtin) {
    Expression code{.op = builtin.op, .place = source.name.place};
    if (source.operands.size() > bytecode::max_operands) {
        return wrong_count(source.name, source.operands,
                           "limited to " + std::to_string(bytecode::max_operands));
    }
    std::vector<Expression>& operands = code.operands;
    // `min` and `max` give one of their arguments, as in `farthest = max(farthest, scene)`.
    const Holder holder = builtin.rule == Rule::chain ? own_holder(source.name.place) : Holder{};
    for (const Source& argument : source.operands) {
        if (builtin.rule == Rule::chain && operands.size() == 2)
            code = emit::node(builtin.op, 0, source.name.place, emit::fold(std::move(code)));
        Value value = scalar(argument);
        if (holder.place != 0 && value.kind.is_plain())
            compilation_.inference.note_store(holder, value);
        operands.push_back(as_number(std::move(value), argument));
    }
    if (builtin.rule == Rule::line_noise || builtin.rule == Rule::scale) {
        operands.push_back(emit::constant(builtin.value));
    } else if (builtin.rule == Rule::from_zero) {
        operands.insert(operands.begin(), emit::constant(0));
    } else if (builtin.rule == Rule::distance) {
        const std::size_t axes = operands.size() / 2;
        for (std::size_t axis = 0; axis < axes; ++axis) {
            operands[axis] = emit::maths(Op::subtract, std::move(operands[axis]),
                                         std::move(operands[axes + axis]));
        }
        operands.resize(axes);
    }
    return {{Sort::number}, emit::fold(std::move(code)), holder};
}

void Builder::builtin_statement(const Source& source, const Builtin& builtin, Block& into) {
    const std::span<const Source> given = source.operands;
    const Place place = source.name.place;
    switch (builtin.rule) {
    case Rule::remove:
        into.push_back(emit::call(item_operation(Op::remove, source)));
        break;
    case Rule::clear:
        into.push_back(
            emit::call(emit::node(Op::clear, of_sort(given[0], Sort::pool).kind.index, place)));
        break;
    case Rule::print:
        into.push_back(emit::call(message(Op::print, "", given, place)));
        break;
    case Rule::assertion: {
        Expression failed = emit::maths(Op::logical_not, condition(given[0]));
        into.push_back(emit::when(
            std::move(failed),
            emit::call(given.size() == 1
                           ? emit::node(Op::fail, 0, place)
                           : message(Op::fail, "assertion failed: ", given.subspan(1), place))));
        break;
    }
    case Rule::fill:
        fill(source, into);
        break;
    case Rule::copy:
        copy(source, into);
        break;
    case Rule::teleport:
        teleport(source, into);
        break;
    case Rule::restart:
        restart(source, into);
        break;
    default:
        into.push_back(emit::call(emit::node(builtin.op, 0, place)));
    }
}

void Builder::fill(const Source& source, Block& into) {
    const Kind array = of_sort(source.operands[0], Sort::array).kind;
    Value value = scalar(source.operands[1]);
    if (!array.is(Sort::array))
        return;
    const std::uint32_t index = add_local("", {});
    Value cell = element(
        array.index, emit::node(Op::element, array.index, source.name.place, emit::local(index)));
    Expression filling = stored_value(cell, std::move(value), source.operands[1]);
    if (!filling.is_constant()) {
        const Expression once = emit::local(add_local("", cell.kind));
        into.push_back(emit::store(once, std::exchange(filling, once)));
    }
    into.push_back(emit::count_up(index, static_cast<float>(compilation_.array(array.index).size()),
                                  emit::store(std::move(cell.code), std::move(filling))));
}

void Builder::copy(const Source& source, Block& into) {
    const Kind to = of_sort(source.operands[0], Sort::array).kind;
    const Kind from = of_sort(source.operands[1], Sort::array).kind;
    if (!to.is(Sort::array) || !from.is(Sort::array))
        return;
    const Array& target = compilation_.array(to.index);
    const Array& origin = compilation_.array(from.index);
    const bool by_rows = target.rank == 2 && origin.rank == 2 && target.width != origin.width;
    const std::uint32_t y = by_rows ? add_local("", {}) : 0;
    const std::uint32_t x = add_local("", {});
    const auto cell = [&](std::uint32_t array) {
        const Place place = source.name.place;
        return element(array, by_rows ? emit::node(Op::grid_element, array, place, emit::local(x),
                                                   emit::local(y))
                                      : emit::node(Op::element, array, place, emit::local(x)));
    };
    const auto least = [](std::uint32_t first, std::uint32_t second) {
        return static_cast<float>(std::min(first, second));
    };
    Value written = cell(to.index);
    const Value read = cell(from.index);
    if (by_rows || target.width == origin.width || (target.height == 1 && origin.height == 1)) {
        compilation_.inference.contents().link_columns(read.holder.place, written.holder.place);
        written.holder = {};
    }
    bytecode::Statement store =
        emit::store(written.code, stored_value(written, read, source.operands[1]));
    into.push_back(
        by_rows
            ? emit::count_up(y, least(target.height, origin.height),
                             emit::count_up(x, least(target.width, origin.width), std::move(store)))
            : emit::count_up(x, least(target.size(), origin.size()), std::move(store)));
}

void Builder::teleport(const Source& source, Block& into) {
    Value item = of_sort(source.operands[0], Sort::item);
    if (!item.kind.is(Sort::item))
        return;
    if (emit::has_effects(item.code)) {
        const Expression held = emit::local(add_local("", item.kind));
        into.push_back(emit::store(held, std::exchange(item.code, held)));
    }
    const Pool& pool = compilation_.layout.pools[item.kind.index];
    for (const std::string& name : compilation_.host.traced_fields) {
        if (const Field* field = pool.find_field(name)) {
            const Expression cell =
                emit::node(Op::field, static_cast<std::uint32_t>(field - pool.fields.data()),
                           source.name.place, item.code);
            into.push_back(emit::store(cell, cell));
            into.back().teleports = true;
        }
    }
}

} // namespace afterglow::vm::check
