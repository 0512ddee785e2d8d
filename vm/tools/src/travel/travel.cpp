#include "travel/travel.hpp"

#include "travel/bounds.hpp"
#include "travel/inlining.hpp"
#include "travel/turns.hpp"
#include "verify/implied_state.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace afterglow::vm::travel {
namespace {

// These keep the added code in proportion to the script.
constexpr std::size_t max_inlined_statements = 100;
constexpr std::size_t max_inlined_calls = 8; ///< For one store.

Expression no_start() {
    return emit::constant(std::numeric_limits<float>::quiet_NaN());
}

Expression trace_of(Expression field) {
    field.op = Op::trace;
    return field;
}

/// The code of `start == trace`, folded as far as it can be.
Expression starts_at(const Expression& start, const Expression& trace) {
    if (start.op == Op::select) {
        return maths(Op::select, start.operands[0], starts_at(start.operands[1], trace),
                     starts_at(start.operands[2], trace));
    }
    return start.is_constant() || emit::same(start, trace)
               ? emit::constant(start.is_constant() ? 0 : 1)
               : maths(Op::equal, start, trace);
}

bool ends_in_a_jump(const Block& block) {
    return !block.empty() && (block.back().kind == StatementKind::jump_out ||
                              block.back().kind == StatementKind::jump_next ||
                              block.back().kind == StatementKind::leave);
}

bool removes_an_item(const Block& block) {
    return std::ranges::any_of(
        block,
        [](const Statement& statement) {
            return statement.kind == StatementKind::call && statement.operands[0].op == Op::remove;
        });
}

/// Whether each term of `step` is scaled by `dt`.
bool is_all_timed(const Expression& step) {
    const bool has_terms = step.op == Op::add || step.op == Op::subtract || step.op == Op::select;
    return has_terms ? std::ranges::all_of(std::span(step.operands).last(2), is_all_timed)
                     : step.is_timed || step.is_constant(0);
}

/// What is known of the whole program before any function is marked.
struct Survey {
    const bytecode::Code& code;
    syntax::Reporter& reporter;
    std::vector<std::vector<bool>> traced;
    /// For each pool and field, the stores in the whole program that may be steps.
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> steps;
};

class TravelMarker {
public:
    TravelMarker(bytecode::Function& function, const Survey& survey)
        : function_(function), survey_(survey), positions_(survey.traced), bounds_(positions_) {}

    void run() {
        positions_.find_locals(function_.body);
        Block body;
        for (std::uint32_t index = 0; index < function_.parameters; ++index)
            if (positions_.of_local(emit::local(index)) != nullptr)
                body.push_back(emit::store(start_of(emit::local(index)), no_start()));
        mark(std::move(function_.body), body);
        function_.body = std::move(body);
    }

private:
    /// Works `value` out now, and leaves in its place what can be read any number of times.
    void hold(Expression& value, Block& into) {
        if (!value.is_constant() && !(value.op == Op::local && held_.contains(value.index))) {
            const Expression local = emit::add_local(function_);
            held_.insert(local.index);
            into.push_back(emit::store(local, std::exchange(value, local)));
        }
    }

    /// The start of a coordinate is its trace. That of a followed local is kept in a second local.
    Expression start_of(const Expression& position) {
        if (position.op == Op::field)
            return trace_of(position);
        const auto [entry, added] = starts_.try_emplace(position.index);
        if (added)
            entry->second = emit::add_local(function_);
        return entry->second;
    }

    /// The store at hand may hide a wrap where the rule cannot see it.
    void report_doubt() const {
        survey_.reporter.error(
            {written_->place}, "cannot tell whether this move travels or wraps",
            "to hit nothing on the way, write `s.x = wrap(s.x, low, high);`, or `let step = …; "
            "s.x += step; teleport(s);`. To hit what is on the way, write `let step = …; "
            "s.x += step;`");
    }

    bool can_inline(const Expression& call) const {
        const bytecode::Function& callee = survey_.code.functions[call.index];
        std::size_t statements = 0;
        bool moves = false;
        for_each_statement(callee.body, [&](const Statement& statement) {
            ++statements;
            moves = moves || positions_.is_traced_store(statement);
        });
        return &callee != &function_ && !moves && statements <= max_inlined_statements &&
               inlined_calls_ < max_inlined_calls;
    }

    /// Turns a `?:` or a call into statements that store to a local, and marks those.
    Expression follow_through_statements(Expression& value, const Coordinates& wanted,
                                         Block& into) {
        const Expression result = emit::add_local(function_);
        Block lifted = {emit::store(result, 0)};
        if (value.op == Op::select) {
            lifted.push_back(emit::when(std::move(value.operands[0]),
                                        emit::store(result, std::move(value.operands[1]))));
            lifted.back().blocks.push_back({emit::store(result, std::move(value.operands[2]))});
        } else {
            ++inlined_calls_;
            const bytecode::Function& callee = survey_.code.functions[value.index];
            std::ranges::move(inline_call(std::move(value), callee, function_, result.index),
                              std::back_inserter(lifted));
        }
        positions_.follow_all(lifted, wanted);
        mark(std::move(lifted), into);
        value = result;
        return positions_.of_local(result) != nullptr ? start_of(result) : no_start();
    }

    /// Gives the start of `value`. Parts of `value` that must be evaluated first move to `into`.
    Expression follow(Expression& value, const Coordinates& wanted, Block& into) {
        timed_steps_ += value.is_timed ? 1 : 0;
        if (positions_.is_one_of(value, wanted))
            return start_of(value);
        const std::optional<std::size_t> index = positions_.carrier_of(value, wanted);
        if (!index)
            return no_start();
        if (value.op == Op::call && !can_inline(value)) {
            report_doubt();
            return no_start();
        }
        if (value.op == Op::select || value.op == Op::call)
            return follow_through_statements(value, wanted, into);

        if (value.op == Op::add || value.op == Op::subtract) {
            const Expression& step = value.operands[1 - *index];
            if (rounds_position(step, wanted, positions_, bounds_))
                report_doubt();
            ++(is_all_timed(step) ? timed_steps_ : other_steps_);
            bounds_.add_from_step(step);
        }
        const Expression turns = is_wrapping(value.op) ? added_turns(value) : Expression{};
        Block inner;
        Expression start = follow(value.operands[*index], wanted, inner);
        if (!inner.empty() && *index > 0)
            hold(value.operands[0], into);
        std::ranges::move(inner, std::back_inserter(into));
        if (!is_wrapping(value.op))
            return start;
        for (Expression& operand : value.operands)
            hold(operand, into);
        const Expression wrapping = value;
        hold(value, into);
        return maths(Op::select, stays_in_its_turn(wrapping, value, turns), std::move(start),
                     no_start());
    }

    /// Whether nothing but this store can take the item over a bound that stands still.
    bool is_only_step(const Expression& target, const Coordinates& wanted) const {
        const auto steps = target.op == Op::field
                               ? survey_.steps.find({target.operands[0].type.pool(), target.index})
                               : survey_.steps.end();
        return steps != survey_.steps.end() && steps->second == 1 &&
               !stored_.contains(*wanted.begin());
    }

    /// Adjusts `start` for the `if`s around the store. It becomes NaN if `value` crosses back over
    /// a bound that they tested, unless `value` lies on the way that the item has just come.
    Expression under_tests(Expression start, const Expression& target, Expression& value,
                           bool is_timed, const Coordinates& wanted, Block& into) {
        const bool steps = !start.is_constant();
        std::vector<BoundTest> tests = bounds_.tests_of(wanted);
        std::erase_if(tests, [&](const BoundTest& test) {
            return steps && (is_timed || (test.is_fixed && is_only_step(target, wanted)));
        });
        if (tests.empty())
            return start;
        hold(value, into);
        if (steps)
            for (const BoundTest& test : tests)
                start = maths(Op::select, test.is_crossed_by(value), no_start(), std::move(start));
        const Expression& position = tests.back().position;
        const Expression came_from = start_of(position);
        Expression is_on_the_way =
            maths(Op::less_equal, (value - came_from) * (value - position), 0);
        return maths(Op::select, std::move(is_on_the_way), came_from, std::move(start));
    }

    /// For a store to a coordinate or to a followed local.
    void mark_store(Statement store, const Coordinates& wanted, Block& into) {
        const Expression target = store.operands[0];
        if (store.op && target.op == Op::field && makes_a_call(store.operands[1]))
            hold(store.operands[1], into); // It comes first, and may move the item.
        Expression value = store.op
                               ? emit::node(*store.op, 0, store.place, target, store.operands[1])
                               : store.operands[1];
        const Statement* const outer =
            std::exchange(written_, written_ != nullptr ? written_ : &store);
        inlined_calls_ = outer != nullptr ? inlined_calls_ : 0;
        const std::size_t statements = into.size();
        const std::size_t tests = bounds_.size();
        const std::size_t timed = timed_steps_;
        const std::size_t others = other_steps_;
        Expression start = follow(value, wanted, into);
        const bool is_timed = timed_steps_ > timed && other_steps_ == others;
        start = under_tests(std::move(start), target, value, is_timed, wanted, into);
        bounds_.keep_first(tests);
        written_ = outer;
        if (into.size() > statements) {
            store.op.reset();
            store.operands[1] = std::move(value);
        }
        if (target.op == Op::local) {
            into.push_back(emit::store(start_of(target), std::move(start)));
            into.push_back(std::move(store));
            return;
        }

        stored_.insert(*wanted.begin());
        Expression travels = starts_at(start, trace_of(target));
        store.travels = !travels.is_constant(0);
        if (travels.is_constant()) {
            into.push_back(std::move(store));
            return;
        }
        hold(store.operands[1], into);
        into.push_back(emit::when(std::move(travels), store));
        store.travels = false;
        into.back().blocks.push_back({std::move(store)});
    }

    void note_effects(const Statement& statement) {
        for (const Expression& operand : statement.operands)
            bounds_.note_effects(operand);
    }

    void note_changes_within(const Statement& statement) {
        for (const Block& block : statement.blocks) {
            for_each_statement(
                block,
                [&](const Statement& inner) {
                    note_effects(inner);
                    bounds_.note_write(inner);
                });
        }
    }

    void mark_inner_blocks(Statement& statement) {
        const bool has_tests =
            statement.kind == StatementKind::branch || statement.kind == StatementKind::loop;
        const std::size_t outer = bounds_.size();
        // What follows an arm that jumps away is in effect its `else`.
        const bool goes_on = statement.kind == StatementKind::branch &&
                             statement.blocks.size() == 1 && ends_in_a_jump(statement.blocks[0]) &&
                             !removes_an_item(statement.blocks[0]);
        if (statement.kind != StatementKind::branch)
            note_changes_within(statement); // A later turn comes after them.
        for (std::size_t arm = 0; arm < statement.blocks.size(); ++arm) {
            const std::size_t earlier = bounds_.size();
            const bool is_tested = has_tests && arm < statement.operands.size();
            if (is_tested)
                bounds_.add(statement.operands[arm], true);
            Block marked;
            mark(std::move(statement.blocks[arm]), marked);
            statement.blocks[arm] = std::move(marked);
            bounds_.keep_first(earlier);
            // Items that are removed beyond a bound do not wrap at it.
            if (is_tested && !removes_an_item(statement.blocks[arm]))
                bounds_.add(statement.operands[arm], false);
        }
        bounds_.keep_first(outer);
        if (goes_on)
            bounds_.add(statement.operands[0], false);
    }

    bool may_move(const Statement& statement) const {
        return any_statement(
            statement,
            [&](const Statement& each) {
                return positions_.is_traced_store(each) ||
                       std::ranges::any_of(each.operands, makes_a_call);
            });
    }

    /// A `teleport` with no move before it in its block is for the one that follows.
    void move_teleport_down(Block& block) const {
        const auto first = std::ranges::find_if(
            block, [&](const Statement& each) { return each.teleports || may_move(each); });
        const auto middle = std::ranges::find_if_not(first, block.end(), &Statement::teleports);
        const auto moves_item = [&](const Statement& statement) {
            return middle != first && positions_.is_traced_store(statement) &&
                   emit::same(statement.operands[0].operands[0], first->operands[0].operands[0]);
        };
        std::rotate(first, middle, std::find_if_not(middle, block.end(), moves_item));
    }

    void mark(Block block, Block& into) {
        const std::size_t outer = bounds_.size();
        move_teleport_down(block);
        for (Statement& statement : block) {
            const bool stores = statement.kind == StatementKind::store && !statement.teleports;
            const Coordinates* held = stores ? positions_.of_local(statement.operands[0]) : nullptr;
            const std::optional<Coordinate> own =
                stores ? positions_.coordinate(statement.operands[0]) : std::nullopt;
            note_effects(statement);
            if (held != nullptr || own) {
                mark_store(statement, own ? Coordinates{*own} : *held, into);
                bounds_.note_write(statement);
                continue;
            }
            if (stores && statement.operands[0].op == Op::local)
                bounds_.note_definition(statement);
            bounds_.note_write(statement);
            mark_inner_blocks(statement);
            into.push_back(std::move(statement));
        }
        bounds_.keep_first(outer);
    }

    bytecode::Function& function_;
    const Survey& survey_;
    Positions positions_;
    Bounds bounds_;
    std::map<std::uint32_t, Expression> starts_; ///< For each followed local, the local beside it.
    std::set<std::uint32_t> held_;               ///< Locals that never change.
    Coordinates stored_;                         ///< So far in this function.
    const Statement* written_ = nullptr; ///< The script's own store, while its value is followed.
    std::size_t inlined_calls_ = 0;
    std::size_t timed_steps_ = 0; ///< Those followed so far that are scaled by `dt`.
    std::size_t other_steps_ = 0;
};

bool may_be_step(const Expression& value, const Expression& target) {
    return value.op == Op::local || emit::same(value, target) ||
           std::ranges::any_of(
               carriers(value), [&](const Expression& each) { return may_be_step(each, target); });
}

} // namespace

bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host,
                 syntax::Reporter& reporter) {
    Survey survey{code, reporter, bytecode::find_traced_fields(layout, code, host)};
    const Positions positions(survey.traced);
    std::vector<bytecode::Function*> movers;
    for (bytecode::Function& function : code.functions) {
        for_each_statement(
            function.body,
            [&](const Statement& store) {
                if (!positions.is_traced_store(store))
                    return;
                const Expression& target = store.operands[0];
                const Expression& value = store.operands[1];
                const bool is_parameter =
                    value.op == Op::local && value.index < function.parameters;
                if (store.op || (!store.teleports && !is_parameter && may_be_step(value, target)))
                    ++survey.steps[{target.operands[0].type.pool(), target.index}];
                if (movers.empty() || movers.back() != &function)
                    movers.push_back(&function);
            });
    }
    for (bytecode::Function* function : movers)
        TravelMarker(*function, survey).run();
    return !movers.empty();
}

} // namespace afterglow::vm::travel
