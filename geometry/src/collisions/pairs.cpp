// World::collisions: from boxes that overlap, to pairs that met, to hits in a fixed order.
#include "afterglow/core/diagnostics.hpp"
#include "collisions/circles.hpp"
#include "collisions/solids.hpp"
#include "index/stream_compaction.hpp"
#include "world/caches.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::geometry {
namespace {

// A pair is packed into one key that sorts as hits are ordered: the time at which they met in the
// top 18 bits, then slot a, then slot b.
constexpr unsigned slot_bits = 23;
constexpr std::uint64_t pair_slot_mask = (1U << slot_bits) - 1;
constexpr std::uint64_t first_later_key = std::uint64_t{1} << 2 * slot_bits; ///< Past time 0.
constexpr float time_steps = (1U << (64 - 2 * slot_bits)) - 1;
static_assert(max_pool_capacity * 2 < pair_slot_mask);

std::uint64_t pair_key(const std::array<Slot, 2>& pair, float time) {
    const auto step = static_cast<std::uint64_t>(static_cast<std::int32_t>(time * time_steps));
    return (step << slot_bits | pair[0]) << slot_bits | pair[1];
}

/// Gathers the pairs whose boxes overlap, and keeps those that `Test` says have met.
template <typename Test>
class NarrowPhase {
public:
    NarrowPhase(const Items& a, const Items& b, const Test& test, const Spend& spend,
                KeyList<std::uint64_t>& met)
        : a_(a), b_(b), test_(test), spend_(spend), met_(met) {}

    void add(Slot a, Slot b) {
        if (a_.alive(a) && b_.alive(b))
            waiting_[count_++] = {a, b};
        if (count_ == waiting_.size())
            test_waiting();
    }

    void test_waiting() {
        std::array<float, batch> times;
        spend_(test_.times({waiting_.data(), count_}, times.data()));
        std::uint64_t* const keys = met_.room_for(met_.count + count_) + met_.count;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < count_; ++index) {
            keys[kept] = pair_key(waiting_[index], times[index]);
            kept += times[index] >= 0 ? 1 : 0;
        }
        count_ = 0;
        met_.count += kept;
        if (met_.count > max_hits) {
            throw Error(fmt::format("more than {} pairs of `{}` and `{}` touch", max_hits,
                                    a_.pool->name, b_.pool->name),
                        "are they all still at the place where they were spawned?");
        }
    }

private:
    static constexpr std::size_t batch = 256;

    const Items& a_;
    const Items& b_;
    const Test& test_;
    const Spend& spend_;
    KeyList<std::uint64_t>& met_;
    std::array<std::array<Slot, 2>, batch> waiting_;
    std::size_t count_ = 0;
};

/// Calls `found` with each slot of `asking` and slot of `index` whose boxes overlap. `wanted` says
/// which boxes of an octet to ask about. Without `unshifted`, only overlaps across the wrap count.
template <int Axes, typename Wanted, typename Found>
void search_each(const PoolIndex<Axes>& asking, const Wanted& wanted, const PoolIndex<Axes>& index,
                 const Wrap& wrap, bool unshifted, const Found& found) {
    constexpr std::size_t batch = max_queries - max_periodic_images;
    std::array<Box<Axes>, max_queries> queries;
    std::array<Slot, max_queries> slots;
    std::size_t count = 0;
    const auto report = [&](std::span<const Overlap> overlaps) {
        for (const Overlap& overlap : overlaps)
            found(slots[overlap.query], overlap.slot);
    };
    const Box<Axes> bounds = wrap ? index.bounds() : Box<Axes>{};
    const std::span<const Octet<Axes>> boxes = asking.boxes();
    for (std::size_t octet = 0; octet < boxes.size();) {
        std::array<Slot, compaction_batch * 8> chosen;
        const std::size_t chosen_count = compact_batch(
            octet, boxes.size(), 0, [&](std::size_t next) { return wanted(boxes[next]); },
            [&](std::size_t next, unsigned lanes, std::size_t place) {
                write_lanes(&chosen[place], next * 8, lanes);
            });
        for (const Slot slot : std::span(chosen.data(), chosen_count)) {
            const Box<Axes> box = boxes[slot / 8].box(slot % 8);
            each_periodic_image(wrap, box, bounds, [&](const Point<Axes>& shift) {
                queries[count] = box.moved(shift);
                slots[count] = slot;
                count += unshifted || shift != Point<Axes>(0) ? 1 : 0;
            });
            if (count >= batch)
                index.search({queries.data(), std::exchange(count, 0)}, std::ref(report));
        }
    }
    index.search({queries.data(), count}, std::ref(report));
}

/// Calls `found` with each slot of the smaller pool and slot of the larger whose boxes overlap.
template <int Axes, typename Found>
void search_between(PoolIndex<Axes>& smaller, std::uint32_t smaller_count, PoolIndex<Axes>& larger,
                    const Wrap& wrap, OccupancyGrid& grid, const Found& found) {
    // Sorting a large, busy pool is most of the work. It is cheaper to drop those of its items that
    // are nowhere near the other pool, and to look up the rest.
    if constexpr (Axes == 2) {
        if (!larger.sorted() && smaller_count > 8 && grid.draw(smaller.boxes(), larger.boxes())) {
            smaller.expect(larger.boxes().size() * 8);
            return search_each(
                larger, [&](const Octet<2>& octet) { return grid.may_touch(octet); }, smaller, wrap,
                true, [&](Slot asker, Slot other) { found(other, asker); });
        }
    }
    larger.expect(smaller_count);
    search_each(smaller, std::mem_fn(&Octet<Axes>::occupied), larger, wrap, true, found);
}

} // namespace

template <int Axes, typename Test>
void World::find_pairs(const State& state, const Pool& a, const Pool& b, const Spend& spend,
                       const HitReceiver& receiver, const Test& test) {
    // Each item of the smaller pool asks the index of the larger.
    const bool a_asks = state.header(a).count <= state.header(b).count;
    const Pool& smaller = a_asks ? a : b;
    const Pool& larger = a_asks ? b : a;
    const std::uint32_t askers = state.header(smaller).count;
    // The fixed part covers measuring again the block of an item that was just written.
    spend((Axes == 2 ? 500 : 2000) + std::int64_t{askers} * 30 + state.header(smaller).end / 8);
    PoolIndex<Axes>& asking = shapes<Axes>(state, smaller);
    if (askers == 0)
        return require_position(items(state, larger), Axes);
    PoolIndex<Axes>& index = shapes<Axes>(state, larger);

    KeyList<std::uint64_t>& pairs = caches_->pairs;
    pairs.count = 0;
    NarrowPhase narrow_phase(items(state, a), items(state, b), test, spend, pairs);
    const Wrap wrap = Axes == 3 ? wrap_ : Wrap{};
    if (&a == &b) {
        index.search_pairs([&narrow_phase](std::span<const Overlap> overlaps) {
            for (const auto& [first, second] : overlaps)
                narrow_phase.add(std::min(first, second), std::max(first, second));
        });
        if (wrap) {
            index.expect(askers);
            search_each(asking, std::mem_fn(&Octet<Axes>::occupied), index, wrap, false,
                        [&](Slot first, Slot second) {
                            if (first < second)
                                narrow_phase.add(first, second);
                        });
        }
    } else {
        search_between(
            asking, askers, index, wrap, caches_->occupancy_grid,
            [&](Slot asker, Slot other) {
                narrow_phase.add(a_asks ? asker : other, a_asks ? other : asker);
            });
    }
    narrow_phase.test_waiting();

    // An item half as wide as a wrapping world can be found from both sides.
    pairs.sort_split(first_later_key, caches_->later_pairs, static_cast<bool>(wrap));
    spend(static_cast<std::int64_t>(pairs.count) * (Axes == 2 ? 30 : 120));
    receiver.expect(pairs.count);
    std::vector<Hit>& hits = caches_->hits;
    for (std::size_t first = 0; first < pairs.count; first += hits.size()) {
        hits.resize(std::min<std::size_t>(256, pairs.count - first));
        for (std::size_t next = 0; next < hits.size(); ++next) {
            const std::uint64_t key = pairs.all()[first + next];
            hits[next] = {.a = static_cast<Slot>(key >> slot_bits & pair_slot_mask),
                          .b = static_cast<Slot>(key & pair_slot_mask)};
        }
        if (receiver.wants_details)
            test.describe(hits);
        receiver.take(hits);
    }
}

void World::collisions(const State& state, const Pool& a, const Pool& b, const Spend& spend,
                       const HitReceiver& receiver) {
    const Items& items_a = items(state, a);
    const Items& items_b = items(state, b);
    if (items_a.mesh.present() || items_b.mesh.present())
        find_pairs<3>(state, a, b, spend, receiver, SolidTest(*this, items_a, items_b));
    else
        find_pairs<2>(state, a, b, spend, receiver, CircleTest(items_a, items_b));
}

} // namespace afterglow::geometry
