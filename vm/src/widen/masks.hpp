// Emits the masks of a wide loop, and remembers which lie within which, so as to emit few.
#pragma once

#include "ir/builder.hpp"

namespace afterglow::vm::widen {

/// The lanes in which a condition holds, or with `inverted`, those in which it does not.
struct LaneTest {
    ir::Value mask = ir::none;
    bool inverted = false;

    LaneTest operator!() const { return {mask, !inverted}; }
    bool operator==(const LaneTest&) const = default;
};

class Masks {
public:
    Masks(ir::Function& function, ir::Builder& builder);

    ir::Value all() const { return all_; }
    ir::Value nothing() const { return nothing_; }
    /// `a` and `b` are wide.
    LaneTest compare(ir::Condition condition, ir::Value a, ir::Value b);
    /// The lanes of `mask` in which the test holds.
    ir::Value narrow(ir::Value mask, LaneTest test);
    /// The lanes that are in either mask. `a` may be `none`, which has no lanes.
    ir::Value unite(ir::Value a, ir::Value b);
    ir::Value blend(LaneTest test, ir::Value if_true, ir::Value if_false);
    /// An integer with a bit for each lane.
    ir::Value bits(ir::Value mask);
    /// How many lanes are active.
    ir::Value count(ir::Value mask);

private:
    /// A mask is the lanes of `parent` in which `test` holds.
    struct Origin {
        ir::Value parent = ir::none;
        LaneTest test;
    };

    LaneTest either(LaneTest a, LaneTest b);
    bool is_within(ir::Value inner, ir::Value outer) const;

    ir::Function& function_;
    ir::Builder& builder_;
    ir::Value all_;
    ir::Value nothing_;
    std::unordered_map<ir::Value, Origin> origins_;
};

} // namespace afterglow::vm::widen
