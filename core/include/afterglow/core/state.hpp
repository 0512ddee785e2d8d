// All of a game's state, in one block of cells and those of its strings. A copy of both is a
// snapshot.
//
// An item is the number of its slot in its pool, as a float wherever it is stored. Items stand in
// spawn order. A removed item leaves a hole; holes close at the end of a tick once they are a
// sixteenth of the pool, which keeps removal O(1) in a pool of any size. When they close, every
// cell that remembers an item is rewritten, so a stale one can never come to name another.
#pragma once

#include "afterglow/core/layout.hpp"
#include "afterglow/core/strings.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace afterglow {

/// The first cells of every state.
struct StateHeader {
    std::uint64_t tick;       ///< Ticks finished, which is the number of the one running.
    std::uint64_t random;     ///< See next_random.
    std::uint64_t scene_tick; ///< The tick on which the scene began.
    std::uint32_t scene;
    std::uint32_t entering; ///< 1 + the scene that the next tick enters, or 0 for no change.
    // What the script reads, set when a tick begins.
    float dt;
    float tick_value;
    float time;
    float scene_time;
    float scene_value;
};
inline constexpr std::uint32_t first_variable_cell = 16;

using Slot = std::uint32_t;
inline constexpr Slot no_item = 0;
inline constexpr Slot stale_item = 1;   ///< What a remembered item becomes when its hole closes.
inline constexpr Slot nowhere_item = 2; ///< What a full pool spawns: already removed.
inline constexpr Slot first_slot = 8;
/// Holes close once more than one slot in this many is a hole.
inline constexpr std::uint32_t hole_share = 16;

/// A removed item's fields stay usable until the end of the tick. To tell that with one comparison,
/// each pool has an epoch that grows with every tick, and a slot's status is this while its item
/// is alive, the epoch in which it was removed afterwards, and 0 if it has none. So the fields may
/// be used exactly if `status >= epoch`, and the top bit says whether the item is alive.
inline constexpr std::uint32_t alive_status = 0xffffffff;

struct PoolHeader {
    Slot end;            ///< One past the last slot in use.
    std::uint32_t count; ///< Items alive.
    std::uint32_t room;  ///< Spawns left in this tick.
    std::uint32_t epoch; ///< At least 1, and greater in each tick than in the one before.
};

/// A spawn, or a write to a watched field, sets byte `slot >> touched_shift` of the pool's touched
/// bytes to 0xff. These are dirty flags, one byte for each block of 256 slots. Each cache owns the
/// bit that Watcher gives it, and clears it when it has caught up with that block.
inline constexpr std::uint32_t touched_shift = 8;
enum class Watcher : std::uint8_t {
    traces = 1,
    circles = 2,
    solids = 4,
    points = 8,
    points_3d = 16,
    pictures = 32
};

class State {
public:
    /// As declared, about to enter the first scene. `layout` must have been placed.
    State(std::shared_ptr<const Layout> layout, std::uint64_t seed);

    const Layout& layout() const { return *layout_; }
    const std::shared_ptr<const Layout>& shared_layout() const { return layout_; }
    /// Never moves while this object lives. Aligned to 64 bytes.
    float* cells() { return cells_; }
    const float* cells() const { return cells_; }

    StateHeader& header() { return *at<StateHeader>(0); }
    const StateHeader& header() const { return *at<StateHeader>(0); }
    std::span<float> values(const Array& array) { return {cells_ + array.offset, array.size()}; }
    std::span<const float> values(const Array& array) const {
        return {cells_ + array.offset, array.size()};
    }

    Strings& strings() { return strings_; }
    const Strings& strings() const { return strings_; }

    // Pools. A `Pool` or `Field` argument must be part of layout().
    PoolHeader& header(const Pool& pool) { return *at<PoolHeader>(pool.header); }
    const PoolHeader& header(const Pool& pool) const { return *at<PoolHeader>(pool.header); }
    float* column(const Field& field) { return cells_ + field.offset; }
    const float* column(const Field& field) const { return cells_ + field.offset; }
    std::uint32_t* statuses(const Pool& pool) { return at<std::uint32_t>(pool.status); }
    const std::uint32_t* statuses(const Pool& pool) const { return at<std::uint32_t>(pool.status); }
    bool alive(const Pool& pool, Slot slot) const { return statuses(pool)[slot] == alive_status; }

    /// A new item with its declared values, or `nowhere_item` if there is no room.
    Slot spawn(const Pool& pool);
    void remove(const Pool& pool, Slot slot);
    /// Empties the pool at once. Takes time in proportion to its slots in use and to the cells that
    /// remember its items, and returns that number.
    std::size_t clear(const Pool& pool);

    // For caches. These are not part of the state proper.
    std::span<std::uint8_t> touched(const Pool& pool) const;
    void touch(const Pool& pool, Slot slot) { touched(pool)[slot >> touched_shift] = 0xff; }
    /// Changes whenever slots may have come to hold other items: drop what was known of them.
    std::uint64_t generation(const Pool& pool) const;

    /// Sets the time, and makes a change of scene. Returns whether the `start` blocks are due.
    bool begin_tick();
    /// The next tick enters `scene`.
    void request_scene(std::uint32_t scene) { header().entering = scene + 1; }
    void end_tick();

    /// The block of cells, to copy out.
    std::span<const float> snapshot() const { return {cells_, layout_->cell_count}; }
    /// Call after writing to cells() from outside a tick, as when a snapshot is copied back.
    void rewritten();

private:
    template <typename T>
    T* at(std::uint32_t cell) const {
        return reinterpret_cast<T*>(cells_ + cell);
    }
    std::uint32_t index_of(const Pool& pool) const;
    void reset_scene();
    void close_holes(const Pool& pool);
    void settle_traces(const Pool& pool);
    void collect_strings();
    template <typename Rewrite>
    std::size_t rewrite_references(const Pool& pool, Rewrite rewrite);

    struct Free {
        void operator()(void* memory) const;
    };
    std::shared_ptr<const Layout> layout_;
    std::unique_ptr<void, Free> memory_;
    float* cells_ = nullptr;
    Strings strings_;
    std::vector<std::uint64_t> generations_;
    std::vector<std::uint8_t> living_; ///< Scratch for close_holes.
    std::vector<Slot> new_slots_;      ///< Likewise.
};

/// The slot that a remembered `value` names, if it is in use; otherwise no_item or stale_item.
inline Slot remembered_slot(float value, const PoolHeader& pool) {
    if (value >= first_slot && value < static_cast<float>(pool.end))
        return static_cast<Slot>(value);
    return value == 0 ? no_item : stale_item;
}

/// For each slot up to the pool's end, the slot that its item has once the holes are closed.
void slots_without_holes(const State& state, const Pool& pool, std::vector<Slot>& slots);

/// Says whether two runs agree. Covers the time, the generator, the scene, every array and every
/// living item; all NaNs hash alike, and a string that the run made counts by its text.
std::uint64_t state_hash(const State& state);

} // namespace afterglow
