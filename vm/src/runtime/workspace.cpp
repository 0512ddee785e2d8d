#include "runtime/workspace.hpp"

#include "afterglow/vm/machine.hpp"
#include "ir/function.hpp"
#include "lower/call_graph.hpp"

#include <algorithm>

namespace afterglow::vm::runtime {

Workspace::Workspace() {
    add_cells(sizeof(Exchange) / sizeof(Cell));
    for (std::int32_t lane = 0; lane < ir::lanes; ++lane)
        cells()[lane_numbers_cell + lane].integer = lane;
}

std::uint32_t Workspace::add_cells(std::uint32_t count) {
    const auto whole_vectors = [](std::uint32_t size) {
        return (size + ir::lanes - 1) / ir::lanes;
    };
    const std::uint32_t first = count < ir::lanes ? used_ : whole_vectors(used_) * ir::lanes;
    used_ = first + count;
    vectors_.resize(whole_vectors(used_));
    return first;
}

std::uint32_t Workspace::constant(std::uint32_t bits, bool wide) {
    const auto [entry, is_new] = constants_.try_emplace(std::uint64_t{wide} << 32 | bits);
    if (is_new) {
        const std::uint32_t count = wide ? ir::lanes : 1;
        entry->second = add_cells(count);
        std::fill_n(cells() + entry->second, count, Cell{bits});
    }
    return entry->second;
}

void Workspace::need_stack(std::size_t cells) {
    frame_cells_ = std::max(frame_cells_, cells);
}

Cell* Workspace::stack() {
    if (!stack_) {
        constexpr std::size_t frames = max_call_depth + lower::max_uncounted_calls + 2;
        stack_ = std::make_unique_for_overwrite<Cell[]>(frames * frame_cells_);
    }
    return stack_.get();
}

} // namespace afterglow::vm::runtime
