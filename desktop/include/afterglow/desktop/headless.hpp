// A run with no display, sound device, pacing or saved values.
#pragma once

#include "afterglow/desktop/run_options.hpp"

namespace afterglow::desktop {

/// Whether a headless run with these options needs a renderer.
bool draws_headless(const RunOptions& options);

/// Returns the exit status. `make_shader` is called only if the run draws, and gives an empty
/// shader after reporting why there is none.
int run_headless(const RunOptions& options, player::Statistics& statistics,
                 const std::shared_ptr<const player::Game>& game,
                 const std::function<player::ReadyShader(render::Renderer&)>& make_shader);

} // namespace afterglow::desktop
