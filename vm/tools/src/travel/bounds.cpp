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

/// A key that is equal for two cells if they may alias.
std::pair<Op, std::uint32_t> storage_of(const Expression& cell) {
    return {cell.op == Op::grid_element ? Op::element : cell.op, cell.index};
}

Expression with_replaced(Expression expression, const Expression& part, const Expression& by) {
    if (emit::same(expression, part))
        return by;
    for (Expression& operand : expression.operands)
        operand = with_replaced(std::move(operand), part, by);
    return expression;
}

} // namespace

Expression BoundTest::is_crossed_by(const Expression& value) const {
    const Expression after = with_replaced(comparison, position, value);
    return maths(Op::logical_and, maths(Op::not_equal, comparison, after),
                 maths(Op::not_equal, after.operands[0], after.operands[1]));
}

void Bounds::note_definition(const Statement& store) {
    const auto [entry, is_first] = definitions_.try_emplace(store.operands[0].index);
    entry->second.reset();
    if (!is_first || store.op || store.operands[1].type.is_item() || !can_copy(store.operands[1]))
        return;
    Expression value = written_out(store.operands[1]);
    const auto is_position = [&](const Expression& node) {
        return positions_.coordinate(node).has_value();
    };
    if (can_copy(value) && any_node(value, is_position))
        entry->second = {std::move(value), moment_of(store.operands[1])};
}

const Bounds::Definition* Bounds::definition_of(const Expression& node) const {
    const auto found = node.op == Op::local ? definitions_.find(node.index) : definitions_.end();
    return found != definitions_.end() && found->second ? &*found->second : nullptr;
}

Expression Bounds::written_out(Expression expression) const {
    for_each_node(expression, [&](Expression& node) {
        if (const Definition* definition = definition_of(node))
            node = definition->value;
    });
    return expression;
}

void Bounds::note_effects(const Expression& expression) {
    if (any_node(expression, [](const Expression& node) {
            return node.op == Op::call || node.op == Op::host_call || node.op == Op::remove ||
                   node.op == Op::clear;
        }))
        last_effect_ = ++now_;
}

void Bounds::note_write(const Statement& statement) {
    if (statement.kind == bytecode::StatementKind::store)
        last_writes_[storage_of(statement.operands[0])] = ++now_;
}

Bounds::Moment Bounds::moment_of(const Expression& expression) const {
    Moment oldest = now_;
    for_each_node(expression, [&](const Expression& node) {
        if (const Definition* definition = definition_of(node))
            oldest = std::min(oldest, definition->made);
    });
    return oldest;
}

/// Whether making the comparison again could fault. It could if it reads an element, or a field of
/// another item than that of `position`, and the index or the item may have changed since.
bool Bounds::may_fault(const Comparison& comparison, const Expression& position) const {
    const auto has_changed = [&](const Expression& part) {
        const auto write = last_writes_.find(storage_of(part));
        return comparison.made == never ||
               (write != last_writes_.end() && write->second > comparison.made) ||
               (last_effect_ > comparison.made && part.op != Op::local &&
                bytecode::operation(part.op).kind == bytecode::OpKind::cell);
    };
    return any_node(comparison.code, [&](const Expression& node) {
        const bool may_be_absent =
            node.op == Op::element || node.op == Op::grid_element ||
            (node.op == Op::field &&
             (position.op != Op::field || !emit::same(node.operands[0], position.operands[0])));
        return may_be_absent && std::ranges::any_of(node.operands, [&](const Expression& address) {
                   return any_node(address, has_changed);
               });
    });
}

void Bounds::add(const Expression& condition, bool holds) {
    add_comparisons(written_out(condition), holds, moment_of(condition));
    note_effects(condition);
}

void Bounds::add_from_step(const Expression& step) {
    const std::size_t first = size();
    add_comparisons(step, false, now_);
    note_effects(step);
    for (Comparison& comparison : std::span(comparisons_).subspan(first))
        comparison.is_in_step = true;
}

void Bounds::add_comparisons(const Expression& condition, bool holds, Moment made) {
    if (bytecode::is_ordering(condition.op) && can_copy(condition)) {
        comparisons_.push_back({condition, made});
        return;
    }
    const bool is_and = condition.op == Op::logical_and;
    const bool skips =
        (is_and && !holds) || condition.op == Op::logical_or || condition.op == Op::select;
    for (const Expression& operand : condition.operands) {
        add_comparisons(operand, holds && is_and,
                        !skips || &operand == condition.operands.data() ? made : never);
    }
}

const Expression* Bounds::position_in(const Expression& side, const Coordinates& wanted) const {
    if (positions_.is_one_of(side, wanted))
        return &side;
    const bool keeps_distances =
        side.op == Op::abs || side.op == Op::subtract || side.op == Op::negate;
    for (const Expression& part : keeps_distances ? std::span(side.operands) : carriers(side))
        if (const Expression* found = position_in(part, wanted))
            return found;
    return nullptr;
}

std::vector<BoundTest> Bounds::tests_of(const Coordinates& wanted) const {
    std::vector<BoundTest> tests;
    for (const Comparison& comparison : std::span(comparisons_).last(std::min(size(), max_tests))) {
        for (const std::size_t side : {0, 1}) {
            const Expression& tested = comparison.code.operands[side];
            const Expression* position = position_in(tested, wanted);
            if (position == nullptr || may_fault(comparison, *position))
                continue;
            const bool is_plain =
                position == (tested.op == Op::abs ? tested.operands.data() : &tested);
            tests.push_back({comparison.code, *position,
                             !comparison.is_in_step && is_plain && position->op == Op::field &&
                                 comparison.code.operands[1 - side].is_constant()});
            break;
        }
    }
    return tests;
}

} // namespace afterglow::vm::travel
