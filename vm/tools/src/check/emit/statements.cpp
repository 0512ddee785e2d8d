#include "check/emit/writer.hpp"
#include "check/infer/meanings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace afterglow::vm::check {
namespace {

Block write_block(Writer& writer, const syntax::Block& source) {
    Block block;
    block.reserve(source.size());
    write_statements(writer, source, block);
    return block;
}

void write_let(Writer& writer, const syntax::Statement& let, Block& into) {
    const Symbol& symbol = writer.script[let.name];
    const Value held = writer.local_value(symbol);
    Expression value = write_expression(writer, let.expressions[0]);
    Expression& cell = writer.locals[symbol.index];
    if (held.kind.is_static() || held.is(Sort::details)) {
        cell = std::move(value);
        return;
    }
    if (symbol.outlasts_wait) {
        cell = writer.sequence->cells().local(let, held.kind.type());
        writer.draft.meaning_of(cell) = record_meaning(writer.emission.types, held.holds);
    } else {
        cell = emit::add_local(writer.function, held.kind.type(), let.name.text);
    }
    cell.place = let.name.place;
    cell.is_timed = held.is_timed;
    into.push_back(emit::store(cell, as_kind(std::move(value), held.kind)));
}

Statement write_assignment(Writer& writer, const syntax::Statement& source) {
    const Source& left = source.expressions[0];
    Expression target = write_scalar(writer, left);
    Expression value = as_kind(write_scalar(writer, source.expressions[1]), writer.fact(left).kind);
    if (target.op == Op::local)
        ++writer.stores[target.index];
    if (!source.op) {
        // `x = x + y` is written as `x += y` where that means the same.
        if (value.op >= Op::add && value.op <= Op::modulo &&
            emit::same(value.operands[0], target) && !emit::has_effects(value))
            return emit::store(std::move(target), std::move(value.operands[1]), value.op);
        return emit::store(std::move(target), std::move(value));
    }
    if (*source.op <= Op::modulo)
        return emit::store(std::move(target), std::move(value), source.op);
    if (emit::has_effects(target)) {
        writer.draft.reporter.error(left.span, "`&=` and `|=` cannot follow a call",
                                    "give its result a name with `let`");
    }
    return emit::store(target, maths(*source.op, target, std::move(value)));
}

Statement write_branch(Writer& writer, const syntax::Statement& source) {
    Statement branch{.kind = StatementKind::branch};
    for (std::size_t arm = 0; arm < source.blocks.size(); ++arm) {
        if (arm < source.expressions.size())
            branch.operands.push_back(write_condition(writer, source.expressions[arm]));
        branch.blocks.push_back(write_block(writer, source.blocks[arm]));
    }
    return branch;
}

/// Makes one range loop of `counter = a;` and the `loop` after it, if that has the right shape.
bool make_range(Statement& first, Statement& loop) {
    const Expression& counter = first.operands[0];
    Expression& test = loop.operands[0];
    if (loop.blocks[1].size() != 1 || !bytecode::is_ordering(test.op))
        return false;
    const Statement& step = loop.blocks[1][0];
    if (step.kind != StatementKind::store || (step.op != Op::add && step.op != Op::subtract) ||
        !emit::same(step.operands[0], counter) || !step.operands[1].is_constant() ||
        !emit::same(test.operands[0], counter) ||
        emit::reads_local(test.operands[1], counter.index))
        return false;
    const float stride = step.op == Op::add ? step.operands[1].value : -step.operands[1].value;
    Statement range{.kind = StatementKind::range_loop,
                    .op = test.op,
                    .local = counter.index,
                    .place = loop.place};
    range.operands.push_back(std::move(first.operands[1]));
    range.operands.push_back(std::move(test.operands[1]));
    range.operands.push_back(emit::constant(stride));
    range.blocks.push_back(std::move(loop.blocks[0]));
    first = std::move(range);
    return true;
}

void write_loop(Writer& writer, const syntax::Statement& source, Block& into) {
    FunctionDraft& function = writer.function;
    const std::uint32_t first_local = function.next_local();
    write_statements(writer, source.blocks[0], into);
    const bool has_counter = !source.waits && function.next_local() > first_local &&
                             source.blocks[0].back().kind == syntax::StatementKind::let;

    Statement loop{.kind = StatementKind::loop, .place = source.place};
    loop.operands.push_back(write_condition(writer, source.expressions[0]));
    function.constructs.push_back(
        {source.waits ? Construct::What::waiting_loop : Construct::What::loop, first_local});
    loop.blocks.push_back(write_block(writer, source.blocks[1]));
    loop.blocks.push_back(write_block(writer, source.blocks[2]));
    function.constructs.pop_back();

    const bool counts = has_counter && writer.stores[into.back().operands[0].index] == 1;
    if (!counts || !make_range(into.back(), loop))
        into.push_back(std::move(loop));
}

Statement write_each(Writer& writer, const syntax::Statement& source) {
    const Source& over = source.expressions[0];
    FunctionDraft& function = writer.function;
    const Symbol& callee = writer.script[over.name];
    const Iterator* iterator = callee.is(SymbolKind::host_iterator)
                                   ? &writer.script.host.iterators[callee.index]
                                   : nullptr;
    Statement loop{.kind = StatementKind::pool_loop, .index = writer.fact(over).kind.index};
    Construct construct{.what = Construct::What::pool_loop, .items = 1};
    if (iterator != nullptr) {
        loop = {.kind = StatementKind::host_loop,
                .index = callee.index,
                .operands = write_host_arguments(writer, over, iterator->parameters)};
        construct.what = Construct::What::host_loop;
        construct.items = static_cast<std::uint32_t>(iterator->items.size());
    }
    construct.first_local = loop.local = function.next_local();
    std::string_view details;
    for (const Source& variable : std::span(source.expressions).subspan(1)) {
        const Symbol& symbol = writer.script[variable.name];
        writer.locals[symbol.index] = emit::local(function.next_local());
        if (const Kind kind = writer.local_value(symbol).kind; kind.is(Sort::item))
            emit::add_local(function, kind.type(), variable.name.text);
        else
            details = variable.name.text;
    }
    if (iterator != nullptr)
        for (const std::string& detail : iterator->details)
            emit::add_local(function, {},
                            details.empty() ? "" : fmt::format("{}.{}", details, detail));
    function.constructs.push_back(construct);
    loop.blocks.push_back(write_block(writer, source.blocks[0]));
    function.constructs.pop_back();
    return loop;
}

Statement write_jump(const Writer& writer, StatementKind kind) {
    const auto is_loop = [](const Construct& each) {
        return each.what != Construct::What::sequence;
    };
    return {.kind = kind, .index = writer.function.levels_to(is_loop).value_or(0)};
}

Statement write_return(Writer& writer, const syntax::Statement& source) {
    Statement leave{.kind = StatementKind::leave};
    for (const Source& given : source.expressions) {
        Expression value = write_scalar(writer, given);
        // A bare `return` gives 0 of any type.
        if (!writer.fact(given).kind.is(Sort::number) || !value.is_constant(0) ||
            std::signbit(value.value)) {
            leave.operands.push_back(
                as_kind(std::move(value), writer.emission.types.holders[writer.body.result].kind));
        }
    }
    return leave;
}

void write_sequence(Writer& writer, const syntax::Statement& source, Block& into) {
    FunctionDraft& function = writer.function;
    SequenceCells cells{writer.draft, source.identity};
    if (source.expressions.empty()) {
        check_sharing(writer.draft, function, source.place, writer.emitted.shared_sequence);
    } else {
        // A loop's item cannot change. Any other is copied, since the body may assign to it.
        Expression item = write_expression(writer, source.expressions[0]);
        item.type = writer.fact(source.expressions[0]).kind.type();
        const auto sets_item = [&](const Construct& each) {
            return each.is_loop_over_items() && item.op == Op::local &&
                   item.index >= each.first_local && item.index < each.first_local + each.items;
        };
        const bool is_fixed = is_name(source.expressions[0]) && function.levels_to(sets_item);
        cells.item = is_fixed ? item : function.hold(item, item.type, into);
    }
    StateMachine machine(function, std::move(cells), source.place);
    StateMachine* const outer = std::exchange(writer.sequence, &machine);
    into.push_back(machine.finish(write_block(writer, source.blocks[0])));
    writer.sequence = outer;
}

Statement write_wait(Writer& writer, const syntax::Statement& source) {
    std::optional<Expression> seconds;
    if (!source.expressions.empty())
        seconds = write_scalar(writer, source.expressions[0]);
    return writer.sequence->wait(source, std::move(seconds));
}

void write_statement(Writer& writer, const syntax::Statement& source, Block& into) {
    const auto add = [&](Statement statement) {
        statement.place = source.place;
        into.push_back(std::move(statement));
    };
    switch (source.kind) {
        using enum syntax::StatementKind;
    case let:
        return write_let(writer, source, into);
    case alias:
        return number_literals(writer, source.expressions[0]);
    case assign:
        return add(write_assignment(writer, source));
    case call:
        return write_call_statement(writer, source.expressions[0], into);
    case block:
        return write_statements(writer, source.blocks[0], into);
    case branch:
        return add(write_branch(writer, source));
    case loop:
        return write_loop(writer, source, into);
    case each:
        return add(write_each(writer, source));
    case break_loop:
        return add(write_jump(writer, StatementKind::jump_out));
    case continue_loop:
        return add(write_jump(writer, StatementKind::jump_next));
    case leave:
        return add(write_return(writer, source));
    case sequence:
        return write_sequence(writer, source, into);
    case wait:
        return add(write_wait(writer, source));
    case enter:
        return add(
            emit::call(emit::node(Op::enter, writer.script[source.name].index, source.place)));
    case broken:
        return;
    }
}

} // namespace

void write_statements(Writer& writer, const syntax::Block& source, Block& into) {
    ++writer.emission.depth;
    for (const syntax::Statement& statement : source) {
        Block waiting;
        write_statement(writer, statement, statement.waits ? waiting : into);
        if (statement.waits)
            into.push_back(StateMachine::group(std::move(waiting)));
    }
    --writer.emission.depth;
}

} // namespace afterglow::vm::check
