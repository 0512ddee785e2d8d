#include "check/infer/rules.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

HolderId holder_of(const Context& context, const syntax::Name& local) {
    return context.body->holder_of(context.script[local]);
}

void check_let(Context& context, const syntax::Statement& let) {
    Holders& holders = context.holders;
    const HolderId holder = holder_of(context, let.name);
    const Value value = check_expression(context, let.expressions[0]);
    if (value.kind.is_static() || value.is(Sort::details))
        return holders.define(holder, value);
    // Whether a plain local is a string follows from all that it is given.
    Kind kind = value.kind.is_plain() ? Kind{} : value.kind;
    if (!let.mark.text.empty()) {
        const bool is_local = context.script[let.mark].is_local();
        kind = marked_kind(context, let.mark,
                           is_local ? holders.read(holder_of(context, let.mark)).kind : Kind{});
        require_kind(context, value, kind, let.expressions[0]);
    } else if (value.is_zero()) {
        holders.open(holder);
        kind = holders[holder].kind.is_plain() ? kind : holders[holder].kind;
    }
    holders.define(holder, {.kind = kind, .holds = value.holds, .is_timed = value.is_timed});
}

void check_local_inline(Context& context, const syntax::Statement& alias) {
    if (context.script.tree.classic)
        return;
    context.is_probe = true;
    context.holders.define(holder_of(context, alias.name),
                           check_expression(context, alias.expressions[0]));
}

void refuse_target(Context& context, const Value& target, const Source& source) {
    const std::string_view name = is_name(source) ? source.name.text : "";
    const bool is_own = context.script[source.name].is_own();
    context.error(source.span,
                  name.empty() ? "this cannot be assigned to"
                               : fmt::format("`{}` cannot be assigned to", name),
                  target.target == Target::loop_variable ? "the loop sets it: copy it with `let`"
                  : name.empty()                         ? ""
                  : is_own ? "only a variable, a local, a cell or a field can change"
                  : name == "scene"
                      ? "change it with `goto name;`"
                      : fmt::format("it is built in: declare a `var {};` of your own", name));
}

void check_assignment(Context& context, const syntax::Statement& assignment) {
    const Source& left = assignment.expressions[0];
    const Source& right = assignment.expressions[1];
    const Value target = check_scalar(context, left);
    Value value = check_scalar(context, right);
    if (assignment.op == bytecode::Op::add && value.is(Sort::string)) {
        refuse_join(context, right);
    } else if (assignment.op && target.target != Target::nothing &&
               (target.likely & ~holds::stepped) == holds::string) {
        context.error(left.span, "this holds a string, on which there is no arithmetic",
                      "to add a character, write `name = \"{name}{code:c}\";`. A number needs a "
                      "variable or field of its own");
    }
    if (assignment.op) {
        as_number(context, value, right);
        value = {{Sort::number}, {}, holds::stepped};
    }
    if (target.is(Sort::unknown))
        return;
    if (left.kind == ExpressionKind::subscript && target.target == Target::nothing) {
        context.error(left.span, "a string cannot be changed",
                      "make another, as in `s = \"{slice(s, 0, i)}{code:c}{slice(s, i + 1)}\";`");
    } else if (target.target == Target::nothing || target.target == Target::loop_variable) {
        refuse_target(context, target, left);
    } else if (assignment.op && target.is(Sort::item)) {
        context.mismatch(left, "a number", target.kind);
    } else {
        check_store(context, target, value, right);
    }
}

void check_effect(Context& context, const Source& source) {
    if (!check_expression(context, source).is(Sort::unknown) &&
        source.kind != ExpressionKind::call && !context.has_effects) {
        context.error(source.span, "this statement does nothing",
                      source.op == bytecode::Op::equal ? "`==` compares, and `=` assigns" : "");
    }
}

/// The kinds of the variables of a `for (… in …)`.
std::vector<Kind> check_iteration(Context& context, const syntax::Statement& loop) {
    const Source& over = loop.expressions[0];
    const std::size_t variables = loop.expressions.size() - 1;
    if (const Symbol& symbol = context.script[over.name]; symbol.is(SymbolKind::host_iterator)) {
        const Iterator& iterator = context.script.host.iterators[symbol.index];
        const std::vector<Kind> arguments =
            check_host_arguments(context, over, iterator.parameters);
        std::vector<Kind> kinds(variables, {Sort::details, symbol.index});
        std::ranges::transform(iterator.items, kinds.begin(),
                               [&](std::uint8_t argument) { return item_of(arguments[argument]); });
        return kinds;
    }
    Value pool = check_expression(context, over);
    if (!pool.is(Sort::pool)) {
        pool = context.mismatch(over, "a pool", pool.kind,
                                pool.is(Sort::array)
                                    ? "write `for (let i = 0; i < len(array); i += 1)`"
                                    : "count with `for (let i = 0; i < n; i += 1)`");
    } else if (variables > 1) {
        context.error(loop.expressions[2].span, "a loop over a pool has one variable");
        pool = {};
    }
    return std::vector(variables, item_of(pool.kind));
}

} // namespace

void check_statement(Context& context, const syntax::Statement& statement) {
    using syntax::StatementKind;
    const std::vector<Source>& expressions = statement.expressions;
    switch (statement.kind) {
    case StatementKind::let:
        return check_let(context, statement);
    case StatementKind::alias:
        return check_local_inline(context, statement);
    case StatementKind::assign:
        return check_assignment(context, statement);
    case StatementKind::call:
        return check_effect(context, expressions[0]);
    case StatementKind::each: {
        const std::vector<Kind> kinds = check_iteration(context, statement);
        for (std::size_t index = 0; index < kinds.size(); ++index)
            context.holders.define(holder_of(context, expressions[index + 1].name), {kinds[index]});
        return;
    }
    default:
        break;
    }
    for (const Source& source : expressions)
        if (statement.kind == StatementKind::sequence)
            check_sort(context, source, Sort::item);
        else if (statement.kind == StatementKind::wait)
            check_number(context, source);
        else if (const Value value = check_scalar(context, source);
                 statement.kind == StatementKind::leave)
            check_store(context, context.holders.read(context.body->result), value, source);
    // Its syntax error has been reported, and what is left of it need not make sense.
    context.fails &= statement.kind != StatementKind::broken;
}

void check_store(Context& context, const Value& target, const Value& value, const Source& source) {
    Holders& holders = context.holders;
    if (!target.kind.is_plain()) {
        require_kind(context, value, target.kind, source);
    } else if (value.kind.is_plain()) {
        holders.include(target.holder, value.holds);
    } else if (holders.is_open(target.holder) &&
               (value.kind != pending_kind || context.inference.is_settled)) {
        holders.define(target.holder, {.kind = value.kind, .is_timed = target.is_timed});
    } else if (value.is(Sort::item)) {
        const std::string_view pool = context.script.tree.pools[value.kind.index].name.text;
        context.mismatch(
            source, "a number", value.kind,
            target.target == Target::local
                ? fmt::format("a local for items starts as 0, or is marked `: {}`", pool)
                : fmt::format("to hold an item, mark its declaration `: {}`", pool));
    }
}

} // namespace afterglow::vm::check
