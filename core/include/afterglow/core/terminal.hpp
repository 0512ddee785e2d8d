// The two streams of the terminal: a script's output on one, and all else on the other.
#pragma once

#include "afterglow/core/diagnostics.hpp"

namespace afterglow {

/// Writes a line of the script's to standard output, which is flushed before any report.
void print_line(std::string_view line);

void report(const Diagnostic& diagnostic);
void report(const Diagnostics& diagnostics);
/// Reports a problem that the run goes on without.
void report_as_warning(const Error& error);
/// `afterglow: line`, on standard error.
void notify(std::string_view line);

} // namespace afterglow
