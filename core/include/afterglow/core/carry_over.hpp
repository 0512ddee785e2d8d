// The reload rule: state carries over by name into the layout of an edited script.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow {

/// A state with `layout` that goes on from `old`. A new name or field has its declared value, as
/// does one whose initializer was edited. Of a resized array or pool, what still fits is kept. If
/// the current scene is gone, the next tick enters the first.
State carry_over(const State& old, std::shared_ptr<const Layout> layout);

/// Whether `after` lacks a variable, array, pool or scene of those that the script of `before`
/// names.
bool drops_names(const Layout& before, const Layout& after);

/// Copies the cells that two grids, given row by row, have in common. `from` may end early.
void copy_overlap(std::span<const float> from, std::uint32_t from_width, std::span<float> to,
                  std::uint32_t to_width);

} // namespace afterglow
