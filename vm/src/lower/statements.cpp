#include "lower/lowering.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::lower {

void FunctionLowering::block(const bytecode::Block& statements) {
    // Work is paid for at the end of a turn or a call, by its longest path. Paying sooner for a
    // long run of statements keeps a branch that is seldom taken from being charged to every turn.
    constexpr std::int32_t max_unpaid_work = 400;
    for (const Statement& next : statements) {
        if (!builder_.reachable())
            break;
        statement(next);
        if (builder_.reachable() && builder_.work() - outer_work_ > max_unpaid_work)
            pay(next.place);
    }
    for (const Statement& done : statements)
        if (done.kind == StatementKind::store && done.operands[0].op == Op::local)
            active_->bound[done.operands[0].index] = none;
}

void FunctionLowering::statement(const Statement& statement) {
    switch (statement.kind) {
    case StatementKind::store:
        return store(statement);
    case StatementKind::call:
        value(statement.operands[0]);
        return;
    case StatementKind::branch:
        return branch(statement);
    case StatementKind::block:
        active_->targets.emplace_back();
        block(statement.blocks[0]);
        builder_.place(active_->targets.back().out);
        return active_->targets.pop_back();
    case StatementKind::loop:
        return plain_loop(statement);
    case StatementKind::range_loop:
        return range_loop(statement);
    case StatementKind::pool_loop:
        return pool_loop(statement);
    case StatementKind::host_loop:
        return host_loop(statement);
    case StatementKind::jump_out:
    case StatementKind::jump_next:
        return jump(statement);
    case StatementKind::leave:
        return leave(statement);
    }
}

void FunctionLowering::store(const Statement& statement) {
    const Expression& target = statement.operands[0];
    const bool is_local = target.op == Op::local;
    Value result = value(statement.operands[1], is_local ? type_of(target.type) : Type::number);
    if (is_local) {
        if (statement.op)
            result = maths(*statement.op, local(target.index), result, result);
        builder_.set(active_->first_local + target.index, result);
        if (program_.facts[active_->source].stores[target.index] == 1 &&
            target.index >= program_.code.functions[active_->source].parameters)
            active_->bound[target.index] = result;
        return;
    }

    const Cell where = cell(target);
    if (statement.op)
        result = maths(*statement.op, load(where), result, result);
    store(where, result);
    if (target.op == Op::field) {
        const std::uint32_t pool = target.operands[0].type.pool();
        const Field& field = program_.layout.pools[pool].fields[target.index];
        if (field.trace && !statement.travels)
            store({program_.regions.pools[pool].first_field + *field.trace, where.index}, result);
        if (field.watched || field.trace)
            touch(pool, where.index);
    }
}

void FunctionLowering::branch(const Statement& statement) {
    Label end;
    for (std::size_t arm = 0; arm < statement.blocks.size() && builder_.reachable(); ++arm) {
        Label otherwise;
        if (arm < statement.operands.size()) {
            Label taken;
            condition(statement.operands[arm], taken, otherwise);
            builder_.place(taken);
        }
        block(statement.blocks[arm]);
        builder_.jump(end);
        builder_.place(otherwise);
    }
    builder_.place(end);
}

void FunctionLowering::jump(const Statement& statement) {
    const std::size_t index = active_->targets.size() - 1 - statement.index;
    drop_rows(index + 1);
    Target& target = active_->targets[index];
    builder_.jump(statement.kind == StatementKind::jump_out ? target.out : target.next);
}

void FunctionLowering::leave(const Statement& statement) {
    const Type type = type_of(program_.code.functions[active_->source].result);
    const auto has_rows = [](const Target& target) { return target.first_row != none; };
    if (statement.operands.empty())
        leave(function_.constant(type, 0));
    else if (active_->outcomes && std::ranges::none_of(active_->targets, has_rows))
        condition(statement.operands[0], *active_->outcomes->if_true, *active_->outcomes->if_false);
    else
        leave(value(statement.operands[0], type));
}

void FunctionLowering::leave(Value result) {
    drop_rows(0);
    if (active_->outcomes)
        return test(result, *active_->outcomes->if_true, *active_->outcomes->if_false);
    if (active_->caller != none) {
        builder_.set(active_->result, result);
        active_->returned = result;
        return builder_.jump(active_->exit);
    }
    const std::int32_t outer_work = std::exchange(outer_work_, 0);
    pay(program_.code.functions[active_->source].place);
    outer_work_ = outer_work;
    builder_.leave(result);
}

void FunctionLowering::drop_rows(std::size_t from_target) {
    for (std::size_t index = from_target; index < active_->targets.size(); ++index) {
        if (const Value first_row = active_->targets[index].first_row; first_row != none) {
            serve({.service = ir::Service::close_rows}, Type::nothing, {first_row}, 0);
            return;
        }
    }
}

void FunctionLowering::pay(Place place, std::int32_t rate) {
    const std::int32_t work = builder_.work() - outer_work_;
    if (work > 0) {
        emit_at({.fault = ir::Fault::budget, .place = place},
                {.opcode = Opcode::spend, .immediate = static_cast<std::uint32_t>(work * rate)});
        builder_.add_work(-work);
    }
}

} // namespace afterglow::vm::lower
