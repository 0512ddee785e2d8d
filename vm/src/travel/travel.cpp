#include "travel/travel.hpp"

#include "bytecode/emit.hpp"
#include "bytecode/implied_state.hpp"
#include "travel/inlining.hpp"
#include "travel/positions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace afterglow::vm::travel {
namespace {

using bytecode::Block;
using bytecode::StatementKind;

// These keep the time and the added code in proportion to the script.
constexpr std::size_t max_tests = 8;
constexpr int max_nodes_of_a_test = 32;
constexpr std::size_t max_inlined_statements = 40;
constexpr std::size_t max_inlined_calls = 8; ///< For one store.

Expression no_start() {
    return emit::constant(std::numeric_limits<float>::quiet_NaN());
}

Expression trace_of(Expression field) {
    field.op = Op::trace;
    return field;
}

bool is_ordering(const Expression& node) {
    return node.op >= Op::less && node.op <= Op::greater_equal;
}

bool is_wrapping(Op op) {
    return op == Op::modulo || op == Op::fract || op == Op::wrap;
}

Expression with_replaced(Expression expression, const Expression& part, const Expression& by) {
    if (emit::same(expression, part)) {
        return by;
    }
    for (Expression& operand : expression.operands) {
        operand = with_replaced(std::move(operand), part, by);
    }
    return expression;
}

/// What all of a program's functions are marked by.
struct Survey {
    const bytecode::Code& code;
    const Layout& layout;
    const Options& options;
    std::vector<std::vector<bool>> traced;
    /// For each pool and field, the stores in the whole program that may be steps.
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> steps;
};

class TravelMarker {
public:
    TravelMarker(bytecode::Function& function, const Survey& survey)
        : function_(function), survey_(survey), positions_(survey.traced) {}

    void run() {
        if (!survey_.options.decides) {
            positions_.find_locals(function_.body);
        }
        Block body;
        for (std::uint32_t index = 0; index < function_.parameters; ++index) {
            if (positions_.of_local(emit::local(index)) != nullptr) {
                body.push_back(emit::store(start_of(emit::local(index)), no_start()));
            }
        }
        mark(std::move(function_.body), body);
        function_.body = std::move(body);
    }

private:
    /// The store being marked.
    struct Move {
        Coordinates wanted;
        std::vector<Expression> tests; ///< The comparisons around it, then those in its step.
        std::size_t tests_around = 0;
        bool in_doubt = false;
    };

    Expression add_local() {
        function_.locals.emplace_back();
        return emit::local(static_cast<std::uint32_t>(function_.locals.size() - 1));
    }

    /// Works `value` out now, and leaves in its place what can be read any number of times.
    void hold(Expression& value, Block& into) {
        if (!value.is_constant()) {
            const Expression local = add_local();
            into.push_back(emit::store(local, std::exchange(value, local)));
        }
    }

    /// Of a coordinate, or of a followed local.
    Expression start_of(const Expression& position) {
        if (position.op == Op::field) {
            return trace_of(position);
        }
        const auto [entry, added] = starts_.try_emplace(position.index);
        return entry->second = added ? add_local() : entry->second;
    }

    /// Finds the comparisons that can be made again with no effect and no new fault.
    static void add_tests(const Expression& condition, std::vector<Expression>& tests) {
        int nodes = 0;
        const auto is_unsafe = [&](const Expression& node) {
            return ++nodes > max_nodes_of_a_test ||
                   bytecode::operation(node.op).kind == bytecode::OpKind::effect;
        };
        if (is_ordering(condition) && !any_node(condition, is_unsafe)) {
            tests.push_back(condition);
            return;
        }
        // The right side of `||` may not have been worked out.
        const std::size_t reached = condition.op == Op::logical_or ? 1 : condition.operands.size();
        for (std::size_t index = 0; index < condition.operands.size(); ++index) {
            if (index < reached || !may_fault_apart(condition.operands[index], condition)) {
                add_tests(condition.operands[index], tests);
            }
        }
    }

    /// Whether `part` of `a || b` reads an element, or an item that `a` does not.
    static bool may_fault_apart(const Expression& part, const Expression& either) {
        return any_node(part, [&](const Expression& node) {
            const auto reads_item = [&](const Expression& other) {
                return other.op == Op::field && emit::same(other.operands[0], node.operands[0]);
            };
            return node.op == Op::element || node.op == Op::grid_element ||
                   (node.op == Op::field && !any_node(either.operands[0], reads_item));
        });
    }

    /// The position in `side` of a comparison, as `s.x` is in `s.x + s.radius` and in `abs(s.x)`.
    const Expression* compared_position(const Expression& side, const Coordinates& wanted) const {
        if (positions_.is_one_of(side, wanted)) {
            return &side;
        }
        const std::span<const Expression> parts =
            side.op == Op::abs ? side.operands : carriers(side);
        for (const Expression& part : parts) {
            if (const Expression* found = compared_position(part, wanted)) {
                return found;
            }
        }
        return nullptr;
    }

    /// Whether a step rounds the position itself, as `width * round(s.x / width)` does.
    bool rounds_position(const Expression& step, const Coordinates& wanted,
                         bool is_rounded = false) const {
        if (positions_.is_one_of(step, wanted)) {
            return is_rounded;
        }
        const bool rounds = (step.op >= Op::floor && step.op <= Op::trunc) || is_wrapping(step.op);
        return (rounds || (step.op >= Op::add && step.op <= Op::negate)) &&
               std::ranges::any_of(step.operands, [&](const Expression& operand) {
                   return rounds_position(operand, wanted, is_rounded || rounds);
               });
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
    Expression follow_through_statements(Expression& value, Move& move, Block& into) {
        const Expression result = add_local();
        Block lifted = {emit::store(result, emit::constant(0))};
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
        positions_.follow_all(lifted, move.wanted);
        Move* const outer = std::exchange(lifting_for_, &move);
        mark(std::move(lifted), into);
        lifting_for_ = outer;
        value = result;
        return positions_.of_local(result) != nullptr ? start_of(result) : no_start();
    }

    /// Gives the start of `value`. What must be worked out for that goes from `value` to `into`.
    Expression follow(Expression& value, Move& move, Block& into) {
        if (positions_.is_one_of(value, move.wanted)) {
            return start_of(value);
        }
        const std::span<const Expression> candidates = carriers(value);
        const auto carrier = std::ranges::find_if(
            candidates, [&](const auto& each) { return positions_.carries(each, move.wanted); });
        if (carrier == candidates.end()) {
            return no_start();
        }
        if (value.op == Op::call && !can_inline(value)) {
            move.in_doubt = true;
            return no_start();
        }
        if (value.op == Op::select || value.op == Op::call) {
            return follow_through_statements(value, move, into);
        }

        const auto index = static_cast<std::size_t>(carrier - candidates.begin());
        if (value.op == Op::add || value.op == Op::subtract) {
            const Expression& step = value.operands[1 - index];
            move.in_doubt = move.in_doubt || rounds_position(step, move.wanted);
            add_tests(step, move.tests);
        }
        Block inner;
        Expression start = follow(value.operands[index], move, inner);
        if (!inner.empty() && index > 0) {
            hold(value.operands[0], into);
        }
        std::ranges::move(inner, std::back_inserter(into));
        if (is_wrapping(value.op)) {
            hold(value.operands[0], into);
            const Expression unwrapped = value.operands[0];
            hold(value, into);
            start = emit::maths(Op::select, emit::maths(Op::equal, value, unwrapped),
                                std::move(start), no_start());
            hold(start, into);
        }
        return start;
    }

    /// Whether nothing but this store's step can have taken the item over a bound that stands
    /// still.
    bool is_only_step(const Expression& target, const Coordinates& wanted) const {
        const auto steps = target.op == Op::field
                               ? survey_.steps.find({target.operands[0].type.pool(), target.index})
                               : survey_.steps.end();
        return steps != survey_.steps.end() && steps->second == 1 &&
               !stored_.contains(*wanted.begin());
    }

    /// The start of `value` once the tests of its position have had their say.
    Expression under_tests(Expression start, const Expression& target, Expression& value,
                           const Move& move, Block& into) {
        std::optional<Expression> position;
        Expression crosses = emit::constant(0);
        for (const Expression& test : move.tests) {
            const Expression* left = compared_position(test.operands[0], move.wanted);
            const Expression* tested =
                left != nullptr ? left : compared_position(test.operands[1], move.wanted);
            if (tested == nullptr) {
                continue;
            }
            const bool is_around = &test < move.tests.data() + move.tests_around;
            if (is_around && test.operands[left != nullptr ? 1 : 0].is_constant() &&
                tested->op == Op::field && !start.is_constant() &&
                is_only_step(target, move.wanted)) {
                continue;
            }
            if (!position) {
                hold(value, into);
            }
            position = *tested;
            // To stop on the bound is not to cross it.
            const Expression after = with_replaced(test, *tested, value);
            crosses = emit::maths(
                Op::logical_or, std::move(crosses),
                emit::maths(Op::logical_and, emit::maths(Op::not_equal, test, after),
                            emit::maths(Op::not_equal, after.operands[0], after.operands[1])));
        }
        if (!position) {
            return start;
        }
        const Expression came_from = start_of(*position);
        Expression is_on_the_way =
            emit::maths(Op::less_equal,
                        emit::maths(Op::multiply, emit::maths(Op::subtract, value, came_from),
                                    emit::maths(Op::subtract, value, *position)),
                        emit::constant(0));
        if (!start.is_constant()) {
            start = emit::maths(Op::select, std::move(crosses), no_start(), std::move(start));
        }
        return emit::maths(Op::select, std::move(is_on_the_way), came_from, std::move(start));
    }

    void report_doubt(const Statement& store, Move& move) const {
        const Expression& target = store.operands[0];
        if (lifting_for_ != nullptr) {
            lifting_for_->in_doubt = true;
        } else if (survey_.options.in_doubt) {
            const std::string name =
                target.op == Op::field
                    ? survey_.layout.pools[target.operands[0].type.pool()].fields[target.index].name
                    : "x";
            survey_.options.in_doubt(store.place, name);
        }
        move.tests.clear();
    }

    /// For a store to a coordinate or to a followed local.
    void mark_store(Statement store, Coordinates wanted, Block& into) {
        const Expression target = store.operands[0];
        inlined_calls_ = lifting_for_ != nullptr ? inlined_calls_ : 0;
        const auto is_call = [](const Expression& node) { return node.op == Op::call; };
        if (store.op && target.op == Op::field && any_node(store.operands[1], is_call)) {
            hold(store.operands[1], into); // It comes first, and may move the item.
        }
        Expression value = store.op
                               ? emit::node(*store.op, 0, store.place, target, store.operands[1])
                               : store.operands[1];
        const auto latest = std::span(tests_).last(std::min(tests_.size(), max_tests));
        Move move{std::move(wanted), {latest.begin(), latest.end()}, latest.size()};
        const std::size_t before = into.size();
        Expression start = follow(value, move, into);
        if (move.in_doubt) {
            report_doubt(store, move);
            hold(value, into);
            start = emit::maths(Op::select, emit::maths(Op::equal, value, target), std::move(start),
                                no_start());
        }
        start = under_tests(std::move(start), target, value, move, into);

        if (target.op == Op::field && !start.is_constant() &&
            !emit::same(start, trace_of(target))) {
            hold(value, into);
        }
        if (into.size() > before) {
            store.op.reset();
            store.operands[1] = std::move(value);
        }
        if (target.op == Op::local) {
            into.push_back(emit::store(start_of(target), std::move(start)));
            into.push_back(std::move(store));
            return;
        }
        stored_.insert(*move.wanted.begin());
        store.travels = !start.is_constant();
        if (start.is_constant() || emit::same(start, trace_of(target))) {
            into.push_back(std::move(store));
            return;
        }
        into.push_back(
            emit::when(emit::maths(Op::equal, std::move(start), trace_of(target)), store));
        store.travels = false;
        into.back().blocks.push_back({std::move(store)});
    }

    void mark_inner_blocks(Statement& statement) {
        const bool has_tests =
            statement.kind == StatementKind::branch || statement.kind == StatementKind::loop;
        for (std::size_t arm = 0; arm < statement.blocks.size(); ++arm) {
            const std::size_t outer = tests_.size();
            if (has_tests && arm < statement.operands.size()) {
                add_tests(statement.operands[arm], tests_);
            }
            Block marked;
            mark(std::move(statement.blocks[arm]), marked);
            statement.blocks[arm] = std::move(marked);
            // In a `?:` or a function, the test chooses among all the values that follow it.
            const bool is_choice =
                lifting_for_ != nullptr && statement.kind == StatementKind::branch;
            tests_.resize(is_choice ? tests_.size() : outer);
        }
    }

    /// A `teleport` that no move comes just before is meant for the move just after it.
    void move_teleports_down(Block& block) const {
        const auto teleports = [](const Statement& statement) { return statement.teleports; };
        for (auto first = block.begin(); first != block.end(); ++first) {
            if (!first->teleports) {
                continue;
            }
            const Expression item = first->operands[0].operands[0];
            const auto moves_item = [&](const Statement& statement) {
                return !statement.teleports && positions_.is_traced_store(statement) &&
                       emit::same(statement.operands[0].operands[0], item);
            };
            const auto middle = std::find_if_not(first, block.end(), teleports);
            const auto last = first != block.begin() && moves_item(first[-1])
                                  ? middle
                                  : std::find_if_not(middle, block.end(), moves_item);
            std::rotate(first, middle, last);
            first = last - 1;
        }
    }

    void mark(Block block, Block& into) {
        const std::size_t outer = tests_.size();
        move_teleports_down(block);
        for (Statement& statement : block) {
            const bool stores = statement.kind == StatementKind::store && !statement.teleports;
            const Coordinates* held = stores ? positions_.of_local(statement.operands[0]) : nullptr;
            const std::optional<Coordinate> own =
                stores ? positions_.coordinate(statement.operands[0]) : std::nullopt;
            if (held != nullptr) {
                mark_store(std::move(statement), *held, into);
            } else if (own && (!survey_.options.decides || survey_.options.decides(statement))) {
                mark_store(std::move(statement), {*own}, into);
            } else {
                mark_inner_blocks(statement);
                into.push_back(std::move(statement));
            }
        }
        tests_.resize(outer);
    }

    bytecode::Function& function_;
    const Survey& survey_;
    Positions positions_;
    std::map<std::uint32_t, Expression> starts_; ///< For each followed local, the local beside it.
    std::vector<Expression> tests_;              ///< The comparisons that led to this statement.
    Coordinates stored_;                         ///< So far in this function.
    Move* lifting_for_ = nullptr; ///< The store out of whose value these statements were made.
    std::size_t inlined_calls_ = 0;
};

bool may_be_step(const Expression& value, const Expression& target) {
    return value.op == Op::local || emit::same(value, target) ||
           std::ranges::any_of(carriers(value),
                               [&](const Expression& each) { return may_be_step(each, target); });
}

} // namespace

bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host,
                 const Options& options) {
    Survey survey{code, layout, options, bytecode::find_traced_fields(layout, code, host)};
    const Positions positions(survey.traced);
    std::vector<bytecode::Function*> movers;
    for (bytecode::Function& function : code.functions) {
        for_each_statement(function.body, [&](const Statement& store) {
            if (!positions.is_traced_store(store)) {
                return;
            }
            const Expression& target = store.operands[0];
            const bool is_parameter =
                store.operands[1].op == Op::local && store.operands[1].index < function.parameters;
            if (store.op ||
                (!store.teleports && !is_parameter && may_be_step(store.operands[1], target))) {
                ++survey.steps[{target.operands[0].type.pool(), target.index}];
            }
            if (movers.empty() || movers.back() != &function) {
                movers.push_back(&function);
            }
        });
    }
    for (bytecode::Function* function : movers) {
        TravelMarker(*function, survey).run();
    }
    return !movers.empty();
}

} // namespace afterglow::vm::travel
