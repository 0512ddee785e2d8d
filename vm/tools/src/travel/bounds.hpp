// The tests of a position that lead to a statement, as `s.x > edge` does to `s.x -= width`.
#pragma once

#include "travel/positions.hpp"

namespace afterglow::vm::travel {

/// A comparison of a position with a bound.
struct BoundTest {
    Expression comparison;
    Expression position; ///< The coordinate or the followed local in it.
    /// It is an `if` that compares a coordinate, or its `abs`, with a constant.
    bool is_fixed = false;

    /// Whether the position would pass over the bound by becoming `value`. Landing on it does not
    /// count.
    Expression is_crossed_by(const Expression& value) const;
};

class Bounds {
public:
    explicit Bounds(const Positions& positions) : positions_(positions) {}

    /// Notes a store to a local, so that `let dx = s.x - camera; if (dx > 2)` counts as a test.
    void note_definition(const Statement& store);
    /// `expression` with each such local written out.
    Expression written_out(Expression expression) const;

    /// The generated code repeats a test at the store, where it must not fault. So these two note
    /// whatever may have changed an index or an item since: a call, a removal or a store.
    void note_effects(const Expression& expression);
    void note_write(const Statement& statement);

    /// Adds the comparisons in `condition` that can be made again with no effect. `holds` says
    /// that it is known to be true.
    void add(const Expression& condition, bool holds);
    /// The same for the step of a store, as in `s.x -= s.x > edge ? width : 0`. A step that has a
    /// name of its own is not looked into.
    void add_from_step(const Expression& step);
    std::size_t size() const { return comparisons_.size(); }
    void keep_first(std::size_t count) { comparisons_.resize(count); }

    /// The tests of any of `wanted`, among the last few comparisons that were added.
    std::vector<BoundTest> tests_of(const Coordinates& wanted) const;

private:
    /// Counts the changes noted, from 1.
    using Moment = std::size_t;
    static constexpr Moment never = 0;

    struct Comparison {
        Expression code;
        Moment made = never; ///< It is `never` if `&&`, `||` or `?:` may have skipped it.
        bool is_in_step = false;
    };
    struct Definition {
        Expression value;
        Moment made = never;
    };

    const Definition* definition_of(const Expression& node) const;
    /// When the oldest part of `expression` was worked out.
    Moment moment_of(const Expression& expression) const;
    bool may_fault(const Comparison& comparison, const Expression& position) const;
    void add_comparisons(const Expression& condition, bool holds, Moment made);
    const Expression* position_in(const Expression& side, const Coordinates& wanted) const;

    const Positions& positions_;
    std::vector<Comparison> comparisons_;
    std::map<std::uint32_t, std::optional<Definition>> definitions_; ///< Of locals stored to once.
    Moment now_ = 1;
    Moment last_effect_ = never;
    std::map<std::pair<Op, std::uint32_t>, Moment> last_writes_;
};

} // namespace afterglow::vm::travel
