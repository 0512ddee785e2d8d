// A box for each item of a pool, kept up to date by looking only at the slots that were written.
//
// A pool that changes all the time and is asked little is simply scanned. Once scanning has cost
// as much as sorting would, or the pool stands still, it is sorted into a tree. Items that then
// move or arrive wait in a short list, which is sorted into a second tree by the same rule. So a
// few busy items among a million quiet ones never cause the million to be sorted again.
#pragma once

#include "index/box_tree.hpp"
#include "index/hilbert_order.hpp"
#include "index/verlet_list.hpp"

namespace afterglow::geometry {

template <int Axes>
class PoolIndex {
public:
    /// Writes the boxes of the slots from `first` on: finite, or empty for an item with no shape.
    /// Returns whether any of them depends on this tick's travel, and so will change unasked.
    using Measure = std::function<bool(Slot first, std::span<Octet<Axes>> boxes)>;

    void catch_up(const State& state, const Pool& pool, Watcher watcher, const Measure& measure);

    /// By slot. Items removed since they were measured are still here, and in every result.
    std::span<const Octet<Axes>> boxes() const { return by_slot_.leaves(); }
    /// Holds every box.
    Box<Axes> bounds() const;

    bool sorted() const { return sorted_; }

    /// Says how many queries are coming. Call before those below.
    void expect(std::size_t queries);
    void search(std::span<const Box<Axes>> queries, const OverlapSink& sink) const;
    void find_closest(const Point<Axes>& point, Closest& closest) const;
    void collect(const Point<Axes>& point, float squared_distance, SlotList& found) const;
    void search_pairs(const OverlapSink& sink);

private:
    /// The first tree, the second, the short list, and none of them.
    enum Tier : std::uint8_t { settled, recent, waiting, nowhere };
    struct Place {
        std::uint32_t position : 30 = 0;
        std::uint32_t tier : 2 = nowhere;
    };

    void resize(std::size_t slots);
    std::size_t update_block(std::size_t block, const Measure& measure, std::size_t changes);
    void find_places(Tier tier);
    void move(Slot slot, const Box<Axes>& box);
    void sort_all();
    void sort_recent();
    void fill(Tier tier, const BoxTree<Axes>& source);

    BoxTree<Axes> by_slot_;
    std::array<BoxTree<Axes>, 3> tiers_; ///< In use only while `sorted_`.
    std::vector<Place> places_;          ///< By slot. Empty until an item moves in a sorted pool.
    bool sorted_ = false;
    bool busy_ = false;       ///< When it last changed, much of it did.
    std::size_t scanned_ = 0; ///< Octets scanned since the last sort.

    const State* state_ = nullptr;
    std::uint64_t generation_ = 0;
    std::uint64_t tick_ = 0;
    std::uint32_t holes_ = 0; ///< When every slot was last measured.
    std::vector<std::uint32_t> travelled_blocks_;
    std::vector<bool> travelled_; ///< Whether each block is in that list.

    VerletList<Axes> verlet_list_;
    BoxTree<Axes> unsettled_;
    mutable SlotList visits_;
    HilbertOrder<Axes> order_;
};

} // namespace afterglow::geometry
