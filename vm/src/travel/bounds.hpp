// The tests of a position that lead to a statement, as `s.x > edge` does to `s.x -= width`.
#pragma once

#include "travel/positions.hpp"

namespace afterglow::vm::travel {

/// A comparison of a position with a bound.
struct BoundTest {
    Expression comparison;
    Expression position;   ///< The coordinate or the followed local in it.
    bool is_fixed = false; ///< It is an `if` that compares a coordinate with a constant.

    /// Whether the position would pass over the bound by becoming `value`. To stop on it is not to.
    Expression is_crossed_by(const Expression& value) const;
};

class Bounds {
public:
    explicit Bounds(const Positions& positions) : positions_(positions) {}

    /// Notes a store to a local, so that `let dx = s.x - camera; if (dx > 2)` counts as a test.
    void note_store(const Statement& store);
    /// `expression` with each such local written out.
    Expression written_out(Expression expression) const;

    /// Adds the comparisons in `condition` that can be made again with no effect. `holds` says
    /// that it is known to be true.
    void add(const Expression& condition, bool holds);
    /// The same for the step of a store, as in `s.x -= s.x > edge ? width : 0`. A step that has a
    /// name of its own is not looked into.
    void add_from_step(const Expression& step);
    std::size_t size() const { return comparisons_.size(); }
    void keep_first(std::size_t count) { comparisons_.resize(count); }

    /// Those of the latest that test one of `wanted`.
    std::vector<BoundTest> tests_of(const Coordinates& wanted) const;

private:
    struct Comparison {
        Expression code;
        bool was_made = false; ///< No `&&`, `||` or `?:` can have skipped it, so it does not fault.
        bool is_in_step = false;
    };

    void add_comparisons(const Expression& condition, bool holds, bool was_made);
    const Expression* position_in(const Expression& side, const Coordinates& wanted) const;

    const Positions& positions_;
    std::vector<Comparison> comparisons_;
    std::map<std::uint32_t, std::optional<Expression>> definitions_; ///< Of locals stored to once.
};

} // namespace afterglow::vm::travel
