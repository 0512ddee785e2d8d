#include "travel/positions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::vm::travel {
namespace {

/// A local that serves more coordinates than this is a scratch variable, not a position.
constexpr std::size_t max_coordinates_of_a_local = 8;

void spell(const Expression& node, Coordinate& into) {
    into += fmt::format("({} {} {}", static_cast<int>(node.op), node.index, node.value);
    for (const Expression& operand : node.operands)
        spell(operand, into);
    into += ')';
}

bool stores_local(const Statement& statement) {
    return statement.kind == bytecode::StatementKind::store &&
           statement.operands[0].op == Op::local;
}

void want(const Expression& value, const Coordinates& coordinates,
          std::map<std::uint32_t, Coordinates>& wanted) {
    if (value.op == Op::local) {
        Coordinates& own = wanted[value.index];
        if (&own != &coordinates && own.size() < max_coordinates_of_a_local)
            own.insert(coordinates.begin(), coordinates.end());
    }
    for (const Expression& operand : carriers(value))
        want(operand, coordinates, wanted);
}

} // namespace

std::span<const Expression> carriers(const Expression& node) {
    const std::span<const Expression> operands = node.operands;
    switch (node.op) {
    case Op::add:
    case Op::min:
    case Op::max:
    case Op::mix:
        return operands.first(2);
    case Op::subtract:
    case Op::clamp:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::modulo:
    case Op::fract:
    case Op::wrap:
        return operands.first(1);
    case Op::select:
        return operands.subspan(1);
    case Op::call:
        return operands;
    default:
        return {};
    }
}

bool makes_a_call(const Expression& expression) {
    return any_node(
        expression, [](const Expression& node) { return node.op == Op::call; });
}

std::optional<Coordinate> Positions::coordinate(const Expression& node) const {
    if (node.op != Op::field || !traced_[node.operands[0].type.pool()][node.index] ||
        emit::has_effects(node))
        return std::nullopt;
    Coordinate spelled;
    spell(node, spelled);
    return spelled;
}

bool Positions::is_traced_store(const Statement& statement) const {
    return statement.kind == bytecode::StatementKind::store &&
           coordinate(statement.operands[0]).has_value();
}

void Positions::find_locals(const bytecode::Block& body) {
    std::vector<const Statement*> stores;
    for_each_statement(body, [&](const Statement& statement) {
        if (statement.kind == bytecode::StatementKind::store)
            stores.push_back(&statement);
    });
    // Backwards for the locals that lead to a coordinate, then forwards for those that come from
    // it.
    std::map<std::uint32_t, Coordinates> wanted;
    for (auto next = stores.rbegin(); next != stores.rend(); ++next) {
        const Statement& store = **next;
        const Expression& target = store.operands[0];
        if (store.op)
            continue;
        if (const std::optional<Coordinate> own = coordinate(target))
            want(store.operands[1], {*own}, wanted);
        else if (stores_local(store) && wanted.contains(target.index))
            want(store.operands[1], wanted[target.index], wanted);
    }
    for (const Statement* store : stores)
        if (stores_local(*store) && wanted.contains(store->operands[0].index))
            follow(*store, wanted[store->operands[0].index]);
}

void Positions::follow_all(const bytecode::Block& block, const Coordinates& wanted) {
    for_each_statement(
        block,
        [&](const Statement& statement) {
            if (stores_local(statement))
                follow(statement, wanted);
        });
}

void Positions::follow(const Statement& store, const Coordinates& wanted) {
    for (const Coordinate& each : wanted)
        if ((!store.op || store.op == Op::add) && carries(store.operands[1], {each}))
            locals_[store.operands[0].index].insert(each);
}

const Coordinates* Positions::of_local(const Expression& node) const {
    const auto found = node.op == Op::local ? locals_.find(node.index) : locals_.end();
    return found == locals_.end() ? nullptr : &found->second;
}

bool Positions::is_one_of(const Expression& node, const Coordinates& wanted) const {
    if (const Coordinates* held = of_local(node))
        return std::ranges::any_of(*held, [&](const auto& each) { return wanted.contains(each); });
    const std::optional<Coordinate> own = coordinate(node);
    return own && wanted.contains(*own);
}

bool Positions::carries(const Expression& value, const Coordinates& wanted) const {
    return is_one_of(value, wanted) ||
           std::ranges::any_of(
               carriers(value), [&](const auto& each) { return carries(each, wanted); });
}

std::optional<std::size_t> Positions::carrier_of(const Expression& value,
                                                 const Coordinates& wanted) const {
    std::optional<std::size_t> found;
    for (const Expression& operand : carriers(value))
        if ((!found || makes_a_call(value.operands[*found])) && carries(operand, wanted))
            found = &operand - value.operands.data();
    return found;
}

} // namespace afterglow::vm::travel
