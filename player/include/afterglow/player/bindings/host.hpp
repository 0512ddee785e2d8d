// The engine as a script sees it: one table, filled by a function for each group of bindings.
#pragma once

#include "afterglow/vm/host.hpp"

namespace afterglow::player {

/// Its functions expect a Services as their context.
const vm::Host& engine_host();

/// Where the host cell called `name` lies in every state: an index into State::cells().
std::uint32_t engine_cell(std::string_view name);

/// Adds a host cell and returns where it lies in every state, for a binding to capture.
std::uint32_t add_cell(vm::Host& host, vm::Cell cell);

void add_input_bindings(vm::Host& host);
void add_picture_bindings(vm::Host& host);
void add_sound_bindings(vm::Host& host);
void add_collision_bindings(vm::Host& host);
void add_world_bindings(vm::Host& host);
void add_hints(vm::Host& host);

} // namespace afterglow::player
