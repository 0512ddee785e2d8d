// Emits one group of eight turns of a loop, by its Plan.
#pragma once

#include "widen/masks.hpp"
#include "widen/plan.hpp"

namespace afterglow::vm::widen {

/// How things stand as a group begins.
struct GroupStart {
    /// For each phi of the header, its value; for a counter or a tally, the integer in the first
    /// lane.
    std::unordered_map<Value, Value> carried;
    Value end = none;      ///< If some lanes may be past it: the integer that the counter stops at.
    Value reserved = none; ///< What the whole wide loop may spend, but for its inner loops.
    bool all_alive = false;
};

class GroupEmitter {
public:
    GroupEmitter(const Plan& plan, ir::Function& function, ir::Builder& builder, GroupStart start);

    /// Emits everything that may abandon the group. It goes to `idle` if it has nothing to commit.
    void attempt(ir::Label& idle);
    /// Emits the stores.
    void commit();
    /// After the attempt: what a sum or tally comes to.
    Value total(const Carried& sum);
    /// After the attempt: what the last turn made of it.
    Value latest(const Carried& recurrence);
    /// Emits the way from an abandoned attempt to `label`, where nothing has changed.
    void emit_retreat(ir::Label& label);

private:
    /// The stores to one row of cells, to one cell, or to the cells of a wide index.
    struct Pending {
        Shape shape = Shape::linear;
        Value mask = none;
        Value value = none;
        Value start = none;

        bool operator==(const Pending&) const = default;
    };
    using Cells = std::pair<std::uint32_t, Value>; ///< A region, and an index in the scalar loop.

    /// What has been emitted on every way to the current block.
    struct Known {
        std::unordered_map<Value, Value> firsts;
        std::unordered_map<Value, Value> lanes;
        std::unordered_map<BlockId, Value> masks;
        std::unordered_map<Value, LaneTest> tests;       ///< Of the selects in sums.
        std::unordered_map<Value, std::uint32_t> proven; ///< Indexes with all lanes below this.
        std::set<Value> occupied;                        ///< Masks that have some lane.
        std::map<Cells, Value> loaded;
        std::map<Cells, Pending> stores;
    };

    /// How a near-linear index lies. A start is far outside any region if the lanes are not so.
    struct Rows {
        Value whole = none; ///< The first lane, if all follow it.
        /// If each lane either follows the first or leads up to the last: those two lanes, and the
        /// mask of the former kind.
        Value first = none;
        Value last = none;
        Value following = none;
    };

    /// Code that is jumped over if no lane needs it.
    struct Stretch {
        Value first_value = none; ///< The first that was emitted within it.
        BlockId last = none;      ///< Its last block.
        BlockId join = none;

        bool holds(const ir::Function& function, Value value) const {
            return value >= first_value && function[value].block != none;
        }
    };
    /// A phi after a stretch, which is 0 if that was jumped over.
    struct Export {
        Stretch stretch;
        Value inner = none;
    };

    // group.cpp
    /// Emits the blocks of Plan::order from `index` to `last`, and returns the index after them.
    std::size_t emit_blocks(std::size_t index, BlockId last);
    Value mask_of(BlockId block);
    void emit_block(BlockId block, Value mask);
    void translate(Value value);
    void define(Value value);
    void branch(Value value);
    Value merge(Value phi);
    Value compute(Value value);
    Shape shape(Value value) const { return plan_.shape(value, block_); }
    /// The first lane of what is uniform or linear.
    Value first(Value value);
    Value lanes(Value value);
    Value spread(Value scalar);
    Value row_from(Value start, std::int32_t stride = 1);
    Value integer(std::int32_t value) { return function_.integer(value); }
    Value count_of(Value mask);
    LaneTest test(const ir::Instruction& instruction);
    void require(ir::Condition condition, Value a, Value b);
    void spend(std::int32_t amount);
    void watch_steady_values();

    // stretches.cpp
    std::size_t emit_stretch(std::size_t index, BlockId last);

    void export_blocks(const Stretch& stretch, const Known& inside, std::size_t from,
                       std::size_t to);
    void export_stores(const Stretch& stretch, const Known& inside);
    Value join(const Stretch& stretch, Value inner, Value otherwise);
    /// A blend made within the stretch that `mask` comes from, or `none`.
    Value blend_within_stretch(Value mask, Value chosen, Value otherwise);

    // inner_loops.cpp
    std::size_t emit_inner_loop(std::size_t index, Value mask);
    void prepare_inner_loops();
    void hold_stores(const InnerLoop& inner);
    Value shifted(Value start, std::int32_t cells);
    void save_stores(const InnerLoop& inner);
    void restore_stores(const InnerLoop& inner);
    void gather_results(const InnerLoop& inner, const std::vector<std::uint32_t>& exits);

    // slopes.cpp
    /// The first lane of one of Plan::assumed. Abandons the group unless the others follow it.
    Value assume_linear(Value value);
    Value assume_no_wrap(const ir::Instruction& remainder);
    Value assume_no_limit(const ir::Instruction& extreme);
    Value assume_one_choice(const ir::Instruction& select);
    Value whole_or_huge(Value number);
    Rows rows_of(Value index);

    // memory.cpp
    void check(const ir::Instruction& instruction);
    /// With the index that Plan::index_of gives.
    ir::Instruction resolved(Value access) const;
    /// Where an access begins: somewhere safe, even if it is masked off.
    Value start_of(const ir::Instruction& access);
    void load(Value value);
    void store(Value value);
    void store_in_column(const ir::Instruction& access);
    void keep_apart(Value store, Value other);
    void touch(const ir::Instruction& instruction);
    void emit_touches();

    // recurrences.cpp
    Value unroll(const Carried& recurrence);

    // random.cpp
    Value draw(Value value);

    const Plan& plan_;
    ir::Function& function_;
    ir::Builder& builder_;
    const GroupStart start_;
    Masks masks_;
    Value lane_numbers_;
    ir::Label abandon_;
    ir::Label* idle_ = nullptr;

    Value group_mask_ = none;
    BlockId block_ = none;
    Value mask_ = none; ///< Of that block.
    Known known_;
    std::unordered_map<Value, Value> starts_; ///< For each access.
    std::unordered_map<Value, Export> exports_;
    std::unordered_map<Value, Value> after_eight_turns_; ///< For each recurrence.
    std::map<Cells, Value> touches_;                     ///< With their masks.
    Value allowance_ = none;                             ///< What the inner loops may spend.
    bool owes_ = false;

    // Locals.
    std::uint32_t owed_ = none;       ///< To the budget, but for the latch's part.
    std::uint32_t drawn_ = none;      ///< Random numbers.
    std::uint32_t remembered_ = none; ///< Rows of cells, for `undo`.
    /// The last of each lane, for the values that are used after a loop that diverges.
    std::map<Value, std::uint32_t> results_;
    /// For each inner loop's stores, the first of three: their mask, value and start.
    std::map<BlockId, std::map<Cells, std::pair<Shape, std::uint32_t>>> held_;
};

} // namespace afterglow::vm::widen
