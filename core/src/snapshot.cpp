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
void Snapshot::match_pages(std::span<const float> source, const Part* similar, Visit visit) {
    const Page blank;
    for (std::size_t index = 0; !source.empty(); ++index) {
        const std::span<const float> cells = source.first(std::min(page_cells, source.size()));
        const bool shared = similar != nullptr && index < similar->pages.size();
        const Page& candidate = shared ? similar->pages[index] : blank;
        visit(cells, same_cells(cells, cells_of(candidate, cells.size())) ? &candidate : nullptr);
        source = source.subspan(cells.size());
    }
}

Snapshot::Part::Part(std::span<const float> source, const Part* similar) : cells(source.size()) {
    pages.reserve(source.size() / page_cells + 1);
    match_pages(source, similar, [&](std::span<const float> page, const Page* equal) {
        pages.push_back(equal != nullptr
                            ? *equal
                            : std::make_shared<const std::vector<float>>(page.begin(), page.end()));
    });
}

std::size_t Snapshot::Part::cost(std::span<const float> source, const Part* similar) {
    std::size_t bytes = 0;
    match_pages(source, similar, [&](std::span<const float> page, const Page* equal) {
        bytes += sizeof(Page) + (equal != nullptr ? 0 : page.size_bytes());
    });
    return bytes;
}

std::size_t Snapshot::Part::own_bytes() const {
    std::size_t bytes = 0;
    for (const Page& page : pages)
        bytes += sizeof(Page) + (page.use_count() == 1 ? page->size() * sizeof(float) : 0);
    return bytes;
}

bool Snapshot::Part::copy_to(std::span<float> target) const {
    bool changed = false;
    for (const Page& page : pages) {
        const std::span<const float> held = cells_of(page, std::min(page_cells, target.size()));
        // Comparing first leaves alone the memory that a roomy pool has never used.
        if (!same_cells(held, target.first(held.size()))) {
            std::ranges::copy(held, target.begin());
            changed = true;
        }
        target = target.subspan(held.size());
    }
    return changed;
}

Snapshot::Snapshot(const State& state, const Snapshot* similar)
    : layout_(state.shared_layout()), tick_(state.header().tick),
      block_(state.snapshot(), similar != nullptr ? &similar->block_ : nullptr),
      strings_(state.strings().made(), similar != nullptr ? &similar->strings_ : nullptr) {}

std::size_t Snapshot::cost(const State& state, const Snapshot* similar) {
    return Part::cost(state.snapshot(), similar != nullptr ? &similar->block_ : nullptr) +
           Part::cost(state.strings().made(), similar != nullptr ? &similar->strings_ : nullptr);
}

std::size_t Snapshot::own_bytes() const {
    return block_.own_bytes() + strings_.own_bytes();
}

void Snapshot::restore(State& state) const {
    if (state.shared_layout() != layout_) {
        State then(layout_, 0);
        restore(then);
        const State carried = carry_over(then, state.shared_layout());
        std::ranges::copy(carried.snapshot(), state.cells());
        state.strings().restore(carried.strings().made());
        state.rewritten();
        return;
    }
    std::vector<float> strings(strings_.cells);
    strings_.copy_to(strings);
    state.strings().restore(strings);
    if (block_.copy_to({state.cells(), block_.cells}))
        state.rewritten();
}

} // namespace afterglow
