// Emits a group's checks, loads and stores. Stores are held back, and loads see those held.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

class Memory {
public:
    explicit Memory(Group& group);

    // Each takes an instruction of the scalar loop.
    void check(Value value);
    void load(Value value);
    void store(Value value);
    void touch(Value value);

    /// Emits the touches so far. One too many does no harm, so they need not wait for the commit.
    void emit_touches();
    /// Emits the stores that were held back. The group must not bail out after this.
    void commit();

private:
    /// Where the lanes of a near-linear index are. `x + 1` that wraps at 32 may be 29, 30, 31, 0,
    /// 1, 2, 3, 4: three cells of the row that starts at 29, and five of the one that starts at -3.
    struct TwoRows {
        Value first = none; ///< It is far outside any region if some lane is in neither row.
        Value second = none;
        Value in_first = none; ///< A mask.
    };

    Cells cells_of(Value access) const;
    Value safe_start(Cells cells);
    TwoRows rows_of(Value index);
    Value gather(Cells cells, Type type);
    Value load_two_rows(Cells cells, Type type);

    Group& group_;
    const Plan& plan_;
    ir::Builder& builder_;
    Masks& masks_;
    Known& known_;
    std::map<Cells, Value> touches_; ///< With their masks.
};

/// Hands the pending stores of an inner loop from each of its turns to the next, through locals.
class LoopStores {
public:
    /// To be made just before the loop.
    LoopStores(Group& group, const ir::Loop& loop);
    void save();
    void restore();

private:
    struct Locals {
        std::uint32_t mask = none;
        std::uint32_t value = none;
        std::uint32_t start = none;
    };

    Value shifted(Value start, std::int32_t cells);

    Group& group_;
    std::map<Cells, Locals> locals_;
};

} // namespace afterglow::vm::widen
