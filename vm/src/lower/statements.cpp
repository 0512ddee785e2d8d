// Statements, other than loops.
#include "lower/lowering.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::lower {
namespace {

void drop_rows(Context& context, std::size_t from_target) {
    for (std::size_t index = from_target; index < context.active->targets.size(); ++index) {
        if (const Value first_row = context.active->targets[index].first_row; first_row != none) {
            context.serve({.service = ir::Service::close_rows}, Type::nothing, {first_row}, 0);
            return;
        }
    }
}

void lower_store(Context& context, const Statement& statement) {
    const Expression& target = statement.operands[0];
    const bool is_local = target.op == Op::local;
    Value result =
        lower_value(context, statement.operands[1], is_local ? type_of(target.type) : Type::number);
    if (is_local) {
        if (statement.op)
            result = lower_maths(context.builder, *statement.op, context.local(target.index),
                                 result, result);
        context.builder.set(context.active->first_local + target.index, result);
        if (context.program.facts[context.active->source].stores[target.index] == 1 &&
            target.index >= context.program.code.functions[context.active->source].parameters)
            context.active->bound[target.index] = result;
        return;
    }

    const Cell where = lower_cell(context, target);
    if (statement.op)
        result = lower_maths(context.builder, *statement.op, context.load(where), result, result);
    context.store(where, result);
    if (target.op == Op::field) {
        const std::uint32_t pool = target.operands[0].type.pool();
        const Field& field = context.program.layout.pools[pool].fields[target.index];
        if (field.trace && !statement.travels)
            context.store(
                {context.program.regions.pools[pool].first_field + *field.trace, where.index},
                result);
        if (field.watched || field.trace)
            touch(context, pool, where.index);
    }
}

void lower_branch(Context& context, const Statement& statement) {
    Label end;
    for (std::size_t arm = 0; arm < statement.blocks.size() && context.builder.reachable(); ++arm) {
        Label otherwise;
        if (arm < statement.operands.size()) {
            Label taken;
            lower_condition(context, statement.operands[arm], taken, otherwise);
            context.builder.place(taken);
        }
        lower_block(context, statement.blocks[arm]);
        context.builder.jump(end);
        context.builder.place(otherwise);
    }
    context.builder.place(end);
}

void lower_jump(Context& context, const Statement& statement) {
    const std::size_t index = context.active->targets.size() - 1 - statement.index;
    drop_rows(context, index + 1);
    Target& target = context.active->targets[index];
    context.builder.jump(statement.kind == StatementKind::jump_out ? target.out : target.next);
}

void lower_return(Context& context, const Statement& statement) {
    const Type type = type_of(context.program.code.functions[context.active->source].result);
    const auto has_rows = [](const Target& target) { return target.first_row != none; };
    if (statement.operands.empty())
        leave(context, context.function.constant(type, 0));
    else if (context.active->outcomes && std::ranges::none_of(context.active->targets, has_rows))
        lower_condition(context, statement.operands[0], *context.active->outcomes->if_true,
                        *context.active->outcomes->if_false);
    else
        leave(context, lower_value(context, statement.operands[0], type));
}

void lower_statement(Context& context, const Statement& statement) {
    switch (statement.kind) {
    case StatementKind::store:
        return lower_store(context, statement);
    case StatementKind::call:
        lower_value(context, statement.operands[0]);
        return;
    case StatementKind::branch:
        return lower_branch(context, statement);
    case StatementKind::block:
        context.active->targets.emplace_back();
        lower_block(context, statement.blocks[0]);
        context.builder.place(context.active->targets.back().out);
        return context.active->targets.pop_back();
    case StatementKind::loop:
        return lower_while(context, statement);
    case StatementKind::range_loop:
        return lower_range_loop(context, statement);
    case StatementKind::pool_loop:
        return lower_pool_loop(context, statement);
    case StatementKind::host_loop:
        return lower_host_loop(context, statement);
    case StatementKind::jump_out:
    case StatementKind::jump_next:
        return lower_jump(context, statement);
    case StatementKind::leave:
        return lower_return(context, statement);
    }
}

} // namespace

void lower_block(Context& context, const bytecode::Block& statements) {
    // Work is paid for at the end of a turn or a call, by its longest path. Paying sooner for a
    // long run of statements keeps a branch that is seldom taken from being charged to every turn.
    constexpr std::int32_t max_unpaid_work = 400;
    for (const Statement& next : statements) {
        if (!context.builder.reachable())
            break;
        lower_statement(context, next);
        if (context.builder.reachable() &&
            context.builder.work() - context.outer_work > max_unpaid_work)
            context.pay(next.place);
    }
    for (const Statement& done : statements)
        if (done.kind == StatementKind::store && done.operands[0].op == Op::local)
            context.active->bound[done.operands[0].index] = none;
}

void leave(Context& context, Value result) {
    drop_rows(context, 0);
    if (context.active->outcomes)
        return branch_on(context, result, *context.active->outcomes->if_true,
                         *context.active->outcomes->if_false);
    if (context.active->caller != none) {
        context.builder.set(context.active->result, result);
        context.active->returned = result;
        return context.builder.jump(context.active->exit);
    }
    const std::int32_t outer_work = std::exchange(context.outer_work, 0);
    context.pay(context.program.code.functions[context.active->source].place);
    context.outer_work = outer_work;
    context.builder.leave(result);
}

} // namespace afterglow::vm::lower
