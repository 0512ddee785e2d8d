// The checks of the conformance suite. Each throws an Error at the first thing that is wrong.
#pragma once

#include "conformance/trial.hpp"

namespace afterglow::render {

// pass_checks.cpp
void check_orientation(Trial& trial);
void check_data(Trial& trial);
void check_feedback(Trial& trial);
void check_passes(Trial& trial);
void check_sampling(Trial& trial);
void check_textures(Trial& trial);
void check_depth(Trial& trial);
void check_reload(Trial& trial);

// output_checks.cpp
void check_overlay(Trial& trial);
void check_resize(Trial& trial);
void check_read_back(Trial& trial);

// game_checks.cpp
void check_bins(Trial& trial);
void check_trails(Trial& trial);
void check_derivatives(Trial& trial);

} // namespace afterglow::render
