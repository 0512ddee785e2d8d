#include "check/builtins.hpp"
#include "check/infer/declarations.hpp"
#include "check/infer/rules.hpp"
#include "code_builder.hpp"
#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

constexpr std::string_view mark_hint =
    "what holds an item is marked with its pool, as in `var target: rocks;`";

/// An operator's result, with the constant that it folds to, if any.
Value fold_operator(Op op, const Value& left, const Value& right) {
    if (!left.constant)
        return number_value();
    Expression code = emit::node(op, 0, 0, emit::constant(*left.constant));
    if (bytecode::operation(op).operands > 1)
        code.operands.push_back(right.constant ? emit::constant(*right.constant) : emit::local(0));
    code = emit::fold(std::move(code));
    return code.is_constant() ? number_value(code.value) : number_value();
}

Value check_condition(Context& context, const Source& source) {
    Value test = check_scalar(context, source);
    if (context.script.tree.classic && test.constant)
        test.constant = emit::above_half(emit::constant(*test.constant)).value;
    return test;
}

/// An `inline` that is not a constant is written out at each use.
Value expand_inline(Context& context, const Symbol& symbol, Body& owner) {
    Body* const body = std::exchange(context.body, &owner);
    const bool was_in_inline = std::exchange(context.in_inline, true);
    const Value value = check_expression(context, *symbol.definition);
    context.body = body;
    context.in_inline = was_in_inline;
    return value;
}

Value check_local(Context& context, const Symbol& symbol) {
    Value value = context.holders.read(context.body->holder_of(symbol));
    if (symbol.is(SymbolKind::local_inline))
        return value.constant ? value : expand_inline(context, symbol, *context.body);
    if (symbol.is(SymbolKind::parameter))
        value.kind = context.body->arguments[symbol.index];
    value.target = symbol.is(SymbolKind::loop_variable) ? Target::loop_variable : Target::local;
    return value;
}

Value read_state(Context& context, const syntax::Name& declared) {
    Value value = context.holders.read(declared.symbol);
    value.target = Target::state;
    return value;
}

Value built_in_value(const Layout& layout, const Builtin& builtin) {
    if (builtin.op == Op::scene)
        return {{Sort::number}, {}, holds::scenes};
    if (builtin.rule == Rule::value)
        return number_value();
    Value value = number_value(builtin.rule == Rule::dt ? 1 / layout.rate : builtin.value);
    value.is_timed = builtin.rule == Rule::dt;
    return value;
}

Value check_name(Context& context, const Source& source) {
    const Symbol& symbol = context.script[source.name];
    Types& types = context.inference.types;
    switch (symbol.kind) {
    case SymbolKind::built_in:
        return built_in_value(types.layout, builtins()[symbol.index]);
    case SymbolKind::host_function: {
        std::uint32_t no_body = 0;
        return check_call(context, source, no_body);
    }
    case SymbolKind::host_constant:
        return number_value(context.script.host.constants[symbol.index].value);
    case SymbolKind::scene:
    case SymbolKind::asset:
        return types.holders[source.name.symbol];
    case SymbolKind::variable:
        return read_state(context, symbol.name);
    case SymbolKind::array:
        return value_of({Sort::array, symbol.index});
    case SymbolKind::pool:
        return value_of({Sort::pool, symbol.index});
    case SymbolKind::global_inline: {
        context.uses_inline = true;
        const std::optional<Value> value = inline_value(context.inference, symbol);
        if (!value || value->constant || context.is_probe)
            return value.value_or(Value{});
        return expand_inline(context, symbol, types.bodies[0]);
    }
    default:
        return symbol.is_local() ? check_local(context, symbol) : Value{};
    }
}

Value check_comparison(Context& context, const Source& source) {
    const Value left = check_scalar(context, source.operands[0]);
    const Value right = check_scalar(context, source.operands[1]);
    const bool is_ordering = bytecode::is_ordering(source.op);
    if (is_ordering && (left.is(Sort::string) || right.is(Sort::string))) {
        context.error(source.span, "strings have no order",
                      "compare them with `==` or `!=`, or their characters, as in `a[0] < b[0]`");
    }
    if (left.is(Sort::item))
        require_kind(context, right, left.kind, source.operands[1]);
    else if (right.is(Sort::item))
        require_kind(context, left, right.kind, source.operands[0]);
    if (is_ordering || !context.script.tree.classic || !left.constant || !right.constant)
        return fold_operator(source.op, left, right);
    const Expression near =
        emit::nearly_equal(emit::constant(*left.constant), emit::constant(*right.constant));
    return number_value(source.op == Op::equal ? near.value : 1 - near.value);
}

Value check_selection(Context& context, const Source& source) {
    const Value test = check_condition(context, source.operands[0]);
    const Value chosen = check_scalar(context, source.operands[1]);
    const Value other = check_scalar(context, source.operands[2]);
    // A 0 fits either side, and a string beside any other number makes a number.
    const bool mixes = chosen.is(Sort::string) && other.is(Sort::number) && !other.is_zero();
    const bool is_open = chosen.is_zero() || (chosen.kind.is_plain() && other.is(Sort::unknown));
    const Kind kind = is_open || mixes ? other.kind : chosen.kind;
    require_kind(context, chosen, kind, source.operands[1]);
    require_kind(context, other, kind, source.operands[2]);
    Value result = !test.constant        ? Value{.holds = chosen.holds | other.holds}
                   : *test.constant != 0 ? chosen
                                         : other;
    result.kind = kind;
    if (result.constant && kind.is(Sort::string)) // A 0 in place of a string is "".
        result.holds = holds::string;
    return result;
}

Value check_operation(Context& context, const Source& source) {
    if (bytecode::is_comparison(source.op))
        return check_comparison(context, source);
    if (source.op == Op::select)
        return check_selection(context, source);
    std::array<Value, 2> values;
    for (std::size_t index = 0; index < source.operands.size(); ++index) {
        const Source& operand = source.operands[index];
        if (bytecode::is_logical(source.op)) {
            values[index] = check_condition(context, operand);
            continue;
        }
        Value value = check_scalar(context, operand);
        if (value.is(Sort::string) && source.op == Op::add && !values[0].is(Sort::string))
            refuse_join(context, operand);
        else if (value.is(Sort::string) && source.op == Op::subtract)
            value = context.mismatch(operand, "a number", value.kind);
        values[index] = as_number(context, value, operand);
    }
    return fold_operator(source.op, values[0], values[1]);
}

Value check_string(Context& context, const Source& source) {
    std::size_t count = 0;
    check_insertions(context, source, count);
    context.has_effects |= count > 0;
    if (count > 0)
        return text_value();
    return text_value(
        context.inference.types.strings.value_of(context.script.tree.text_of(source)));
}

Value check_subscript(Context& context, const Source& source) {
    const Source& base = source.operands[0];
    const std::span<const Source> indexes = std::span(source.operands).subspan(1);
    const Value array = check_expression(context, base);
    const Value x = check_number(context, indexes[0]);
    for (const Source& index : indexes.subspan(1))
        check_number(context, index);
    if (indexes.size() == 1 && array.may_be_string()) {
        context.has_effects = true;
        return number_value();
    }
    if (!array.is(Sort::array)) {
        return context.mismatch(base, "an array", array.kind,
                                base.kind == ExpressionKind::subscript
                                    ? "a grid's cell is `name[x, y]`"
                                : array.is(Sort::pool) ? "`for (item in pool)` gives its items"
                                                       : "");
    }
    const Array& shape = sized_array(context.inference, array.kind.index);
    if (indexes.size() <= shape.rank)
        return read_cell(context, array.kind, x.constant);
    context.error(
        indexes[shape.rank].span,
        fmt::format("`{}` takes {}", shape.name, shape.rank == 1 ? "one index" : "two indexes"),
        shape.rank == 1 ? "a grid is declared as `array name[width, height];`" : "");
    return {};
}

Value check_field(Context& context, const Source& source, std::uint32_t& index) {
    const Resolved& script = context.script;
    const syntax::Name& name = source.name;
    const Kind owner = check_expression(context, source.operands[0]).kind;
    if (owner.is(Sort::item)) {
        const std::vector<syntax::Storage>& fields = script.tree.pools[owner.index].fields;
        for (index = 0; index < fields.size(); ++index)
            if (fields[index].name.text == name.text)
                return read_state(context, fields[index].name);
    } else if (owner.is(Sort::details)) {
        const std::vector<std::string>& details = script.host.iterators[owner.index].details;
        for (index = 0; index < details.size(); ++index)
            if (details[index] == name.text)
                return {.kind = {}, .holds = holds::number, .target = Target::loop_variable};
    } else {
        return context.mismatch(source.operands[0], "an item", owner,
                                owner.is(Sort::array) ? "an array's size is `len(name)`"
                                : owner.is(Sort::pool)
                                    ? "there are `count(pool)` and `for (item in pool)`"
                                    : mark_hint);
    }
    if (context.fail_at(name.place)) {
        context.error(name.span(),
                      fmt::format("`{}` has no field `{}`",
                                  owner.is(Sort::item) ? script.tree.pools[owner.index].name.text
                                                       : script.host.iterators[owner.index].name,
                                  name.text),
                      syntax::choices_hint(name.text, field_names(script, owner)));
    }
    return {};
}

/// `index` is for Fact::index.
Value apply_rule(Context& context, const Source& source, std::uint32_t& index) {
    switch (source.kind) {
    case ExpressionKind::number:
        return number_value(source.number);
    case ExpressionKind::string:
        return check_string(context, source);
    case ExpressionKind::name:
        return check_name(context, source);
    case ExpressionKind::operation:
        return check_operation(context, source);
    case ExpressionKind::call:
        return check_call(context, source, index);
    case ExpressionKind::subscript:
        return check_subscript(context, source);
    case ExpressionKind::field:
        return check_field(context, source, index);
    default:
        context.error(source.span, "expected a value, found a list");
        return {};
    }
}

} // namespace

Value check_expression(Context& context, const Source& source) {
    Inference& inference = context.inference;
    if (++inference.depth > syntax::max_chain) {
        inference.reporter.abandon(
            {source.span.place}, "this is nested too deeply",
            fmt::format("with each `inline` written out, an expression may be {} deep",
                        syntax::max_chain));
    }
    if (context.in_inline && context.counts_nodes) // The others were counted with their body.
        inference.count_nodes(source.span.place, 1);
    const bool dt_came_before = std::exchange(context.uses_dt, false);
    std::uint32_t index = 0;
    Value value = apply_rule(context, source, index);
    value.is_timed |= context.uses_dt;
    context.uses_dt = dt_came_before || value.is_timed;
    --inference.depth;

    // A probe of an `inline` knows less than its uses do, and must not overwrite what they found.
    Fact& fact = context.body->facts[source.id];
    if (!context.is_probe || fact.kind.is(Sort::unknown))
        fact = {value, index};
    return value;
}

Value check_scalar(Context& context, const Source& source) {
    const Value value = check_expression(context, source);
    if (context.script.tree.classic && value.is(Sort::array))
        return read_cell(context, value.kind, 0);
    if (!value.kind.is_static() && !value.is(Sort::details))
        return value;
    return context.mismatch(source, "a value", value.kind,
                            value.is(Sort::array)  ? "one of its cells is `name[index]`"
                            : value.is(Sort::pool) ? "`for (item in pool)` gives its items"
                                                   : "read one of its fields");
}

Value check_number(Context& context, const Source& source) {
    return as_number(context, check_scalar(context, source), source);
}

Value as_number(Context& context, const Value& value, const Source& source) {
    context.uses_unknown |= value.is(Sort::unknown);
    if (!value.is(Sort::item))
        return value;
    return context.mismatch(source, "a number", value.kind,
                            "read one of its fields, as in `item.x`");
}

Value check_sort(Context& context, const Source& source, Sort sort) {
    const Value value = check_expression(context, source);
    if (value.is(sort))
        return value;
    if (sort != Sort::item)
        return context.mismatch(source, sort == Sort::array ? "an array" : "a pool", value.kind);
    return context.mismatch(
        source, "an item", value.kind,
        value.is(Sort::pool) ? "`for (item in pool)` and `spawn(pool)` give items" : mark_hint);
}

void require_kind(Context& context, const Value& value, Kind wanted, const Source& source) {
    const bool fits = wanted.is(Sort::unknown) || wanted == value.kind ||
                      (wanted.is(Sort::item) && value.is_zero()) ||
                      (wanted.is_plain() && value.kind.is_plain());
    if (!fits) {
        context.mismatch(source, describe(context.script, wanted.is_plain() ? Kind{} : wanted),
                         value.kind);
    }
}

void check_insertions(Context& context, const Source& part, std::size_t& count) {
    const bool is_literal = part.kind == ExpressionKind::string;
    if (is_literal && context.counts_nodes)
        for (const bytecode::Piece& piece : context.script.tree.texts[part.text])
            context.inference.count_nodes(part.span.place, piece.text.size() / 16);
    for (const Source& value : is_literal ? std::span(part.operands) : std::span(&part, 1)) {
        if (count++ == bytecode::max_operands) {
            context.error(value.span, fmt::format("a string or a printed line may have {} values",
                                                  bytecode::max_operands));
        }
        check_scalar(context, value);
    }
}

Value read_cell(Context& context, Kind array, std::optional<float> index) {
    const Array& shape = sized_array(context.inference, array.index);
    const HolderId holder = context.script.storage_of(array.index).name.symbol;
    std::optional<std::uint32_t> column;
    if (index && *index >= 0 && *index < max_state_cells)
        column = static_cast<std::uint32_t>(*index) % shape.width;
    // The columns of a grid are each of their own kind, even one that is given nothing.
    if (column && shape.rank == 2)
        context.holders.include(context.holders.column(holder, column), holds::zero);
    Value cell = context.holders.read_cell(holder, column);
    cell.target = Target::state;
    return cell;
}

void refuse_join(Context& context, const Source& string) {
    context.error(string.span, "`+` does not join strings",
                  "put the value in braces, as in \"score {score}\"");
}

} // namespace afterglow::vm::check
