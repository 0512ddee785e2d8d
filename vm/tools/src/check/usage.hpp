// How a built-in is written, for hints and for the reference page.
#pragma once

#include "afterglow/vm/host.hpp"
#include "check/builtins.hpp"

namespace afterglow::vm::check {

std::string usage(std::string_view name, const std::vector<Parameter>& parameters);
std::string usage(const Builtin& builtin);
std::string usage(const Function& function);
std::string usage(const Iterator& iterator);

} // namespace afterglow::vm::check
