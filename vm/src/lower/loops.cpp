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

} // namespace

// The innermost Target must be this loop's. `test` goes on to the body or jumps to a label.
template <typename Test, typename Advance>
void FunctionLowering::loop(const Statement& statement, std::int32_t rate, Test test,
                            Advance advance) {
    const std::int32_t outer_work = std::exchange(outer_work_, builder_.work());
    ++loop_depth_;
    const ir::BlockId header = builder_.begin_loop();
    if (statement.kind != StatementKind::host_loop)
        function_.blocks[header].loop_place = statement.place;
    Label done;
    Label skipped;
    test(done, skipped);
    block(statement.blocks[0]);
    Label& next = active_->targets.back().next;
    next.insert(next.end(), skipped.begin(), skipped.end());
    builder_.place(next);
    if (builder_.reachable())
        advance();
    if (builder_.reachable()) {
        builder_.add_work(work_of_a_turn * rate);
        pay(statement.place, rate);
        builder_.repeat(header);
    }
    --loop_depth_;
    outer_work_ = outer_work;
    Label& out = active_->targets.back().out;
    out.insert(out.begin(), done.begin(), done.end());
    builder_.place(out);
    active_->targets.pop_back();
}

void FunctionLowering::plain_loop(const Statement& statement) {
    active_->targets.emplace_back();
    const auto test = [&](Label& done, Label&) {
        Label body;
        condition(statement.operands[0], body, done);
        builder_.place(body);
    };
    loop(statement, open_ended_rate, test, [&] { block(statement.blocks[1]); });
}

void FunctionLowering::range_loop(const Statement& statement) {
    Value counter = number(statement.operands[0]);
    const auto test = [&](Label& done) {
        active_->bound[statement.local] = counter;
        const Value limit = number(statement.operands[1]);
        const Value holds = maths(statement.op.value_or(Op::less), counter, limit, limit);
        builder_.require(Condition::not_equal, holds, function_.number(0), done);
    };
    const auto advance = [&] {
        counter = builder_.emit(Opcode::add, counter, number(statement.operands[2]));
    };

    active_->targets.emplace_back();
    if (const std::uint32_t turns = turns_to_unroll(statement); turns > 0) {
        program_.module.unrolled_loops.push_back(statement.place);
        for (std::uint32_t turn = 0; turn <= turns && builder_.reachable(); ++turn) {
            Label done;
            test(done);
            Label& out = active_->targets.back().out;
            out.insert(out.end(), done.begin(), done.end());
            if (turn < turns) {
                block(statement.blocks[0]);
                builder_.place(active_->targets.back().next);
            }
            if (turn < turns && builder_.reachable())
                advance();
        }
        if (!builder_.reachable()) {
            builder_.place(active_->targets.back().out);
            active_->bound[statement.local] = none;
            return active_->targets.pop_back();
        }
        function_.blocks[builder_.block()].rare = true;
    }

    const std::uint32_t variable = active_->first_local + statement.local;
    builder_.set(variable, counter);
    loop(
        statement, must_end(statement) ? 1 : open_ended_rate,
        [&](Label& done, Label&) {
            counter = builder_.get(variable);
            test(done);
        },
        [&] {
            advance();
            builder_.set(variable, counter);
        });
    active_->bound[statement.local] = none;
}

std::uint32_t FunctionLowering::turns_to_unroll(const Statement& range) {
    const std::uint32_t turns = is_hot() ? likely_turns(range) : 0;
    if (turns == 0)
        return 0;
    const std::uint32_t size =
        turns * unrolled_size(range.blocks[0], program_.facts, max_unrolled_size / turns);
    return size <= max_unrolled_size && program_.may_grow(size / 2) ? turns : 0;
}

void FunctionLowering::pool_loop(const Statement& statement) {
    const std::uint32_t variable = active_->first_local + statement.local;
    const PoolRegions& regions = program_.regions.pools[statement.index];
    const Value end = load({regions.end});
    builder_.set(variable, function_.integer(first_slot));
    Value slot = none;
    const auto test = [&](Label& done, Label& skipped) {
        function_.blocks[builder_.block()].pool = {regions.status, regions.end, regions.count};
        slot = usable(builder_.get(variable));
        builder_.require(Condition::less, slot, end, done);
        require_alive(statement.index, slot, skipped);
        active_->bound[statement.local] = slot;
    };
    active_->targets.emplace_back();
    loop(statement, 1, test,
         [&] { builder_.set(variable, builder_.emit(Opcode::add, slot, function_.integer(1))); });
    active_->bound[statement.local] = none;
}

void FunctionLowering::host_loop(const Statement& statement) {
    const Iterator& iterator = program_.host.iterators[statement.index];
    const bool omits_details =
        iterator.can_omit_details &&
        !reads_locals(statement, statement.local + iterator.items.size(), iterator.details.size());
    const auto width = static_cast<std::int32_t>(iterator.items.size() +
                                                 (omits_details ? 0 : iterator.details.size()));
    std::vector<Value> arguments = numbers(statement.operands);
    const Value first = serve({.service = ir::Service::count_rows}, Type::integer, {}, 0);
    const Value end = serve({.service = ir::Service::open_rows,
                             .index = statement.index,
                             .item_pools = item_pools(statement.operands),
                             .omits_details = omits_details},
                            Type::integer, std::move(arguments), statement.place);
    const std::uint32_t cursor = function_.add_local(Type::integer);
    builder_.set(cursor, first);

    const std::vector<bytecode::Local>& locals = program_.code.functions[active_->source].locals;
    Value row = none;
    const auto test = [&](Label& done, Label& skipped) {
        row = builder_.get(cursor);
        builder_.require(Condition::less, row, end, done);
        for (std::int32_t column = 0; column < width; ++column) {
            const bytecode::Type type = locals[statement.local + column].type;
            const Value index = builder_.emit(Opcode::add, row, function_.integer(column));
            const Value cell =
                stored_item(builder_.emit(Opcode::load_row, Type::number, {index}), type);
            if (type.is_item())
                require_alive(type.pool(), usable(cell), skipped);
            active_->bound[statement.local + column] = cell;
        }
    };
    active_->targets.push_back({.first_row = first});
    loop(statement, 1, test,
         [&] { builder_.set(cursor, builder_.emit(Opcode::add, row, function_.integer(width))); });
    std::fill_n(active_->bound.begin() + statement.local, width, none);
    if (builder_.reachable())
        serve({.service = ir::Service::close_rows}, Type::nothing, {first}, 0);
}

} // namespace afterglow::vm::lower
