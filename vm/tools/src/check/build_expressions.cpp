#include "check/builder.hpp"
#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

bool is_comparison(Op op) {
    return op >= Op::less && op <= Op::not_equal;
}

bool is_ordering(Op op) {
    return op >= Op::less && op <= Op::greater_equal;
}

bool gives_truth(const Expression& code) {
    return code.op >= Op::less && code.op <= Op::logical_or;
}

} // namespace

Value Builder::expression(const Source& source) {
    const auto descent = compilation_.enter_expression(source.span.place);
    const bool earlier = std::exchange(used_dt_, false);
    Value value = by_kind(source);
    value.code.is_timed |= used_dt_;
    used_dt_ = earlier || value.code.is_timed;
    return value;
}

Value Builder::by_kind(const Source& source) {
    switch (source.kind) {
    case ExpressionKind::number:
        return number_value(emit::constant(source.number));
    case ExpressionKind::string:
        return string(source);
    case ExpressionKind::name:
        return named(source.name);
    case ExpressionKind::operation:
        return operation(source);
    case ExpressionKind::call:
        return call(source, nullptr);
    case ExpressionKind::subscript:
        return subscript(source);
    case ExpressionKind::field:
        return field(source);
    default:
        reporter_.error(source.span, "expected a value, found a list");
        return {};
    }
}

Value Builder::scalar(const Source& source) {
    Value value = expression(source);
    if (tree_.classic && value.kind.is(Sort::array)) {
        return element(value.kind.index, emit::node(Op::element, value.kind.index,
                                                    source.span.place, emit::constant(0)));
    }
    if (value.kind.is_static() || value.kind.is(Sort::details)) {
        return mismatch(source, "a value", value.kind,
                        value.kind.is(Sort::array)  ? "one of its cells is `name[index]`"
                        : value.kind.is(Sort::pool) ? "`for (item in pool)` gives its items"
                                                    : "read one of its fields");
    }
    return value;
}

Value Builder::mismatch(const Source& source, std::string_view wanted, Kind found,
                        std::string hint) {
    if (!found.is(Sort::unknown) && !reporter_.would_drop(source.span.place)) {
        const bool called = instance_ != nullptr && instance_->first_call != 0 &&
                            !instance_->signature->arguments.empty();
        reporter_.error(source.span,
                        fmt::format("expected {}, found {}", wanted, compilation_.describe(found)),
                        std::move(hint),
                        called ? fmt::format("in `{}`, as called at {}", function_.name,
                                             reporter_.line_of(instance_->first_call))
                               : "");
    }
    return {};
}

Expression Builder::convert(Value value, Kind wanted, const Source& source, std::string hint) {
    if (wanted.is(Sort::item) && value.is_zero())
        return emit::constant(0, wanted.type());
    if (wanted.is(Sort::unknown) || wanted == value.kind ||
        (wanted.is_plain() && value.kind.is_plain()))
        return std::move(value.code);
    const Kind expected = wanted.is_plain() ? Kind{} : wanted;
    return mismatch(source, compilation_.describe(expected), value.kind, std::move(hint)).code;
}

Expression Builder::number(const Source& source) {
    return as_number(scalar(source), source);
}

Expression Builder::as_number(Value value, const Source& source) {
    if (value.kind.is(Sort::item)) {
        return mismatch(source, "a number", value.kind, "read one of its fields, as in `item.x`")
            .code;
    }
    saw_unknown_ = saw_unknown_ || value.kind.is(Sort::unknown);
    return std::move(value.code);
}

Expression Builder::condition(const Source& source) {
    Expression test = scalar(source).code;
    return tree_.classic && !gives_truth(test) ? emit::above_half(std::move(test))
                                               : std::move(test);
}

Value Builder::of_sort(const Source& source, Sort sort) {
    Value value = expression(source);
    if (value.kind.is(sort))
        return value;
    if (sort != Sort::item)
        return mismatch(source, sort == Sort::array ? "an array" : "a pool", value.kind);
    return mismatch(source, "an item", value.kind,
                    value.kind.is(Sort::pool)
                        ? "`for (item in pool)` and `spawn(pool)` give items"
                        : "what holds an item is marked with its pool, as in `var target: rocks;`");
}

Value Builder::operation(const Source& source) {
    if (is_comparison(source.op))
        return comparison(source);
    if (source.op == Op::select)
        return selection(source);
    if (source.op == Op::add)
        return number_value(sum(source));
    const bool logical = source.op >= Op::logical_not && source.op <= Op::logical_or;
    Expression code{.op = source.op, .place = source.span.place};
    code.operands.reserve(source.operands.size());
    for (const Source& operand : source.operands) {
        code.operands.push_back(logical                     ? condition(operand)
                                : source.op == Op::subtract ? arithmetic_operand(operand)
                                                            : number(operand));
    }
    return number_value(emit::fold(std::move(code)));
}

void Builder::refuse_join(const Source& operand) {
    reporter_.error(operand.span, "`+` does not join strings",
                    "put the value in braces, as in \"score {score}\"");
}

Expression Builder::sum(const Source& source) {
    Expression code{.op = Op::add, .place = source.span.place};
    bool joins = false;
    for (const Source& operand : source.operands) {
        Value value = scalar(operand);
        if (value.kind.is(Sort::string) && !std::exchange(joins, true))
            refuse_join(operand);
        code.operands.push_back(as_number(std::move(value), operand));
    }
    return emit::fold(std::move(code));
}

Expression Builder::arithmetic_operand(const Source& source) {
    Value value = scalar(source);
    return value.kind.is(Sort::string) ? mismatch(source, "a number", value.kind).code
                                       : as_number(std::move(value), source);
}

Value Builder::comparison(const Source& source) {
    const Source& first = source.operands[0];
    if (is_ordering(source.op) && first.kind == ExpressionKind::operation &&
        is_ordering(first.op)) {
        compilation_.warn(source.span, "this compares the 1 or 0 that the first comparison gives",
                          "write `low < x && x < high`");
    }
    // Beside the built-in `scene`, a name is first of all a scene's.
    const auto side = [&](const Source& own, const Source& other) {
        const bool scene = own.kind == ExpressionKind::name && other.kind == ExpressionKind::name &&
                           other.name.text == "scene" && !is_own("scene") &&
                           compilation_.find_scene(own.name.text);
        return scene ? scene_named(own.name) : scalar(own);
    };
    Value left = side(source.operands[0], source.operands[1]);
    Value right = side(source.operands[1], source.operands[0]);
    if (is_ordering(source.op) && (left.kind.is(Sort::string) || right.kind.is(Sort::string))) {
        reporter_.error(source.span, "strings have no order",
                        "compare them with `==` or `!=`, or their characters, as in `a[0] < b[0]`");
    }
    if (left.kind.is(Sort::item) && !right.is_zero())
        right.code = convert(right, left.kind, source.operands[1]);
    else if (right.kind.is(Sort::item) && !left.is_zero())
        left.code = convert(left, right.kind, source.operands[0]);
    if (tree_.classic && (source.op == Op::equal || source.op == Op::not_equal)) {
        Expression near = emit::nearly_equal(std::move(left.code), std::move(right.code));
        return number_value(source.op == Op::equal ? std::move(near)
                                                   : emit::maths(Op::logical_not, std::move(near)));
    }
    return number_value(emit::fold(
        emit::node(source.op, 0, source.span.place, std::move(left.code), std::move(right.code))));
}

Value Builder::selection(const Source& source) {
    Expression test = condition(source.operands[0]);
    Value chosen = scalar(source.operands[1]);
    Value other = scalar(source.operands[2]);
    Kind kind = chosen.is_zero() ? other.kind : chosen.kind;
    if (other.kind.is(Sort::unknown) ||
        (kind.is(Sort::string) && !other.is_zero() && other.kind.is_plain()))
        kind = other.kind;
    Value result{kind};
    if (test.is_constant()) {
        const Value& taken = test.value != 0 ? chosen : other;
        result.holder = taken.holder;
        result.known = taken.known;
    } else if (kind.is_plain()) {
        result.holder = own_holder(source.span.place);
        compilation_.inference.note_store(result.holder, chosen);
        compilation_.inference.note_store(result.holder, other);
    }
    Expression first = convert(std::move(chosen), kind, source.operands[1]);
    Expression second = convert(std::move(other), kind, source.operands[2]);
    result.code = emit::fold(emit::node(Op::select, 0, source.span.place, std::move(test),
                                        std::move(first), std::move(second)));
    return result;
}

Value Builder::element(std::uint32_t array, Expression code) {
    const syntax::Storage& storage = compilation_.storage_of(array);
    const Array& shape = compilation_.layout.arrays[array];
    Holder holder{storage.name.place};
    if (!code.operands.empty()) {
        const Expression& index = code.operands[0];
        const bool is_known =
            index.is_constant() && index.value >= 0 && index.value < max_state_cells;
        holder.column =
            is_known ? static_cast<std::uint32_t>(index.value) % shape.width : Holder::any_column;
        if (is_known && shape.rank == 2) {
            // The columns of a grid are each of their own kind, even one that is given nothing.
            compilation_.inference.contents().add(holder, holds::zero);
        }
    }
    return {compilation_.cell_kind(shape.refers_to, storage, holder), std::move(code), holder};
}

Value Builder::subscript(const Source& source) {
    const Source& base = source.operands[0];
    Value array = expression(base);
    const std::size_t indexes = source.operands.size() - 1;
    if (indexes == 1 && may_be_string(array))
        return character_of(source, std::move(array));
    Expression code{.op = indexes == 1 ? Op::element : Op::grid_element,
                    .index = array.kind.index,
                    .place = source.span.place};
    for (const Source& index : std::span(source.operands).subspan(1))
        code.operands.push_back(number(index));
    if (!array.kind.is(Sort::array)) {
        return mismatch(base, "an array", array.kind,
                        base.kind == ExpressionKind::subscript ? "a grid's cell is `name[x, y]`"
                        : array.kind.is(Sort::pool) ? "`for (item in pool)` gives its items"
                                                    : "");
    }
    const Array& shape = compilation_.array(array.kind.index);
    if (indexes > shape.rank) {
        reporter_.error(
            source.operands[shape.rank + 1].span,
            fmt::format("`{}` takes {}", shape.name, shape.rank == 1 ? "one index" : "two indexes"),
            shape.rank == 1 ? "a grid is declared as `array name[width, height];`" : "");
        return {};
    }
    return element(array.kind.index, std::move(code));
}

Value Builder::field(const Source& source) {
    const Source& base = source.operands[0];
    const syntax::Name& name = source.name;
    Value owner = expression(base);
    std::vector<std::string> names;
    if (owner.kind.is(Sort::details)) {
        names = compilation_.host.iterators[owner.kind.index].details;
        if (const auto found = std::ranges::find(names, name.text); found != names.end()) {
            owner.code.index += static_cast<std::uint32_t>(found - names.begin());
            return {{Sort::number}, std::move(owner.code), {}, owner.binding};
        }
    } else if (owner.kind.is(Sort::item)) {
        const std::vector<syntax::Storage>& fields = tree_.pools[owner.kind.index].fields;
        for (std::uint32_t index = 0; index < fields.size(); ++index) {
            if (fields[index].name.text == name.text) {
                const Field& field = compilation_.layout.pools[owner.kind.index].fields[index];
                const Holder holder{fields[index].name.place};
                return {compilation_.cell_kind(field.refers_to, fields[index], holder),
                        emit::node(Op::field, index, source.span.place, std::move(owner.code)),
                        holder};
            }
        }
        for (const syntax::Storage& field : fields)
            names.emplace_back(field.name.text);
    } else {
        return mismatch(
            base, "an item", owner.kind,
            owner.kind.is(Sort::array) ? "an array's size is `len(name)`"
            : owner.kind.is(Sort::pool)
                ? "there are `count(pool)` and `for (item in pool)`"
                : "what holds an item is marked with its pool, as in `var target: rocks;`");
    }
    if (reporter_.would_drop(name.place))
        return {};
    const std::string& holder = owner.kind.is(Sort::item)
                                    ? compilation_.layout.pools[owner.kind.index].name
                                    : compilation_.host.iterators[owner.kind.index].name;
    reporter_.error(name.span(), fmt::format("`{}` has no field `{}`", holder, name.text),
                    syntax::choices_hint(name.text, names));
    return {};
}

} // namespace afterglow::vm::check
