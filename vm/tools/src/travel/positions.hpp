// Finds the values in a function that are an item's position plus a step.
#pragma once

#include "bytecode/emit.hpp"

#include <map>
#include <set>
#include <span>

namespace afterglow::vm::travel {

namespace emit = bytecode::emit;
using bytecode::Expression;
using bytecode::Op;
using bytecode::Statement;

/// One traced field of one item, such as `s.x`, spelled out so that two reads of it are equal.
using Coordinate = std::string;
using Coordinates = std::set<Coordinate>;

/// The operands that can carry a position into the result, which is then that position plus a step:
/// both of `a + b`, but only the first of `a - b`.
std::span<const Expression> carriers(const Expression& node);

/// Whether it calls a function of the script's, which may move any item.
bool makes_a_call(const Expression& expression);

/// Calls `visit` for each statement in `block`, and in the blocks within it.
template <typename Visit>
void for_each_statement(const bytecode::Block& block, const Visit& visit) {
    for (const Statement& statement : block) {
        visit(statement);
        for (const bytecode::Block& inner : statement.blocks)
            for_each_statement(inner, visit);
    }
}

class Positions {
public:
    /// `traced` is from find_traced_fields.
    explicit Positions(const std::vector<std::vector<bool>>& traced) : traced_(traced) {}

    /// What `node` reads, if it is a traced field of an item that can be worked out twice.
    std::optional<Coordinate> coordinate(const Expression& node) const;
    bool is_traced_store(const Statement& statement) const;

    /// Follows the locals in `body` by way of which a coordinate comes back to itself.
    void find_locals(const bytecode::Block& body);
    /// Follows each local in `block` that may come to hold one of `wanted`.
    void follow_all(const bytecode::Block& block, const Coordinates& wanted);
    /// The coordinates that a followed local may hold. Null for any other expression.
    const Coordinates* of_local(const Expression& node) const;

    /// Whether `node` is itself one of `wanted`, or a local that may hold one.
    bool is_one_of(const Expression& node, const Coordinates& wanted) const;
    /// Whether `value` may be one of `wanted` plus a step.
    bool carries(const Expression& value, const Coordinates& wanted) const;
    /// The operand by way of which it may be. One that needs no call to be looked into comes first.
    std::optional<std::size_t> carrier_of(const Expression& value, const Coordinates& wanted) const;

private:
    void follow(const Statement& store, const Coordinates& wanted);

    const std::vector<std::vector<bool>>& traced_;
    std::map<std::uint32_t, Coordinates> locals_;
};

} // namespace afterglow::vm::travel
