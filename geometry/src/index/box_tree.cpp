#include "index/box_tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

// A search takes many queries down the tree together, a level at a time, as a list of visits.
// No branch then depends on what a test finds, which is worth more than any saving in tests.

namespace afterglow::geometry {
namespace {

/// A visit is the number of a query in its batch, above the number of a node or box.
constexpr unsigned query_shift = 24;
constexpr std::uint32_t node_mask = (1U << query_shift) - 1;
constexpr std::size_t query_batch = 128;
constexpr std::size_t visit_batch = 512;

struct SetBits {
    std::array<std::array<std::int32_t, 8>, 256> lanes{};
    std::array<std::uint8_t, 256> counts{};

    constexpr SetBits() {
        for (unsigned bits = 0; bits < 256; ++bits) {
            for (int lane = 0; lane < 8; ++lane) {
                if ((bits >> lane & 1) != 0)
                    lanes[bits][counts[bits]++] = lane;
            }
        }
    }
};
constexpr SetBits set_bits;

/// Writes `base + (lane << Shift)` for each set bit, and returns how many. Overwrites eight.
template <unsigned Shift = 0>
std::size_t append_visits(std::uint32_t* visits, std::uint32_t base, unsigned bits) {
    const std::int32_t* lanes = set_bits.lanes[bits].data();
    const auto first = static_cast<std::int32_t>(base);
    store_lanes(visits, (load_lanes<WholeLanes>(lanes) << Shift) + first);
    store_lanes(visits + 4, (load_lanes<WholeLanes>(lanes + 4) << Shift) + first);
    return set_bits.counts[bits];
}

using Visits = std::array<std::uint32_t, visit_batch + 8>;

} // namespace

template <int Axes>
Box<Axes> BoxTree<Axes>::bounds() const {
    Box<Axes> all;
    for (std::size_t node = 0; node < levels_[top_].used; ++node)
        all.add(levels_[top_].nodes[node].bounds());
    return all;
}

template <int Axes>
void BoxTree<Axes>::resize(std::size_t size) {
    Level& leaves = levels_[0];
    leaves.used = (size + 7) / 8;
    if (leaves.nodes.size() < leaves.used) {
        leaves.nodes.resize(leaves.used);
        leaves.slots.resize(leaves.used * 8);
    }
    for (std::size_t position = size; position % 8 != 0; ++position) {
        leaves.nodes[position / 8].set(position % 8, {});
        leaves.slots[position] = ~Slot{0};
    }
    size_ = size;
    top_ = 0;
}

template <int Axes>
void BoxTree<Axes>::grow() {
    for (top_ = 0; levels_[top_].used > 1; ++top_) {
        const std::size_t children = levels_[top_].used;
        Level& parents = levels_[top_ + 1];
        parents.used = (children + 7) / 8;
        parents.nodes.resize(parents.used);
        parents.slots.resize(parents.used * 8);
        parents.nodes.back() = Octet<Axes>::empty();
        std::fill(parents.slots.end() - 8, parents.slots.end(), ~Slot{0});
        for (std::size_t node = 0; node < children; ++node)
            summarize(top_, node);
    }
}

template <int Axes>
void BoxTree<Axes>::summarize(std::size_t level, std::size_t node) {
    const Level& children = levels_[level];
    Level& parents = levels_[level + 1];
    parents.nodes[node / 8].set(node % 8, children.nodes[node].bounds());
    Slot lowest = ~Slot{0};
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < 8; ++lane)
        lowest = std::min(lowest, children.slots[node * 8 + lane]);
    parents.slots[node] = lowest;
}

template <int Axes>
bool BoxTree<Axes>::replace(std::uint32_t position, const Box<Axes>& box) {
    if (top_ > 0) {
        const Box<Axes> room = levels_[1].nodes[position / 64].box(position / 8 % 8);
        Box<Axes> needed = room;
        needed.add(box);
        if (needed != room)
            return false;
    }
    leaves()[position / 8].set(position % 8, box);
    return true;
}

template <int Axes>
void BoxTree<Axes>::erase(std::uint32_t position) {
    leaves()[position / 8].set(position % 8, {});
    slots()[position] = ~Slot{0};
    for (std::size_t level = 0, node = position / 8; level < top_; ++level, node /= 8)
        summarize(level, node);
}

template <int Axes>
template <typename Found>
void BoxTree<Axes>::descend(const Box<Axes>* queries, std::size_t level, std::size_t last_level,
                            std::span<const std::uint32_t> visits, const Found& found) const {
    const Octet<Axes>* const nodes = levels_[level].nodes.data();
    Visits next;
    for (auto visit = visits.begin(); visit != visits.end();) {
        std::size_t count = 0;
        for (; visit != visits.end() && count < visit_batch; ++visit) {
            const std::uint32_t node = *visit & node_mask;
            count += append_visits(&next[count], *visit + node * 7,
                                   nodes[node].touching(queries[*visit >> query_shift]));
        }
        if (count == 0)
            return;
        if (level == last_level)
            found(std::span(next.data(), count));
        else
            descend(queries, level - 1, last_level, {next.data(), count}, found);
    }
}

/// Hands `found` the boxes of `last_level` that touch each query, as visits.
template <int Axes>
template <typename Found>
void BoxTree<Axes>::search_batch(std::span<const Box<Axes>> queries, std::size_t last_level,
                                 const Found& found) const {
    Visits visits;
    std::size_t count = 0;
    if (levels_[top_].used > 1) {
        const Octet<Axes>* const nodes = levels_[0].nodes.data();
        for (std::uint32_t query = 0; query < queries.size(); ++query) {
            const Box<Axes> box = queries[query];
            for (std::uint32_t node = 0, end = levels_[0].used; node < end; ++node) {
                const unsigned bits = nodes[node].touching(box);
                if (bits == 0)
                    continue;
                count += append_visits(&visits[count], query << query_shift | node * 8, bits);
                if (count >= visit_batch)
                    found(std::span(visits.data(), std::exchange(count, 0)));
            }
        }
        if (count > 0)
            found(std::span(visits.data(), count));
        return;
    }

    // Queries that lie close together share the first steps, so a large world costs them no more
    // than a small one.
    Box<Axes> all;
    for (const Box<Axes>& query : queries)
        all.add(query);
    std::size_t level = top_;
    std::uint32_t root = 0;
    for (; level > last_level; --level) {
        const unsigned bits = levels_[level].nodes[root].touching(all);
        if (bits == 0)
            return;
        if ((bits & (bits - 1)) != 0)
            break;
        root = root * 8 + std::countr_zero(bits);
    }
    for (std::uint32_t query = 0; query < queries.size(); ++query)
        visits[count++] = query << query_shift | root;
    descend(queries.data(), level, last_level, {visits.data(), count}, found);
}

template <int Axes>
void BoxTree<Axes>::search(std::span<const Box<Axes>> queries, const OverlapSink& sink) const {
    const Slot* const slots = levels_[0].slots.data();
    for (std::uint32_t first = 0; size_ > 0 && first < queries.size(); first += query_batch) {
        const auto batch = queries.subspan(first, std::min(query_batch, queries.size() - first));
        search_batch(batch, 0, [&](std::span<const std::uint32_t> visits) {
            std::array<Overlap, Visits().size()> overlaps;
            std::size_t count = 0;
            for (const std::uint32_t visit : visits)
                overlaps[count++] = {first + (visit >> query_shift), slots[visit & node_mask]};
            sink({overlaps.data(), count});
        });
    }
}

// Whole leaves are the queries at first. Only where two leaves touch are their boxes tested.
template <int Axes>
void BoxTree<Axes>::search_pairs(const OverlapSink& sink) const {
    const std::span<const Octet<Axes>> nodes = leaves();
    const Slot* const slots = levels_[0].slots.data();
    std::array<Box<Axes>, query_batch / 8> leaf_boxes;
    std::array<Box<Axes>, query_batch> boxes;
    for (std::uint32_t first = 0; first < nodes.size(); first += leaf_boxes.size()) {
        const auto report = [&](std::span<const std::uint32_t> visits) {
            std::array<Overlap, Visits().size()> overlaps;
            std::size_t count = 0;
            for (const std::uint32_t visit : visits) {
                const std::uint32_t position = first * 8 + (visit >> query_shift);
                overlaps[count] = {slots[position], slots[visit & node_mask]};
                count += (visit & node_mask) > position ? 1 : 0;
            }
            sink({overlaps.data(), count});
        };
        const auto test_leaves = [&](std::span<const std::uint32_t> leaf_pairs) {
            Visits visits;
            std::size_t count = 0;
            for (const std::uint32_t pair : leaf_pairs) {
                const std::uint32_t own = pair >> query_shift;
                const std::uint32_t other = pair & node_mask;
                const Box<Axes> bounds =
                    top_ > 0 ? levels_[1].nodes[other / 8].box(other % 8) : leaf_boxes[0];
                const unsigned wanted = other >= first + own ? 0xff : 0;
                count += append_visits<query_shift>(&visits[count], own * 8 << query_shift | other,
                                                    nodes[first + own].touching(bounds) & wanted);
                if (count >= visit_batch)
                    descend(boxes.data(), 0, 0, {visits.data(), std::exchange(count, 0)}, report);
            }
            descend(boxes.data(), 0, 0, {visits.data(), count}, report);
        };

        const std::size_t count = std::min(leaf_boxes.size(), nodes.size() - first);
        for (std::uint32_t leaf = 0; leaf < count; ++leaf) {
            leaf_boxes[leaf] = nodes[first + leaf].bounds();
            for (unsigned lane = 0; lane < 8; ++lane)
                boxes[leaf * 8 + lane] = nodes[first + leaf].box(lane);
        }
        if (top_ > 0)
            search_batch({leaf_boxes.data(), count}, 1, test_leaves);
        else
            test_leaves(std::array<std::uint32_t, 1>{});
    }
}

template <int Axes>
void BoxTree<Axes>::find_closest(const Point<Axes>& point, Closest& closest) const {
    for (std::size_t node = 0; node < levels_[top_].used; ++node)
        find_closest_in(top_, node, point, closest);
}

template <int Axes>
void BoxTree<Axes>::find_closest_in(std::size_t level, std::size_t node, const Point<Axes>& point,
                                    Closest& closest) const {
    std::array<float, 8> distances = levels_[level].nodes[node].squared_distances(point);
    Lanes first = load_lanes(&distances[0]);
    Lanes second = load_lanes(&distances[4]);
    for (;;) {
        const Lanes both = lesser(first, second);
        const float least = std::min(std::min(both[0], both[1]), std::min(both[2], both[3]));
        if (!(least <= closest.squared_distance))
            return;
        const int lane =
            std::countr_zero(lane_bits(first == least) | lane_bits(second == least) << 4);
        first = WholeLanes{0, 1, 2, 3} == lane ? all_lanes(infinity) : first;
        second = WholeLanes{4, 5, 6, 7} == lane ? all_lanes(infinity) : second;

        const std::size_t child = node * 8 + lane;
        const Slot slot = levels_[level].slots[child];
        if (!closest.beaten_by(least, slot))
            continue;
        if (level > 0) {
            find_closest_in(level - 1, child, point, closest);
        } else if (closest.accept(slot)) {
            closest.squared_distance = least;
            closest.slot = slot;
        }
    }
}

template class BoxTree<2>;
template class BoxTree<3>;

} // namespace afterglow::geometry
