// The parts of a layout that follow from the host's table and from the code. They are not stored,
// so a stored program goes on working when the host's table grows.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::bytecode {

/// The first of Layout::arrays: one for each of Host::cells.
std::vector<Array> host_arrays(const Host& host);

/// For each field of each pool, whether it gets a trace. `code` must have been verified.
std::vector<std::vector<bool>> find_traced_fields(const Layout& layout, const Code& code,
                                                  const Host& host);

/// Lists the literals, sets Field::watched and appends the traces, and places the layout.
void complete_layout(Layout& layout, const Code& code, const Host& host);

/// The fields before the first trace.
std::size_t stored_field_count(const Pool& pool);

} // namespace afterglow::vm::bytecode
