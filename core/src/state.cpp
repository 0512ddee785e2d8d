#include "afterglow/core/state.hpp"

#include "compaction.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace afterglow {

static_assert(sizeof(StateHeader) <= first_variable_cell * sizeof(float));

void State::Free::operator()(void* memory) const {
    std::free(memory);
}

State::State(std::shared_ptr<const Layout> layout, std::uint64_t seed)
    : layout_(std::move(layout)), strings_(layout_->literals, layout_->cell_count),
      generations_(layout_->pools.size(), 1) {
    // From calloc, the pages of a large pool cost nothing until items reach them.
    constexpr std::size_t alignment = 64;
    const std::size_t bytes = std::size_t{layout_->total_cells} * sizeof(float);
    std::size_t space = bytes + alignment;
    memory_.reset(std::calloc(space, 1));
    void* aligned = memory_.get();
    if (aligned == nullptr)
        throw std::bad_alloc();
    cells_ = static_cast<float*>(std::align(alignment, bytes, aligned, space));

    // Field by field, so that the header's padding stays zero and equal states are equal bytes.
    header().random = seed;
    header().entering = 1;
    header().dt = 1 / layout_->rate;
    for (const Array& array : layout_->arrays)
        std::ranges::copy(array.initial, values(array).begin());
    for (const Pool& pool : layout_->pools)
        header(pool) = {.end = first_slot, .count = 0, .room = pool.capacity, .epoch = 1};
}

std::uint32_t State::index_of(const Pool& pool) const {
    return static_cast<std::uint32_t>(&pool - layout_->pools.data());
}

std::span<std::uint8_t> State::touched(const Pool& pool) const {
    return {at<std::uint8_t>(pool.touched), (pool.slots >> touched_shift) + 1};
}

std::uint64_t State::generation(const Pool& pool) const {
    return generations_[index_of(pool)];
}

void State::rewritten() {
    for (const Pool& pool : layout_->pools) {
        ++generations_[index_of(pool)];
        std::ranges::fill(touched(pool), 0xff);
        settle_traces(pool);
    }
}

Slot State::spawn(const Pool& pool) {
    PoolHeader& items = header(pool);
    Slot slot = nowhere_item;
    if (items.room > 0) {
        --items.room;
        ++items.count;
        slot = items.end++;
        touch(pool, slot);
    }
    statuses(pool)[slot] = slot == nowhere_item ? items.epoch : alive_status;
    for (const Field& field : pool.fields)
        column(field)[slot] = field.initial;
    return slot;
}

void State::remove(const Pool& pool, Slot slot) {
    if (!alive(pool, slot))
        return;
    statuses(pool)[slot] = header(pool).epoch;
    --header(pool).count;
}

template <typename Rewrite>
std::size_t State::rewrite_references(const Pool& pool, Rewrite rewrite) {
    const std::uint32_t index = index_of(pool);
    const PoolHeader items = header(pool);
    std::size_t visited = layout_->arrays.size();
    const auto rewrite_all = [&](std::span<float> references) {
        for (float& reference : references)
            reference = static_cast<float>(rewrite(remembered_slot(reference, items)));
        visited += references.size();
    };
    for (const Array& array : layout_->arrays)
        if (array.refers_to == index)
            rewrite_all(values(array));
    for (const Pool& holder : layout_->pools) {
        visited += holder.fields.size();
        for (const Field& field : holder.fields)
            if (field.refers_to == index)
                rewrite_all({column(field), header(holder).end});
    }
    return visited;
}

std::size_t State::clear(const Pool& pool) {
    PoolHeader& items = header(pool);
    const auto gone = [](Slot slot) { return slot == no_item ? no_item : stale_item; };
    const std::size_t work = items.end + rewrite_references(pool, gone);
    std::fill_n(statuses(pool), items.end, 0);
    items = {.end = first_slot, .count = 0, .room = pool.capacity, .epoch = items.epoch};
    ++generations_[index_of(pool)];
    return work;
}

void slots_without_holes(const State& state, const Pool& pool, std::vector<Slot>& slots) {
    slots.assign(state.header(pool).end, stale_item);
    slots[no_item] = no_item;
    Slot next = first_slot;
    for (Slot slot = first_slot; slot < slots.size(); ++slot)
        if (state.alive(pool, slot))
            slots[slot] = next++;
}

void State::close_holes(const Pool& pool) {
    PoolHeader& items = header(pool);
    new_slots_.clear();
    rewrite_references(pool, [&](Slot slot) {
        if (new_slots_.empty()) // Most pools have no references, and need no such map.
            slots_without_holes(*this, pool, new_slots_);
        return new_slots_[slot];
    });

    // Compaction goes eight slots at a time, from the group that has the first hole.
    std::uint32_t* status = statuses(pool);
    Slot first = first_slot;
    while (status[first] == alive_status)
        ++first;
    first -= first % 8;
    living_.resize((items.end - first + 7) / 8);
    find_living(status + first, living_);
    for (const Field& field : pool.fields)
        compact(column(field) + first, living_);
    const Slot end = first_slot + items.count;
    std::fill(status + first, status + end, alive_status);
    std::fill(status + end, status + items.end, 0);
    items.end = end;
    ++generations_[index_of(pool)];
}

/// Copies each traced field to its trace, so that the next tick's travel starts from here. Only the
/// blocks of slots that were touched can differ.
void State::settle_traces(const Pool& pool) {
    if (std::ranges::none_of(pool.fields,
                             [](const Field& field) { return field.trace.has_value(); }))
        return;
    constexpr auto traces_bit = static_cast<std::uint8_t>(Watcher::traces);
    constexpr std::uint32_t group = 32; // Bytes tested at once; Layout::place pads to this.
    const Slot end = header(pool).end;
    std::uint8_t* marks = touched(pool).data();
    for (std::uint32_t first = 0; first << touched_shift < end; first += group) {
        std::uint8_t any = 0;
        for (std::size_t index = 0; index < group; ++index)
            any |= (marks + first)[index];
        if ((any & traces_bit) == 0)
            continue;
        for (std::uint32_t block = first; block < first + group; ++block) {
            const Slot begin = block << touched_shift;
            if ((marks[block] & traces_bit) == 0 || begin >= end)
                continue;
            marks[block] &= ~traces_bit;
            const std::uint32_t length = std::min(end - begin, 1U << touched_shift);
            for (const Field& field : pool.fields) {
                if (field.trace)
                    std::copy_n(column(field) + begin, length,
                                column(pool.fields[*field.trace]) + begin);
            }
        }
    }
}

void State::reset_scene() {
    for (const Array& array : layout_->arrays) {
        if (array.lifetime == Lifetime::scene) {
            const std::span<float> all = values(array);
            std::fill(std::ranges::copy(array.initial, all.begin()).out, all.end(), 0.0F);
        }
    }
    for (const Pool& pool : layout_->pools)
        if (pool.lifetime == Lifetime::scene)
            clear(pool);
}

bool State::begin_tick() {
    StateHeader& now = header();
    const bool entering = now.entering != 0;
    if (entering) {
        if (now.tick > 0)
            reset_scene();
        now.scene = std::exchange(now.entering, 0) - 1;
        now.scene_tick = now.tick;
    }
    const auto seconds = [&](std::uint64_t ticks) {
        return static_cast<float>(static_cast<double>(ticks) / layout_->rate);
    };
    now.dt = 1 / layout_->rate;
    now.tick_value = static_cast<float>(now.tick);
    now.time = seconds(now.tick);
    now.scene_time = seconds(now.tick - now.scene_tick);
    now.scene_value = layout_->scene_value(now.scene);
    return entering;
}

void State::collect_strings() {
    for (const Array& array : layout_->arrays)
        strings_.mark(values(array));
    for (const Pool& pool : layout_->pools)
        for (const Field& field : pool.fields)
            strings_.mark({column(field) + first_slot, header(pool).end - first_slot});
    strings_.sweep();
}

void State::end_tick() {
    constexpr std::uint32_t last_epoch = 0x7fffffff;
    for (const Pool& pool : layout_->pools) {
        settle_traces(pool);
        PoolHeader& items = header(pool);
        const std::uint32_t used = items.end - first_slot;
        if (used - items.count > used / hole_share || items.epoch == last_epoch)
            close_holes(pool);
        statuses(pool)[nowhere_item] = 0;
        items.room = pool.capacity - items.count;
        items.epoch = items.epoch % last_epoch + 1;
    }
    if (strings_.is_due_for_collection())
        collect_strings();
    ++header().tick;
}

} // namespace afterglow
