// A list of whole numbers that is filled through a pointer, and sorted in linear time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace afterglow::geometry {

/// `Key` has 32 or 64 bits. Keys of 32 bits must be below 2^31.
template <typename Key>
class KeyList {
public:
    std::size_t count = 0;

    std::span<const Key> all() const { return {keys_.data(), count}; }
    /// Where the list begins, with room for `size` keys. Those already written stay.
    Key* room_for(std::size_t size) {
        if (keys_.size() < size)
            keys_.resize(size + size / 2);
        return keys_.data();
    }

    template <typename Wanted>
    void keep_if(const Wanted& wanted) {
        Key* const keys = keys_.data();
        count = std::remove_if(keys, keys + count, std::not_fn(wanted)) - keys;
    }

    /// Leaves each key once, in order. It is quicker if told that none repeats.
    void sort(bool may_repeat);
    /// Likewise, for keys that are mostly below `low`. Those are sorted apart from the rest, since
    /// they need fewer passes. `others` is room to work in.
    void sort_split(Key low, KeyList& others, bool may_repeat);

private:
    void rank_sort();
    void radix_sort();

    std::vector<Key> keys_;
    std::vector<Key> spare_;
};

} // namespace afterglow::geometry
