#include "index/box_tree.hpp"

#include "index/stream_compaction.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

// A search takes many queries down the tree together, a level at a time, as a list of visits.
// No branch then depends on what a test finds, which is worth more than any saving in tests.

namespace afterglow::geometry {
namespace {

/// A visit is one word: the number of a query of the batch in the top byte, and the number of the
/// node or box that it is to be tested against in the rest.
constexpr unsigned query_shift = 24;
constexpr std::uint32_t node_mask = (1U << query_shift) - 1;
constexpr std::size_t visit_batch = 256;
static_assert(max_queries <= 1U << (32 - query_shift) && max_queries <= visit_batch);

using Visits = std::array<std::uint32_t, visit_batch + compaction_batch * 8>;

} // namespace

struct PairList {
    Visits first;
    Visits second;
    std::size_t count;
};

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
void BoxTree<Axes>::append(const Box<Axes>& box, Slot slot) {
    resize(size_ + 1);
    leaves().back().set((size_ - 1) % 8, box);
    slots().back() = slot;
}

template <int Axes>
void BoxTree<Axes>::build_levels() {
    for (top_ = 0; levels_[top_].used > 1; ++top_) {
        const std::size_t children = levels_[top_].used;
        Level& parents = levels_[top_ + 1];
        parents.used = (children + 7) / 8;
        parents.nodes.resize(parents.used);
        parents.slots.resize(parents.used * 8);
        parents.nodes.back() = Octet<Axes>::empty();
        std::fill(parents.slots.end() - 8, parents.slots.end(), ~Slot{0});
        for (std::size_t node = 0; node < children; ++node)
            refit_parent(top_, node);
    }
}

template <int Axes>
void BoxTree<Axes>::refit_parent(std::size_t level, std::size_t node) {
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
        refit_parent(level, node);
}

template <int Axes>
void BoxTree<Axes>::report(std::span<const std::uint32_t> visits, const OverlapSink& sink) const {
    std::array<Overlap, Visits().size()> overlaps;
    std::size_t count = 0;
    for (const std::uint32_t visit : visits)
        overlaps[count++] = {visit >> query_shift, slot(visit & node_mask)};
    sink({overlaps.data(), count});
}

template <int Axes>
void BoxTree<Axes>::descend(const Box<Axes>* queries, std::size_t level,
                            std::span<const std::uint32_t> visits, const OverlapSink& sink) const {
    const Octet<Axes>* const nodes = levels_[level].nodes.data();
    Visits next;
    const auto test = [&](std::size_t index) {
        return nodes[visits[index] & node_mask].touching(queries[visits[index] >> query_shift]);
    };
    const auto write = [&](std::size_t index, unsigned lanes, std::size_t place) {
        const std::uint32_t first_child = (visits[index] & node_mask) * 8;
        write_lanes(&next[place], (visits[index] & ~node_mask) | first_child, lanes);
    };
    for (std::size_t index = 0; index < visits.size();) {
        std::size_t count = 0;
        while (index < visits.size() && count < visit_batch)
            count = compact_batch(index, visits.size(), count, test, write);
        if (level > 0)
            descend(queries, level - 1, {next.data(), count}, sink);
        else
            report({next.data(), count}, sink);
    }
}

template <int Axes>
void BoxTree<Axes>::scan(std::span<const Box<Axes>> queries, const OverlapSink& sink) const {
    const std::span<const Octet<Axes>> nodes = leaves();
    Visits visits;
    std::size_t count = 0;
    for (std::uint32_t query = 0; query < queries.size(); ++query) {
        const Box<Axes> box = queries[query];
        for (std::uint32_t node = 0; node < nodes.size(); ++node) {
            const unsigned lanes = nodes[node].touching(box);
            if (lanes == 0)
                continue;
            write_lanes(&visits[count], query << query_shift | node * 8, lanes);
            count += set_bits.counts[lanes];
            if (count >= visit_batch)
                report({visits.data(), std::exchange(count, 0)}, sink);
        }
    }
    report({visits.data(), count}, sink);
}

template <int Axes>
void BoxTree<Axes>::search(std::span<const Box<Axes>> queries, const OverlapSink& sink) const {
    if (levels_[top_].used != 1)
        return scan(queries, sink);
    // Queries that lie close together share the first steps, so a large world costs them no more
    // than a small one.
    Box<Axes> all;
    for (const Box<Axes>& query : queries)
        all.add(query);
    std::size_t level = top_;
    std::uint32_t root = 0;
    for (; level > 0; --level) {
        const unsigned lanes = levels_[level].nodes[root].touching(all);
        if (lanes == 0)
            return;
        if ((lanes & (lanes - 1)) != 0)
            break;
        root = root * 8 + std::countr_zero(lanes);
    }
    Visits visits;
    for (std::uint32_t query = 0; query < queries.size(); ++query)
        visits[query] = query << query_shift | root;
    descend(queries.data(), level, {visits.data(), queries.size()}, sink);
}

/// From pairs of nodes of `level` that touch to pairs of their boxes that do, and on down.
template <int Axes>
void BoxTree<Axes>::descend_pairs(std::size_t level, const PairList& pairs,
                                  const OverlapSink& sink) const {
    const Octet<Axes>* const nodes = levels_[level].nodes.data();
    const Octet<Axes>* const parents = level < top_ ? levels_[level + 1].nodes.data() : nullptr;
    // Within one node, a box is paired only with those after it, so that no pair comes twice. Above
    // the leaves it is also paired with itself, which leads to the pairs among its own children.
    const unsigned from_own_lane = level > 0 ? 0xff : 0xfe;
    PairList facing; // A box of the first node, and the second node, which that box touches.
    const auto test_nodes = [&](std::size_t pair) {
        const Octet<Axes>& own = nodes[pairs.first[pair]];
        const std::uint32_t other = pairs.second[pair];
        return parents != nullptr ? own.touching(parents[other / 8].box(other % 8))
                                  : own.occupied();
    };
    const auto write_facing = [&](std::size_t pair, unsigned lanes, std::size_t place) {
        write_lanes(&facing.first[place], pairs.first[pair] * 8, lanes);
        write_eight(&facing.second[place], pairs.second[pair]);
    };
    PairList touching;
    const auto test_box = [&](std::size_t pair) {
        const std::uint32_t box = facing.first[pair];
        const std::uint32_t other = facing.second[pair];
        const unsigned skipped = ~(from_own_lane << box % 8) * (other == box / 8 ? 1 : 0);
        return nodes[other].touching(nodes[box / 8].box(box % 8)) & ~skipped;
    };
    const auto write_touching = [&](std::size_t pair, unsigned lanes, std::size_t place) {
        write_eight(&touching.first[place], facing.first[pair]);
        write_lanes(&touching.second[place], facing.second[pair] * 8, lanes);
    };
    for (std::size_t pair = 0; pair < pairs.count;) {
        facing.count = compact_batch(pair, pairs.count, 0, test_nodes, write_facing);
        for (std::size_t next = 0; next < facing.count;) {
            touching.count = 0;
            while (next < facing.count && touching.count < visit_batch)
                touching.count =
                    compact_batch(next, facing.count, touching.count, test_box, write_touching);
            if (level > 0)
                descend_pairs(level - 1, touching, sink);
            else
                report_pairs(touching, sink);
        }
    }
}

template <int Axes>
void BoxTree<Axes>::report_pairs(const PairList& pairs, const OverlapSink& sink) const {
    std::array<Overlap, Visits().size()> overlaps;
    for (std::size_t pair = 0; pair < pairs.count; ++pair)
        overlaps[pair] = {slot(pairs.first[pair]), slot(pairs.second[pair])};
    sink({overlaps.data(), pairs.count});
}

template <int Axes>
void BoxTree<Axes>::search_pairs(const OverlapSink& sink) const {
    PairList root;
    root.first[0] = root.second[0] = 0;
    root.count = size_ > 0 ? 1 : 0;
    descend_pairs(top_, root, sink);
}

template <int Axes>
void BoxTree<Axes>::collect(const Point<Axes>& point, float squared_distance, SlotList& found,
                            SlotList& scratch) const {
    // The nodes of each level follow those of the level above, in one list.
    std::size_t first = 0;
    std::size_t end = levels_[top_].used;
    std::iota(scratch.room_for(end), scratch.room_for(end) + end, 0);
    const Point<Axes> centre = point;
    for (std::size_t level = top_;; --level) {
        const Octet<Axes>* const nodes = levels_[level].nodes.data();
        std::uint32_t* const list = scratch.room_for(end + (end - first + 1) * 8);
        std::size_t count = end;
        const auto test = [&](std::size_t index) {
            return nodes[list[index]].reaching(centre, squared_distance);
        };
        const auto write = [&](std::size_t index, unsigned lanes, std::size_t place) {
            write_lanes(list + place, list[index] * 8, lanes);
        };
        while (first < end)
            count = compact_batch(first, end, count, test, write);
        end = count;
        if (level == 0)
            break;
    }
    const std::uint32_t* const positions = scratch.room_for(0);
    Slot* const slots = found.room_for(found.count + end - first) + found.count;
    std::transform(positions + first, positions + end, slots,
                   [this](std::uint32_t position) { return slot(position); });
    found.count += end - first;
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
        const float least = least_of(lesser(first, second));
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
