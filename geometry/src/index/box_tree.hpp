// A bounding volume hierarchy with eight children to a node, packed level by level like a packed
// Hilbert R-tree. It is quick enough to build afresh in every tick, and its cost does not depend on
// how sizes or places are spread.
//
// A node is an Octet, and there are no pointers: box n of a level is lane n % 8 of its node n / 8,
// and bounds all of node n of the level below.
#pragma once

#include "afterglow/core/state.hpp"
#include "index/key_list.hpp"
#include "index/octet.hpp"

#include <functional>
#include <span>
#include <vector>

namespace afterglow::geometry {

using SlotList = KeyList<Slot>;

/// Two boxes that touch. `query` is the index of a query, or in a search for pairs another slot.
struct Overlap {
    std::uint32_t query;
    Slot slot;
};
using OverlapSink = std::function<void(std::span<const Overlap>)>;

inline constexpr std::size_t max_queries = 256; ///< In one search.

struct PairList;

/// The best answer so far to a search for the nearest box.
struct Closest {
    float squared_distance = infinity; ///< At first the limit, which must be finite.
    Slot slot = ~Slot{0};
    std::function<bool(Slot)> accept;

    bool beaten_by(float squared, Slot other) const {
        return squared < squared_distance || (squared == squared_distance && other < slot);
    }
};

/// Boxes stand at numbered positions. Until `build_levels` is called a search tests every one of
/// them.
template <int Axes>
class BoxTree {
public:
    std::size_t size() const { return size_; }
    Slot slot(std::uint32_t position) const { return levels_[0].slots[position]; }
    Box<Axes> box(std::uint32_t position) const { return leaves()[position / 8].box(position % 8); }
    std::span<Octet<Axes>> leaves() { return {levels_[0].nodes.data(), (size_ + 7) / 8}; }
    std::span<const Octet<Axes>> leaves() const {
        return {levels_[0].nodes.data(), (size_ + 7) / 8};
    }
    std::span<Slot> slots() { return {levels_[0].slots.data(), size_}; }

    Box<Axes> bounds() const;

    /// Drops the upper levels. The caller must set the boxes and slots of any new positions.
    void resize(std::size_t size);
    void append(const Box<Axes>& box, Slot slot);
    /// Builds the upper levels. Boxes should stand in an order that follows space.
    void build_levels();

    /// Changes a box unless that would enlarge the tree's nodes. Returns whether it did.
    bool replace(std::uint32_t position, const Box<Axes>& box);
    void erase(std::uint32_t position);

    /// Reports the boxes that touch each query, in no set order. Queries are finite or empty.
    void search(std::span<const Box<Axes>> queries, const OverlapSink& sink) const;
    /// Reports each pair of boxes that touch, once. The upper levels must have been built.
    void search_pairs(const OverlapSink& sink) const;
    /// Appends the slots of the boxes within a finite distance of `point`, in no set order.
    void collect(const Point<Axes>& point, float squared_distance, SlotList& found,
                 SlotList& scratch) const;
    void find_closest(const Point<Axes>& point, Closest& closest) const;

private:
    struct Level {
        std::vector<Octet<Axes>> nodes;
        std::vector<Slot> slots; ///< For each box, the lowest slot under it.
        std::size_t used = 0;    ///< Nodes.
    };

    void refit_parent(std::size_t level, std::size_t node);
    void scan(std::span<const Box<Axes>> queries, const OverlapSink& sink) const;
    void descend(const Box<Axes>* queries, std::size_t level, std::span<const std::uint32_t> visits,
                 const OverlapSink& sink) const;
    void report(std::span<const std::uint32_t> visits, const OverlapSink& sink) const;
    void descend_pairs(std::size_t level, const PairList& pairs, const OverlapSink& sink) const;
    void report_pairs(const PairList& pairs, const OverlapSink& sink) const;
    void find_closest_in(std::size_t level, std::size_t node, const Point<Axes>& point,
                         Closest& closest) const;

    std::array<Level, 9> levels_; ///< The leaves first.
    std::size_t top_ = 0;
    std::size_t size_ = 0;
};

} // namespace afterglow::geometry
