// A copy of a state. Snapshots share the pages that did not change, so that many of them cost
// little more than one when a large world mostly stands still.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow {

class Snapshot {
public:
    /// Shares what it can with `similar`, which may be null.
    Snapshot(const State& state, const Snapshot* similar);

    /// The memory that such a snapshot would add.
    static std::size_t cost(const State& state, const Snapshot* similar);
    /// The memory that dropping this one would free.
    std::size_t own_bytes() const;

    std::uint64_t tick() const { return tick_; }
    /// Makes `state` what was copied; if its layout has changed since, by the reload rule.
    void restore(State& state) const;

private:
    static constexpr std::size_t page_cells = 4096;
    using Page = std::shared_ptr<const std::vector<float>>; ///< Null is all zeros.

    /// One run of cells: the state's block, or its strings.
    struct Part {
        std::vector<Page> pages;
        std::size_t cells = 0;

        Part(std::span<const float> source, const Part* similar);
        static std::size_t cost(std::span<const float> source, const Part* similar);
        std::size_t own_bytes() const;
        /// Returns whether that changed `target`.
        bool copy_to(std::span<float> target) const;
    };

    static std::span<const float> cells_of(const Page& page, std::size_t count);
    /// Calls `visit(cells, page)` for each page of `source`; `page` points to an equal one, if any.
    template <typename Visit>
    static void match_pages(std::span<const float> source, const Part* similar, Visit visit);

    std::shared_ptr<const Layout> layout_;
    std::uint64_t tick_;
    Part block_;
    Part strings_;
};

} // namespace afterglow
