// A Verlet list: the pairs of a pool's items that are close to each other, kept from tick to tick.
//
// The list is made from boxes with a margin, and stays complete until an item leaves its margin.
// A pile or a slow swarm is then searched once in many ticks. Where items are too quick for that,
// the list is left alone for a while.
#pragma once

#include "index/box_tree.hpp"
#include "index/hilbert_order.hpp"

namespace afterglow::geometry {

template <int Axes>
class VerletList {
public:
    /// Reports each pair of `boxes` that touch, once, or else reports none and returns false.
    bool search(std::span<const Octet<Axes>> boxes, const OverlapSink& sink);

private:
    bool is_still_complete(std::span<const Octet<Axes>> boxes) const;
    /// Returns false if there are too many pairs to be worth keeping.
    bool rebuild(std::span<const Octet<Axes>> boxes);

    std::vector<Octet<Axes>> margins_; ///< By slot. Empty while there is no list.
    KeyList<std::uint64_t> pairs_;     ///< In order, each with its lower slot in the top half.
    BoxTree<Axes> tree_;
    HilbertOrder<Axes> order_;
    unsigned uses_ = 0;  ///< Of this list.
    unsigned pause_ = 2; ///< Searches to leave to the caller before the next list.
};

} // namespace afterglow::geometry
