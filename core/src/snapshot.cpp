#include "afterglow/core/snapshot.hpp"

#include "afterglow/core/carry_over.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace afterglow {
namespace {

bool same_cells(std::span<const float> a, std::span<const float> b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

} // namespace

std::span<const float> Snapshot::cells_of(const Page& page, std::size_t count) {
    static constexpr std::array<float, page_cells> zeros{};
    return page ? std::span<const float>(*page) : std::span<const float>(zeros).first(count);
}

template <typename Visit>
void Snapshot::match_pages(const State& state, const Snapshot* similar, Visit visit) {
    const Page blank;
    std::span<const float> rest = state.snapshot();
    for (std::size_t index = 0; !rest.empty(); ++index) {
        const std::span<const float> cells = rest.first(std::min(page_cells, rest.size()));
        const bool shared = similar != nullptr && index < similar->pages_.size();
        const Page& candidate = shared ? similar->pages_[index] : blank;
        visit(cells, same_cells(cells, cells_of(candidate, cells.size())) ? &candidate : nullptr);
        rest = rest.subspan(cells.size());
    }
}

Snapshot::Snapshot(const State& state, const Snapshot* similar)
    : layout_(state.shared_layout()), tick_(state.header().tick) {
    pages_.reserve(state.snapshot().size() / page_cells + 1);
    match_pages(state, similar, [&](std::span<const float> cells, const Page* equal) {
        pages_.push_back(equal != nullptr ? *equal
                                          : std::make_shared<const std::vector<float>>(
                                                cells.begin(), cells.end()));
    });
}

std::size_t Snapshot::cost(const State& state, const Snapshot* similar) {
    std::size_t bytes = 0;
    match_pages(state, similar, [&](std::span<const float> cells, const Page* equal) {
        bytes += sizeof(Page) + (equal != nullptr ? 0 : cells.size_bytes());
    });
    return bytes;
}

std::size_t Snapshot::own_bytes() const {
    std::size_t bytes = 0;
    for (const Page& page : pages_)
        bytes += sizeof(Page) + (page.use_count() == 1 ? page->size() * sizeof(float) : 0);
    return bytes;
}

void Snapshot::restore(State& state) const {
    bool changed = state.shared_layout() != layout_;
    if (changed) {
        State then(layout_, 0);
        restore(then);
        const State carried = carry_over(then, state.shared_layout());
        std::ranges::copy(carried.snapshot(), state.cells());
    } else {
        std::span<float> rest(state.cells(), layout_->cell_count);
        for (const Page& page : pages_) {
            const std::span<const float> cells = cells_of(page, std::min(page_cells, rest.size()));
            // Comparing first leaves alone the memory that a roomy pool has never used.
            if (!same_cells(cells, rest.first(cells.size()))) {
                std::ranges::copy(cells, rest.begin());
                changed = true;
            }
            rest = rest.subspan(cells.size());
        }
    }
    if (changed)
        state.rewritten();
}

} // namespace afterglow
