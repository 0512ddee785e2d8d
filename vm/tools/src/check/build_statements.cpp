#include "check/builder.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::vm::check {
namespace {

/// A store, with `x = x + y` written as `x += y` where that means the same.
bytecode::Statement plain_store(Expression target, Expression value) {
    if (value.op >= Op::add && value.op <= Op::modulo && emit::same(value.operands[0], target) &&
        !emit::has_effects(value))
        return emit::store(std::move(target), std::move(value.operands[1]), value.op);
    return emit::store(std::move(target), std::move(value));
}

} // namespace

Block Builder::block(const syntax::Block& source) {
    Block result;
    result.reserve(source.size());
    statements(source, result);
    return result;
}

void Builder::statements(const syntax::Block& source, Block& into) {
    const std::uint32_t outer = scope_.size();
    for (std::size_t index = resumable(source, into); index < source.size(); ++index)
        statement(source[index], into, false);
    scope_.shrink(outer);
}

void Builder::statement(const syntax::Statement& source, Block& into, bool lasting) {
    const auto descent = compilation_.enter_statement(source.place);
    using syntax::StatementKind;
    switch (source.kind) {
    case StatementKind::let:
        return let(source, into, lasting);
    case StatementKind::alias:
        return alias(source);
    case StatementKind::assign:
        return assign(source, into);
    case StatementKind::call:
        return call_statement(source.expressions[0], into);
    case StatementKind::block:
        return statements(source.blocks[0], into);
    case StatementKind::branch:
        return branch(source, into);
    case StatementKind::loop:
        return loop(source, into);
    case StatementKind::each:
        return each(source, into);
    case StatementKind::break_loop:
    case StatementKind::continue_loop:
        return jump(source, into);
    case StatementKind::leave:
        return leave(source, into);
    case StatementKind::sequence:
        return sequence(source, into);
    case StatementKind::wait:
        return wait(source, into);
    case StatementKind::enter:
        scene_named(source.name); // Reports one that is unknown.
        into.push_back(emit::call(emit::node(
            Op::enter, compilation_.find_scene(source.name.text).value_or(0), source.place)));
    }
}

void Builder::alias(const syntax::Statement& source) {
    if (tree_.classic) {
        compilation_.rebind_alias(source.name);
        return;
    }
    // Checked here in case it is never used.
    probing_ = true;
    Value value = expression(source.expressions[0]);
    probing_ = false;
    scope_.add(value.code.is_constant() ? Binding{source.name, std::move(value)}
                                        : Binding{source.name, {}, source.expressions.data()});
}

void Builder::call_statement(const Source& source, Block& into) {
    const bool is_call = source.kind == syntax::ExpressionKind::call;
    const std::size_t before = into.size();
    Value value = is_call ? call(source, &into) : expression(source);
    if (into.size() != before || value.kind.is(Sort::unknown))
        return;
    if (!is_call && !emit::has_effects(value.code)) {
        reporter_.error(source.span, "this statement does nothing",
                        source.op == Op::equal ? "`==` compares, and `=` assigns" : "");
    }
    into.push_back(emit::call(std::move(value.code)));
}

void Builder::let(const syntax::Statement& source, Block& into, bool lasting) {
    const Source& initial = source.expressions[0];
    const Place place = source.name.place;
    Value value = expression(initial);
    if (value.kind.is_static() || value.kind.is(Sort::details)) {
        scope_.add({.name = source.name, .value = std::move(value), .fixed = true});
        return;
    }
    const bool open = value.is_zero() && source.mark.text.empty();
    const Holder holder = own_holder(place);
    Kind kind = source.mark.text.empty() ? value.kind : marked_kind(source.mark);
    if (const auto learned = open ? learned_->find(place) : learned_->end();
        learned != learned_->end()) {
        kind = learned->second;
    } else if (kind.is_plain()) {
        compilation_.inference.note_store(holder, value);
        kind = compilation_.inference.plain_kind(holder);
    }
    Expression cell =
        lasting ? lasting_local(source, kind) : emit::local(add_local(source.name.text, kind));
    cell.place = place;
    cell.is_timed = value.code.is_timed;
    into.push_back(emit::store(cell, convert(std::move(value), kind, initial)));
    scope_.add({.name = source.name, .value = {kind, std::move(cell), holder}, .open = open});
}

void Builder::learn(Place name, Kind kind, bool late) {
    // What is unknown after an error may be known to the next pass, and must not be carried there.
    if (kind.is(Sort::item) || compilation_.discarding()) {
        (*learned_)[name] = kind;
        if (late)
            compilation_.inference.note_late_item(name);
    }
}

Expression Builder::stored_value(const Value& target, Value value, const Source& source) {
    if (!target.kind.is_plain())
        return convert(std::move(value), target.kind, source);
    if (value.kind.is_plain()) {
        if (target.holder.place != 0)
            compilation_.inference.note_store(target.holder, value);
        return std::move(value.code);
    }
    if (target.binding && scope_[*target.binding].open) {
        scope_[*target.binding].value.kind = value.kind;
        learn(target.holder.place, value.kind, true);
        return std::move(value.code);
    }
    if (value.kind.is(Sort::unknown))
        return std::move(value.code);
    const std::string& pool = compilation_.layout.pools[value.kind.index].name;
    return mismatch(source, "a number", value.kind,
                    target.binding
                        ? fmt::format("a local for items starts as 0, or is marked `: {}`", pool)
                        : fmt::format("to hold an item, mark its declaration `: {}`", pool))
        .code;
}

bool Builder::check_target(const Value& target, const Source& source) {
    if (target.kind.is(Sort::unknown))
        return false;
    const bool fixed = target.binding && scope_[*target.binding].fixed;
    if (!fixed && bytecode::operation(target.code.op).kind == bytecode::OpKind::cell) {
        if (target.binding)
            ++scope_[*target.binding].stores;
        return true;
    }
    const std::string_view name =
        source.kind == syntax::ExpressionKind::name ? source.name.text : "";
    reporter_.error(source.span,
                    name.empty() ? "this cannot be assigned to"
                                 : fmt::format("`{}` cannot be assigned to", name),
                    fixed                              ? "the loop sets it: copy it with `let`"
                    : name.empty()                     ? ""
                    : name == "scene" && !is_own(name) ? "change it with `goto name;`"
                    : !is_own(name)
                        ? fmt::format("it is built in: declare a `var {};` of your own", name)
                        : "only a variable, a local, a cell or a field can change");
    return false;
}

void Builder::assign(const syntax::Statement& source, Block& into) {
    const Source& left = source.expressions[0];
    const Source& right = source.expressions[1];
    Value target = scalar(left);
    Value value = scalar(right);
    if (source.op == Op::add && value.kind.is(Sort::string)) {
        refuse_join(right);
    } else if (source.op && target.holder.place != 0 &&
               compilation_.inference.contents().is_stepped_string(target.holder)) {
        reporter_.error(left.span, "this holds a string, on which there is no arithmetic",
                        "to add a character, write `name = \"{name}{code:c}\";`. A number needs a "
                        "variable or field of its own");
    }
    if (source.op) {
        value = number_value(as_number(std::move(value), right));
        value.known = holds::stepped;
    }
    if (left.kind == syntax::ExpressionKind::subscript && target.code.op == Op::character) {
        reporter_.error(left.span, "a string cannot be changed",
                        "make another, as in `s = \"{slice(s, 0, i)}{code:c}{slice(s, i + 1)}\";`");
        return;
    }
    if (!check_target(target, left))
        return;
    if (source.op && target.kind.is(Sort::item)) {
        mismatch(left, "a number", target.kind);
        return;
    }
    Expression code = stored_value(target, std::move(value), right);
    if (!source.op) {
        into.push_back(plain_store(std::move(target.code), std::move(code)));
    } else if (*source.op <= Op::modulo) {
        into.push_back(emit::store(std::move(target.code), std::move(code), source.op));
    } else {
        if (emit::has_effects(target.code)) {
            reporter_.error(left.span, "`&=` and `|=` cannot follow a call",
                            "give its result a name with `let`");
        }
        into.push_back(
            emit::store(target.code, emit::maths(*source.op, target.code, std::move(code))));
    }
    into.back().place = source.place;
}

void Builder::branch(const syntax::Statement& source, Block& into) {
    bytecode::Statement branch{.kind = bytecode::StatementKind::branch, .place = source.place};
    for (std::size_t arm = 0; arm < source.blocks.size(); ++arm) {
        const bool tested = arm < source.expressions.size();
        Expression test = tested ? condition(source.expressions[arm]) : Expression{};
        branch.blocks.push_back(block(source.blocks[arm]));
        if (tested) {
            branch.operands.push_back(resumes(source) ? unless_resuming(std::move(test))
                                                      : std::move(test));
        }
    }
    into.push_back(std::move(branch));
}

void Builder::leave(const syntax::Statement& source, Block& into) {
    into.push_back({.kind = bytecode::StatementKind::leave, .place = source.place});
    if (source.expressions.empty())
        return;
    const Source& given = source.expressions[0];
    Value value = scalar(given);
    if (instance_ == nullptr) {
        reporter_.error(given.span, "only a function returns a value", "write `return;`");
        return;
    }
    const Place name = instance_->source->name.place;
    Kind& result = instance_->result;
    // A bare `return` gives 0 of any type.
    const bool nothing = value.is_zero() && !std::signbit(value.code.value);
    if (result.is_plain() && value.kind.is_plain()) {
        compilation_.inference.note_store(own_holder(name), value);
        returned_number_ = returned_number_ || !nothing;
    } else if (result.is_plain()) {
        result = value.kind;
        learn(name, result, returned_number_ || instance_->result_assumed);
    }
    if (!nothing)
        into.back().operands.push_back(convert(std::move(value), result, given));
}

} // namespace afterglow::vm::check
