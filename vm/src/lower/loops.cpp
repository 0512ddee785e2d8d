// Loops, with their unrolling and what each turn pays.
#include "afterglow/core/state.hpp"
#include "bytecode/evaluate.hpp"
#include "lower/lowering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterglow::vm::lower {
namespace {

/// A loop that may never end pays this many times over. So it is stopped within about a second,
/// while the same budget lets a counted loop fill a large world.
constexpr std::int32_t open_ended_rate = 3;
constexpr std::int32_t work_of_a_turn = 3;

constexpr std::uint32_t max_unrolled_turns = 9;
constexpr std::uint32_t max_unrolled_size = 700;

/// An expression as `local + offset`, where the local may be missing.
struct Shifted {
    std::uint32_t local = none;
    float offset = 0;
};

std::optional<Shifted> as_shifted(const Expression& expression) {
    if (expression.op == Op::constant)
        return Shifted{none, expression.value};
    if (expression.op == Op::local)
        return Shifted{expression.index, 0};
    if ((expression.op == Op::add || expression.op == Op::subtract) &&
        expression.operands[0].op == Op::local && expression.operands[1].op == Op::constant) {
        const float amount = expression.operands[1].value;
        return Shifted{expression.operands[0].index, expression.op == Op::add ? amount : -amount};
    }
    return std::nullopt;
}

/// The turns of a range such as `0 to 3` or `x - 1 to x + 1`, unless x is huge. Else 0.
std::uint32_t likely_turns(const Statement& range) {
    const auto first = as_shifted(range.operands[0]);
    const auto limit = as_shifted(range.operands[1]);
    if (!first || !limit || first->local != limit->local)
        return 0;
    std::uint32_t turns = 0;
    for (float counter = first->offset;
         bytecode::evaluate(range.op.value_or(Op::less), counter, limit->offset) != 0;
         counter += range.operands[2].value)
        if (++turns > max_unrolled_turns)
            return 0;
    return turns;
}

bool must_end(const Statement& range) {
    const bool rises = range.op == Op::less || range.op == Op::less_equal;
    const float step = rises ? range.operands[2].value : -range.operands[2].value;
    const Expression& limit = range.operands[1];
    return step > 0 && (limit.op != Op::constant || std::abs(limit.value) <= step * ir::max_whole);
}

bool reads_locals(const Statement& statement, std::uint32_t first, std::uint32_t count) {
    const auto is_one = [&](const Expression& node) {
        return node.op == Op::local && node.index - first < count;
    };
    const auto in_operand = [&](const Expression& operand) { return any_node(operand, is_one); };
    const auto in_statement = [&](const Statement& inner) {
        return reads_locals(inner, first, count);
    };
    return std::ranges::any_of(statement.operands, in_operand) ||
           std::ranges::any_of(statement.blocks, [&](const bytecode::Block& block) {
               return std::ranges::any_of(block, in_statement);
           });
}

/// The innermost Target must be this loop's. `test` goes on to the body, or jumps to its first
/// label to end the loop, or to its second to skip the turn.
template <typename Test, typename Advance>
void lower_loop(Context& context, const Statement& statement, std::int32_t rate, Test test,
                Advance advance) {
    const std::int32_t outer_work = std::exchange(context.outer_work, context.builder.work());
    ++context.loop_depth;
    const ir::BlockId header = context.builder.begin_loop();
    if (statement.kind != StatementKind::host_loop)
        context.function.blocks[header].loop_place = statement.place;
    Label done;
    Label skipped;
    test(done, skipped);
    lower_block(context, statement.blocks[0]);
    Label& next = context.active->targets.back().next;
    next.insert(next.end(), skipped.begin(), skipped.end());
    context.builder.place(next);
    if (context.builder.reachable())
        advance();
    if (context.builder.reachable()) {
        context.builder.add_work(work_of_a_turn * rate);
        context.pay(statement.place, rate);
        context.builder.repeat(header);
    }
    --context.loop_depth;
    context.outer_work = outer_work;
    Label& out = context.active->targets.back().out;
    out.insert(out.begin(), done.begin(), done.end());
    context.builder.place(out);
    context.active->targets.pop_back();
}

std::uint32_t turns_to_unroll(Context& context, const Statement& range) {
    const std::uint32_t turns = context.is_hot() ? likely_turns(range) : 0;
    if (turns == 0)
        return 0;
    const std::uint32_t size =
        turns * unrolled_size(range.blocks[0], context.program.facts, max_unrolled_size / turns);
    return size <= max_unrolled_size && context.program.may_grow(size / 2) ? turns : 0;
}

} // namespace

void lower_while(Context& context, const Statement& statement) {
    context.active->targets.emplace_back();
    const auto test = [&](Label& done, Label&) {
        Label body;
        lower_condition(context, statement.operands[0], body, done);
        context.builder.place(body);
    };
    lower_loop(context, statement, open_ended_rate, test,
               [&] { lower_block(context, statement.blocks[1]); });
}

void lower_range_loop(Context& context, const Statement& statement) {
    Value counter = lower_number(context, statement.operands[0]);
    const auto test = [&](Label& done) {
        context.active->bound[statement.local] = counter;
        const Value limit = lower_number(context, statement.operands[1]);
        const Value holds =
            lower_maths(context.builder, statement.op.value_or(Op::less), counter, limit, limit);
        context.builder.require(Condition::not_equal, holds, context.function.number(0), done);
    };
    const auto advance = [&] {
        counter = context.builder.emit(Opcode::add, counter,
                                       lower_number(context, statement.operands[2]));
    };

    context.active->targets.emplace_back();
    if (const std::uint32_t turns = turns_to_unroll(context, statement); turns > 0) {
        context.program.module.unrolled_loops.push_back(statement.place);
        for (std::uint32_t turn = 0; turn <= turns && context.builder.reachable(); ++turn) {
            Label done;
            test(done);
            Label& out = context.active->targets.back().out;
            out.insert(out.end(), done.begin(), done.end());
            if (turn < turns) {
                lower_block(context, statement.blocks[0]);
                context.builder.place(context.active->targets.back().next);
            }
            if (turn < turns && context.builder.reachable())
                advance();
        }
        if (!context.builder.reachable()) {
            context.builder.place(context.active->targets.back().out);
            context.active->bound[statement.local] = none;
            return context.active->targets.pop_back();
        }
        context.function.blocks[context.builder.block()].rare = true;
    }

    const std::uint32_t variable = context.active->first_local + statement.local;
    context.builder.set(variable, counter);
    lower_loop(
        context, statement, must_end(statement) ? 1 : open_ended_rate,
        [&](Label& done, Label&) {
            counter = context.builder.get(variable);
            test(done);
        },
        [&] {
            advance();
            context.builder.set(variable, counter);
        });
    context.active->bound[statement.local] = none;
}

void lower_pool_loop(Context& context, const Statement& statement) {
    const std::uint32_t variable = context.active->first_local + statement.local;
    const PoolRegions& regions = context.program.regions.pools[statement.index];
    const Value end = context.load({regions.end});
    context.builder.set(variable, context.function.integer(first_slot));
    Value slot = none;
    const auto test = [&](Label& done, Label& skipped) {
        context.function.blocks[context.builder.block()].pool = {regions.status, regions.end,
                                                                 regions.count};
        slot = usable(context, context.builder.get(variable));
        context.builder.require(Condition::less, slot, end, done);
        require_alive(context, statement.index, slot, skipped);
        context.active->bound[statement.local] = slot;
    };
    context.active->targets.emplace_back();
    lower_loop(context, statement, 1, test, [&] {
        context.builder.set(variable,
                            context.builder.emit(Opcode::add, slot, context.function.integer(1)));
    });
    context.active->bound[statement.local] = none;
}

void lower_host_loop(Context& context, const Statement& statement) {
    const Iterator& iterator = context.program.host.iterators[statement.index];
    const bool omits_details =
        iterator.can_omit_details &&
        !reads_locals(statement, statement.local + iterator.items.size(), iterator.details.size());
    const auto width = static_cast<std::int32_t>(iterator.items.size() +
                                                 (omits_details ? 0 : iterator.details.size()));
    std::vector<Value> arguments = lower_numbers(context, statement.operands);
    const Value first = context.serve({.service = ir::Service::count_rows}, Type::integer, {}, 0);
    const Value end = context.serve({.service = ir::Service::open_rows,
                                     .index = statement.index,
                                     .item_pools = item_pools(statement.operands),
                                     .omits_details = omits_details},
                                    Type::integer, std::move(arguments), statement.place);
    const std::uint32_t cursor = context.function.add_local(Type::integer);
    context.builder.set(cursor, first);

    const std::vector<bytecode::Local>& locals =
        context.program.code.functions[context.active->source].locals;
    Value row = none;
    const auto test = [&](Label& done, Label& skipped) {
        row = context.builder.get(cursor);
        context.builder.require(Condition::less, row, end, done);
        for (std::int32_t column = 0; column < width; ++column) {
            const bytecode::Type type = locals[statement.local + column].type;
            const Value index =
                context.builder.emit(Opcode::add, row, context.function.integer(column));
            const Value cell = stored_item(
                context, context.builder.emit(Opcode::load_row, Type::number, {index}), type);
            if (type.is_item())
                require_alive(context, type.pool(), usable(context, cell), skipped);
            context.active->bound[statement.local + column] = cell;
        }
    };
    context.active->targets.push_back({.first_row = first});
    lower_loop(context, statement, 1, test, [&] {
        context.builder.set(
            cursor, context.builder.emit(Opcode::add, row, context.function.integer(width)));
    });
    std::fill_n(context.active->bound.begin() + statement.local, width, none);
    if (context.builder.reachable())
        context.serve({.service = ir::Service::close_rows}, Type::nothing, {first}, 0);
}

} // namespace afterglow::vm::lower
