#include "travel/bounds.hpp"

#include <algorithm>

namespace afterglow::vm::travel {
namespace {

// These keep the time and the added code in proportion to the script.
constexpr std::size_t max_tests = 8;
constexpr int max_copied_nodes = 32;

bool can_copy(const Expression& expression) {
    int nodes = 0;
    return !any_node(expression, [&](const Expression& node) {
        return ++nodes > max_copied_nodes ||
               bytecode::operation(node.op).kind == bytecode::OpKind::effect;
    });
}

/// Whether it reads an element, or a field of another item than that of `position`.
bool may_fault(const Expression& comparison, const Expression& position) {
    return any_node(comparison, [&](const Expression& node) {
        return node.op == Op::element || node.op == Op::grid_element ||
               (node.op == Op::field &&
                (position.op != Op::field || !emit::same(node.operands[0], position.operands[0])));
    });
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

} // namespace

Expression BoundTest::is_crossed_by(const Expression& value) const {
    const Expression after = with_replaced(comparison, position, value);
    return emit::maths(Op::logical_and, emit::maths(Op::not_equal, comparison, after),
                       emit::maths(Op::not_equal, after.operands[0], after.operands[1]));
}

void Bounds::note_store(const Statement& store) {
    const auto [entry, is_first] = definitions_.try_emplace(store.operands[0].index);
    entry->second.reset();
    if (!is_first || store.op || store.operands[1].type.is_item() || !can_copy(store.operands[1])) {
        return;
    }
    Expression value = written_out(store.operands[1]);
    const auto is_position = [&](const Expression& node) {
        return positions_.coordinate(node).has_value();
    };
    if (can_copy(value) && any_node(value, is_position)) {
        entry->second = std::move(value);
    }
}

Expression Bounds::written_out(Expression expression) const {
    if (expression.op == Op::local) {
        const auto found = definitions_.find(expression.index);
        return found != definitions_.end() ? found->second.value_or(expression) : expression;
    }
    for (Expression& operand : expression.operands) {
        operand = written_out(std::move(operand));
    }
    return expression;
}

void Bounds::add(const Expression& condition, bool holds) {
    add_comparisons(written_out(condition), holds, true);
}

void Bounds::add_from_step(const Expression& step) {
    const std::size_t first = size();
    add_comparisons(step, false, true);
    for (Comparison& comparison : std::span(comparisons_).subspan(first)) {
        comparison.is_in_step = true;
    }
}

void Bounds::add_comparisons(const Expression& condition, bool holds, bool was_made) {
    if (condition.op >= Op::less && condition.op <= Op::greater_equal && can_copy(condition)) {
        comparisons_.push_back({condition, was_made});
        return;
    }
    const bool is_and = condition.op == Op::logical_and;
    const bool skips =
        (is_and && !holds) || condition.op == Op::logical_or || condition.op == Op::select;
    for (const Expression& operand : condition.operands) {
        add_comparisons(operand, holds && is_and,
                        was_made && (!skips || &operand == condition.operands.data()));
    }
}

const Expression* Bounds::position_in(const Expression& side, const Coordinates& wanted) const {
    if (positions_.is_one_of(side, wanted)) {
        return &side;
    }
    const bool keeps_distances =
        side.op == Op::abs || side.op == Op::subtract || side.op == Op::negate;
    for (const Expression& part : keeps_distances ? std::span(side.operands) : carriers(side)) {
        if (const Expression* found = position_in(part, wanted)) {
            return found;
        }
    }
    return nullptr;
}

std::vector<BoundTest> Bounds::tests_of(const Coordinates& wanted) const {
    std::vector<BoundTest> tests;
    for (const auto& [comparison, was_made, is_in_step] :
         std::span(comparisons_).last(std::min(size(), max_tests))) {
        for (const std::size_t side : {0, 1}) {
            const Expression& tested = comparison.operands[side];
            const Expression* position = position_in(tested, wanted);
            if (position != nullptr && (was_made || !may_fault(comparison, *position))) {
                tests.push_back({comparison, *position,
                                 !is_in_step && position == &tested && tested.op == Op::field &&
                                     comparison.operands[1 - side].is_constant()});
                break;
            }
        }
    }
    return tests;
}

} // namespace afterglow::vm::travel
