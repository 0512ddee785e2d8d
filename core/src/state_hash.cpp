// Recordings store this hash, so it covers what a script can observe and not how it is laid out:
// holes, offsets and hidden cells that a game never changes all leave it alone.
#include "afterglow/core/state.hpp"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace afterglow {
namespace {

class CellHasher {
public:
    explicit CellHasher(const State& state) : state_(state) { XXH3_64bits_reset(&hasher_); }

    void add_word(std::uint32_t word) {
        buffer_[used_++] = word;
        if (used_ == buffer_.size())
            flush();
    }
    void add_long(std::uint64_t value) {
        add_word(static_cast<std::uint32_t>(value));
        add_word(static_cast<std::uint32_t>(value >> 32));
    }
    void add(std::span<const float> values) {
        constexpr std::uint32_t any_nan = 0x7fc00000;
        while (!values.empty()) {
            const std::size_t count = std::min(values.size(), buffer_.size() - used_);
            std::uint32_t strings = 0;
            for (std::size_t index = 0; index < count; ++index) {
                const float value = values[index];
                strings += in_string_range(value) ? 1 : 0;
                buffer_[used_ + index] =
                    std::isnan(value) ? any_nan : std::bit_cast<std::uint32_t>(value);
            }
            for (std::size_t index = 0; strings > 0 && index < count; ++index)
                replace_if_string(values[index], buffer_[used_ + index]);
            values = values.subspan(count);
            used_ += count;
            if (used_ == buffer_.size())
                flush();
        }
    }
    std::uint64_t finish() {
        flush();
        return XXH3_64bits_digest(&hasher_);
    }

private:
    /// A string that the run made counts by its text, since its number depends on when collections
    /// ran. A literal counts by its number, as it does in recordings of every version.
    void replace_if_string(float value, std::uint32_t& word) const {
        if (const auto entry = state_.strings().find(value)) {
            const std::uint32_t number = string_number(value);
            word = number < state_.layout().literals.size()
                       ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                       : entry->hash;
        }
    }

    void flush() {
        XXH3_64bits_update(&hasher_, buffer_.data(), used_ * sizeof(std::uint32_t));
        used_ = 0;
    }

    const State& state_;
    XXH3_state_t hasher_{};
    std::array<std::uint32_t, 1024> buffer_{};
    std::size_t used_ = 0;
};

} // namespace

std::uint64_t state_hash(const State& state) {
    const Layout& layout = state.layout();
    CellHasher hasher(state);
    std::vector<std::vector<Slot>> ranks(layout.pools.size());
    const auto add_cells = [&](std::span<const float> values,
                               std::optional<std::uint32_t> refers_to) {
        if (!refers_to)
            return hasher.add(values);
        const Pool& pool = layout.pools[*refers_to];
        if (ranks[*refers_to].empty())
            slots_without_holes(state, pool, ranks[*refers_to]);
        for (const float value : values)
            hasher.add_word(ranks[*refers_to][remembered_slot(value, state.header(pool))]);
    };

    const StateHeader& header = state.header();
    hasher.add_long(header.tick);
    hasher.add_long(header.random);
    hasher.add_long(header.scene_tick);
    hasher.add_word(header.scene);
    hasher.add_word(header.entering);
    for (const Array& array : layout.arrays) {
        const std::span<const float> values = state.values(array);
        const float initial = array.initial.empty() ? 0 : array.initial[0];
        if (array.hidden && std::ranges::all_of(values, [&](float v) { return v == initial; }))
            continue;
        add_cells(values, array.refers_to);
    }
    for (const Pool& pool : layout.pools) {
        const PoolHeader& items = state.header(pool);
        hasher.add_word(items.count);
        // The living items stand in long runs between the holes.
        std::vector<std::pair<Slot, Slot>> runs;
        for (Slot slot = first_slot; slot < items.end; ++slot) {
            const Slot begin = slot;
            while (state.alive(pool, slot))
                ++slot;
            runs.emplace_back(begin, slot);
        }
        for (const Field& field : pool.fields) {
            const auto index = static_cast<std::uint32_t>(&field - pool.fields.data());
            if (field.hidden && std::ranges::count(pool.fields, index, &Field::trace) > 0)
                continue;
            for (const auto& [begin, end] : runs)
                add_cells({state.column(field) + begin, end - begin}, field.refers_to);
        }
    }
    return hasher.finish();
}

} // namespace afterglow
