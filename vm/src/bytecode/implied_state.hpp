// The parts of a layout that follow from the host's table and from the code. They are not stored,
// so a stored program goes on working when the host's table grows.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::bytecode {

/// The first of Layout::arrays: one for each of Host::cells.
std::vector<Array> host_arrays(const Host& host);

/// Appends Code::string_values as the last array, sets Field::watched and appends the traces, and
/// places the layout. `code` must have been verified.
void complete_layout(Layout& layout, Code& code, const Host& host);

/// The fields before the first trace.
std::size_t stored_field_count(const Pool& pool);

} // namespace afterglow::vm::bytecode
