// The reload rule: state carries over by name into the layout of an edited script.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow {

/// A state with `layout` that goes on from `old`. A new name or field has its declared value, as
/// does one whose initializer was edited, unless it is saved. Of a resized array or pool, what
/// still fits is kept. A cell names the string, scene, asset or wait that it named before. If the
/// current scene is gone, the next tick enters the first.
State carry_over(const State& old, std::shared_ptr<const Layout> layout);

/// Whether `after` lacks a variable, array, pool or scene of those that the script of `before`
/// names.
bool drops_names(const Layout& before, const Layout& after);

} // namespace afterglow
