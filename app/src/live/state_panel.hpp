// The inspector's view of variables, arrays and pools, live and editable.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow::app {

/// Returns whether the user changed a cell.
bool show_state(State& state);

} // namespace afterglow::app
