// How a function or a built-in is written, for hints and for the reference page.
#pragma once

#include "check/builtins.hpp"
#include "check/resolve/resolve.hpp"

namespace afterglow::vm::check {

std::string usage(std::string_view name, const std::vector<Parameter>& parameters);
std::string usage(const Builtin& builtin);
std::string usage(const Function& function);
std::string usage(const Iterator& iterator);
/// Empty for a symbol that is neither.
std::string usage(const Resolved& script, const Symbol& symbol,
                  std::string_view between_forms = " or ");

} // namespace afterglow::vm::check
