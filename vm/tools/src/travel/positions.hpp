// Finds the values in a function that are an item's position plus a step.
#pragma once

#include "code_builder.hpp"

#include <map>
#include <set>
#include <span>

namespace afterglow::vm::travel {

/// One traced field of one item, such as `s.x`, spelled out so that two reads of it are equal.
using Coordinate = std::string;
using Coordinates = std::set<Coordinate>;

/// The operands that can carry a position into the result, which is then that position plus a step:
/// both of `a + b`, but only the first of `a - b`.
std::span<const Expression> carriers(const Expression& node);

/// Whether it calls a function of the script's, which may move any item.
bool makes_a_call(const Expression& expression);

class Positions {
public:
    /// `traced` is from find_traced_fields.
    explicit Positions(const std::vector<std::vector<bool>>& traced) : traced_(traced) {}

    /// What `node` reads, if it is a traced field of an item that can be worked out twice.
    std::optional<Coordinate> coordinate(const Expression& node) const;
    bool is_traced_store(const Statement& statement) const;

    /// Follows each local through which a coordinate is stored back to itself, as `next` is in
    /// `let next = s.x + step; s.x = next;`.
    void find_locals(const Block& body);
    /// Follows each local in `block` that may come to hold one of `wanted`.
    void follow_all(const Block& block, const Coordinates& wanted);
    /// The coordinates that a followed local may hold. Null for any other expression.
    const Coordinates* of_local(const Expression& node) const;

    /// Whether `node` is itself one of `wanted`, or a local that may hold one.
    bool is_one_of(const Expression& node, const Coordinates& wanted) const;
    /// Whether `value` may be one of `wanted` plus a step.
    bool carries(const Expression& value, const Coordinates& wanted) const;
    /// The operand of `value` that carries one of `wanted`. One that makes no call is preferred.
    std::optional<std::size_t> carrier_of(const Expression& value, const Coordinates& wanted) const;

private:
    void follow(const Statement& store, const Coordinates& wanted);

    const std::vector<std::vector<bool>>& traced_;
    std::map<std::uint32_t, Coordinates> locals_;
};

} // namespace afterglow::vm::travel
