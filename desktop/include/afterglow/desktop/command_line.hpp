// What the command lines of `afterglow run` and of a shipped game share.
#pragma once

#include "afterglow/desktop/run_options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace afterglow::desktop {

/// An option whose value `take` stores, or refuses by returning false.
void add_value(CLI::App& command, const std::string& name, const std::string& kind,
               const std::string& help, const std::string& expected,
               const std::function<bool(const std::string&)>& take);

void add_run_flags(CLI::App& run, RunOptions& options);

/// Parses the arguments, which runs the command's callback, and reports what either throws. Returns
/// 2 for bad usage, 1 if the callback threw, and otherwise 0.
int parse_and_run(CLI::App& program, int argument_count, const char* const* arguments);

} // namespace afterglow::desktop
