// World::collisions: from boxes that overlap, to pairs that met, to hits in a fixed order.
#include "afterglow/core/diagnostics.hpp"
#include "collisions/circles.hpp"
#include "collisions/solids.hpp"
#include "index/radix_sort.hpp"
#include "world/caches.hpp"

#include <fmt/core.h>

namespace afterglow::geometry {
namespace {

// A pair is one number that sorts by time, then a, then b.
constexpr unsigned slot_bits = 23;
constexpr std::uint64_t pair_slot_mask = (1U << slot_bits) - 1;
constexpr float time_steps = (1U << (64 - 2 * slot_bits)) - 1;
static_assert(max_pool_capacity * 2 < pair_slot_mask);

std::uint64_t pair_key(const std::array<Slot, 2>& pair, float time) {
    const auto step = static_cast<std::uint64_t>(static_cast<std::int32_t>(time * time_steps));
    return (step << slot_bits | pair[0]) << slot_bits | pair[1];
}

/// Gathers the pairs whose boxes overlap, and keeps those that `Test` says have met.
template <typename Test>
class PairSieve {
public:
    PairSieve(const Items& a, const Items& b, const Test& test, const Spend& spend,
              std::vector<std::uint64_t>& met)
        : a_(a), b_(b), test_(test), spend_(spend), met_(met) {}

    void add(Slot a, Slot b) {
        waiting_[count_] = {a, b};
        count_ += a_.statuses[a] >> 31 & b_.statuses[b] >> 31;
        if (count_ == waiting_.size())
            sift();
    }

    void sift() {
        std::array<float, batch> times;
        spend_(test_.times({waiting_.data(), count_}, times.data()));
        std::array<std::uint64_t, batch> keys;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < count_; ++index) {
            keys[kept] = pair_key(waiting_[index], times[index]);
            kept += times[index] >= 0 ? 1 : 0;
        }
        count_ = 0;
        met_.insert(met_.end(), keys.begin(), keys.begin() + kept);
        if (met_.size() > max_hits) {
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
    std::vector<std::uint64_t>& met_;
    std::array<std::array<Slot, 2>, batch> waiting_;
    std::size_t count_ = 0;
};

/// Calls `found` with each slot of `asking` and slot of `index` whose boxes overlap. Without
/// `unshifted`, only with those that overlap across the wrap.
template <int Axes, typename Found>
void search_each(const PoolIndex<Axes>& asking, const PoolIndex<Axes>& index, const Wrap& wrap,
                 bool unshifted, const Found& found) {
    constexpr std::size_t batch = 128;
    std::array<Box<Axes>, batch + 8 * 9> queries;
    std::array<Slot, queries.size()> slots;
    std::size_t count = 0;
    const auto report = [&](std::span<const Overlap> overlaps) {
        for (const Overlap& overlap : overlaps)
            found(slots[overlap.query], overlap.slot);
    };
    const Box<Axes> bounds = wrap ? index.bounds() : Box<Axes>{};
    const std::span<const Octet<Axes>> boxes = asking.boxes();
    for (std::size_t octet = 0; octet < boxes.size(); ++octet) {
        for (unsigned lanes = boxes[octet].occupied(); lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const Box<Axes> box = boxes[octet].box(lane);
            each_image(wrap, box, bounds, [&](const Point<Axes>& shift) {
                queries[count] = box.moved(shift);
                slots[count] = octet * 8 + lane;
                count += unshifted || shift != Point<Axes>(0) ? 1 : 0;
            });
        }
        if (count >= batch || octet + 1 == boxes.size())
            index.search({queries.data(), std::exchange(count, 0)}, std::ref(report));
    }
}

} // namespace

template <int Axes, typename Test>
void World::find_pairs(const State& state, const Pool& a, const Pool& b, const Spend& spend,
                       const HitReceiver& receiver, const Test& test) {
    const bool a_asks = state.header(a).count <= state.header(b).count;
    const std::uint32_t askers = state.header(a_asks ? a : b).count;
    spend(100 + std::int64_t{askers} * 30);
    const PoolIndex<Axes>& asking = shapes<Axes>(state, a_asks ? a : b);
    if (askers == 0)
        return require_position(items(state, a_asks ? b : a), Axes);
    PoolIndex<Axes>& index = shapes<Axes>(state, a_asks ? b : a);

    std::vector<std::uint64_t>& pairs = caches_->pairs;
    pairs.clear();
    PairSieve sieve(items(state, a), items(state, b), test, spend, pairs);
    const Wrap wrap = Axes == 3 ? wrap_ : Wrap{};
    if (&a == &b) {
        index.search_pairs([&sieve](std::span<const Overlap> overlaps) {
            for (const auto& [first, second] : overlaps)
                sieve.add(std::min(first, second), std::max(first, second));
        });
        if (wrap) {
            search_each(asking, index, wrap, false, [&](Slot first, Slot second) {
                if (first < second)
                    sieve.add(first, second);
            });
        }
    } else {
        index.expect(askers);
        search_each(asking, index, wrap, true, [&](Slot asker, Slot other) {
            sieve.add(a_asks ? asker : other, a_asks ? other : asker);
        });
    }
    sieve.sift();

    // An item half as wide as a wrapping world can be found from both sides.
    sort_distinct(pairs, caches_->spare_pairs);
    spend(static_cast<std::int64_t>(pairs.size()) * (Axes == 2 ? 30 : 120));
    receiver.expect(pairs.size());
    std::vector<Hit>& hits = caches_->hits;
    for (std::size_t first = 0; first < pairs.size(); first += hits.size()) {
        hits.resize(std::min<std::size_t>(256, pairs.size() - first));
        for (std::size_t next = 0; next < hits.size(); ++next) {
            const std::uint64_t key = pairs[first + next];
            hits[next] = {.a = static_cast<Slot>(key >> slot_bits & pair_slot_mask),
                          .b = static_cast<Slot>(key & pair_slot_mask)};
        }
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
