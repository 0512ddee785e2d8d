// Memory that is filled anew for each frame: it never shrinks, and is never cleared.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

namespace afterglow::render {

template <typename Item>
class GrowingBuffer {
public:
    void clear() { size_ = 0; }

    /// Adds items with no values yet. Earlier pointers into the buffer no longer hold.
    Item* extend(std::size_t count) {
        if (size_ + count > capacity_) {
            capacity_ = (size_ + count) * 3 / 2;
            auto larger = std::make_unique_for_overwrite<Item[]>(capacity_);
            std::copy_n(items_.get(), size_, larger.get());
            items_ = std::move(larger);
        }
        size_ += count;
        return items_.get() + size_ - count;
    }

    std::size_t size() const { return size_; }
    Item* data() { return items_.get(); }
    const Item* data() const { return items_.get(); }
    std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(items_.get(), size_));
    }

private:
    std::unique_ptr<Item[]> items_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace afterglow::render
