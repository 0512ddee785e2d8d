#include "index/pool_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace afterglow::geometry {
namespace {

constexpr std::size_t block_octets = (std::size_t{1} << touched_shift) / 8;

/// Sorting an item takes about as long as scanning this many octets.
constexpr std::size_t sorting_cost = 6;

/// Past this share of a pool, sorting all of it again beats moving items one by one.
bool many_of(std::size_t part, std::size_t whole) {
    return part * 8 > whole;
}

/// The first block from `block` on that has `bit` set, or the number of blocks.
std::size_t next_touched(std::span<const std::uint8_t> touched, std::size_t block,
                         std::uint8_t bit) {
    constexpr std::size_t group = 64; // Where it can, it passes over this many blocks at once.
    const auto group_is_untouched = [&] {
        const auto part = [&](int at) { return load_lanes<WholeLanes>(&touched[block + at]); };
        return lane_bits(((part(0) | part(16) | part(32) | part(48)) & 0x01010101 * bit) != 0) == 0;
    };
    while (block < touched.size() && (touched[block] & bit) == 0) {
        const bool begins_group = block % group == 0 && block + group <= touched.size();
        block += begins_group && group_is_untouched() ? group : 1;
    }
    return block;
}

} // namespace

template <int Axes>
void PoolIndex<Axes>::catch_up(const State& state, const Pool& pool, Watcher watcher,
                               const Measure& measure) {
    const auto bit = static_cast<std::uint8_t>(watcher);
    const std::size_t octets = (state.header(pool).end + 7) / 8;
    const std::size_t blocks = (octets + block_octets - 1) / block_octets;
    const std::span<std::uint8_t> touched = state.touched(pool);
    // Removing an item marks no block, so its box lingers here. Searches are not charged for such
    // boxes, so once there are many, all slots are measured again.
    const std::uint32_t living = state.header(pool).count;
    const std::uint32_t holes = state.header(pool).end - first_slot - living;
    if (state_ != &state || generation_ != state.generation(pool) ||
        holes > holes_ + living / 4 + 16) {
        holes_ = holes;
        state_ = &state;
        generation_ = state.generation(pool);
        for (std::uint8_t& marks : touched.first(blocks))
            marks |= bit;
    }
    const bool new_tick = tick_ != state.header().tick;
    if (new_tick) {
        tick_ = state.header().tick;
        for (const std::uint32_t block : travelled_blocks_) {
            touched[block] |= bit;
            travelled_[block] = false;
        }
        travelled_blocks_.clear();
    }
    if (octets * 8 != by_slot_.size())
        resize(octets * 8);

    std::size_t changes = 0;
    for (std::size_t block = next_touched(touched.first(blocks), 0, bit); block < blocks;
         block = next_touched(touched.first(blocks), block + 1, bit)) {
        touched[block] &= ~bit;
        changes = update_block(block, measure, changes);
    }
    const bool many = many_of(changes, by_slot_.size());
    if (changes > 0)
        busy_ = many;
    if (many)
        scanned_ = 0;
    if (new_tick && !sorted_ && !many) {
        busy_ = false;
        sort_all();
        // A quiet pool will not be sorted again soon.
        if (by_slot_.size() > 100'000)
            order_ = {};
    }
}

template <int Axes>
void PoolIndex<Axes>::resize(std::size_t slots) {
    const std::size_t old_slots = std::min(by_slot_.size(), slots);
    sorted_ = sorted_ && slots > by_slot_.size();
    by_slot_.resize(slots);
    std::ranges::fill(by_slot_.leaves().subspan(old_slots / 8), Octet<Axes>::empty());
    std::iota(by_slot_.slots().begin() + old_slots, by_slot_.slots().end(), old_slots);
    travelled_.resize(std::max(travelled_.size(), (slots >> touched_shift) + 1));
}

template <int Axes>
std::size_t PoolIndex<Axes>::update_block(std::size_t block, const Measure& measure,
                                          std::size_t changes) {
    const std::span<Octet<Axes>> known = by_slot_.leaves().subspan(block * block_octets);
    const std::size_t count = std::min(block_octets, known.size());
    const auto first = static_cast<Slot>(block << touched_shift);
    // Once most of the pool is known to have changed, there is nothing to learn by comparing.
    const bool compare = sorted_ || !many_of(changes, by_slot_.size());
    std::array<Octet<Axes>, block_octets> fresh;
    if (measure(first, {compare ? fresh.data() : known.data(), count}) && !travelled_[block]) {
        travelled_[block] = true;
        travelled_blocks_.push_back(block);
    }
    for (std::size_t octet = 0; compare && octet < count; ++octet) {
        unsigned lanes = fresh[octet].differing(known[octet]);
        if (lanes == 0)
            continue;
        known[octet] = fresh[octet];
        changes += std::popcount(lanes);
        if (busy_ || many_of(changes, by_slot_.size()))
            sorted_ = false;
        for (; sorted_ && lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            move(first + octet * 8 + lane, fresh[octet].box(lane));
        }
    }
    return changes;
}

template <int Axes>
void PoolIndex<Axes>::move(Slot slot, const Box<Axes>& box) {
    const bool first_move = places_.empty();
    places_.resize(by_slot_.size());
    if (first_move)
        find_places(settled);
    Place& place = places_[slot];
    if (place.tier != nowhere) {
        if (!box.empty() && tiers_[place.tier].replace(place.position, box))
            return;
        tiers_[place.tier].erase(place.position);
        place.tier = nowhere;
    }
    if (box.empty())
        return;
    place = {static_cast<std::uint32_t>(tiers_[waiting].size()), waiting};
    tiers_[waiting].append(box, slot);
}

template <int Axes>
void PoolIndex<Axes>::expect(std::size_t queries) {
    if (!sorted_) {
        scanned_ += queries * boxes().size();
        if (scanned_ > by_slot_.size() * sorting_cost)
            sort_all();
        return;
    }
    scanned_ += queries * tiers_[waiting].leaves().size();
    const std::size_t unsettled = tiers_[recent].size() + tiers_[waiting].size();
    if (tiers_[waiting].size() <= 16 || scanned_ <= unsettled * sorting_cost * 2)
        return;
    if (many_of(unsettled, by_slot_.size()))
        sort_all();
    else
        sort_recent();
}

template <int Axes>
void PoolIndex<Axes>::sort_all() {
    places_.clear();
    tiers_[recent].resize(0);
    fill(settled, by_slot_);
}

template <int Axes>
void PoolIndex<Axes>::sort_recent() {
    unsettled_.resize(0);
    for (const Tier tier : {recent, waiting})
        for (std::uint32_t position = 0; position < tiers_[tier].size(); ++position)
            unsettled_.append(tiers_[tier].box(position), tiers_[tier].slot(position));
    fill(recent, unsettled_);
    find_places(recent);
}

template <int Axes>
void PoolIndex<Axes>::fill(Tier tier, const BoxTree<Axes>& source) {
    const std::span<const std::uint32_t> order = order_.sort(source.leaves());
    BoxTree<Axes>& tree = tiers_[tier];
    tree.resize(order.size());
    gather_boxes(source.leaves(), order, tree.leaves());
    if (&source == &by_slot_) {
        std::ranges::copy(order, tree.slots().begin());
    } else {
        std::ranges::transform(
            order, tree.slots().begin(),
            [&](std::uint32_t position) { return source.slot(position); });
    }
    tree.build_levels();
    tiers_[waiting].resize(0);
    sorted_ = true;
    scanned_ = 0;
}

template <int Axes>
void PoolIndex<Axes>::find_places(Tier tier) {
    for (std::uint32_t position = 0; position < tiers_[tier].size(); ++position)
        places_[tiers_[tier].slot(position)] = {position, tier};
}

template <int Axes>
Box<Axes> PoolIndex<Axes>::bounds() const {
    if (!sorted_)
        return by_slot_.bounds();
    Box<Axes> all;
    for (const BoxTree<Axes>& tier : tiers_)
        all.add(tier.bounds());
    return all;
}

template <int Axes>
void PoolIndex<Axes>::search(std::span<const Box<Axes>> queries, const OverlapSink& sink) const {
    if (!sorted_)
        return by_slot_.search(queries, sink);
    for (const BoxTree<Axes>& tier : tiers_)
        if (tier.size() > 0)
            tier.search(queries, sink);
}

template <int Axes>
void PoolIndex<Axes>::find_closest(const Point<Axes>& point, Closest& closest) const {
    if (!sorted_)
        return by_slot_.find_closest(point, closest);
    for (const BoxTree<Axes>& tier : tiers_)
        tier.find_closest(point, closest);
}

template <int Axes>
void PoolIndex<Axes>::collect(const Point<Axes>& point, float squared_distance,
                              SlotList& found) const {
    if (!sorted_)
        return by_slot_.collect(point, squared_distance, found, visits_);
    for (const BoxTree<Axes>& tier : tiers_)
        if (tier.size() > 0)
            tier.collect(point, squared_distance, found, visits_);
}

template <int Axes>
void PoolIndex<Axes>::search_pairs(const OverlapSink& sink) {
    if (verlet_list_.search(boxes(), sink))
        return;
    if (!sorted_ || tiers_[recent].size() + tiers_[waiting].size() > 0)
        sort_all();
    tiers_[settled].search_pairs(sink);
}

template class PoolIndex<2>;
template class PoolIndex<3>;

} // namespace afterglow::geometry
