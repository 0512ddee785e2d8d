// Emits a group's checks, loads and stores. Stores are held back, and loads see those held.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

class Memory {
public:
    explicit Memory(Group& group) : group_(group) {}

    // Each takes an instruction of the scalar loop.
    void check(Value value);
    void load(Value value);
    void store(Value value);
    void touch(Value value);

    /// Emits the stores that were held back. The group must not bail out after this.
    void commit();

private:
    Cells cells_of(Value access) const;
    Value safe_start(Cells cells);
    /// Loads the row at `start`, or stores `stored` to it.
    Value access_row(Cells cells, Value start, Value stored = none);
    Value gather(Cells cells, Type type);
    Value load_two_rows(Cells cells, Type type);

    Group& group_;
    const Plan& plan_ = group_.plan;
    ir::Builder& builder_ = group_.builder;
    Masks& masks_ = group_.masks;
    Known& known_ = group_.known;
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

    Group& group_;
    std::map<Cells, Locals> locals_;
};

} // namespace afterglow::vm::widen
