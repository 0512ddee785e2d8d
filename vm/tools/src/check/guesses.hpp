// Guesses what was meant by a name that means nothing. Each gives a hint, or "".
#pragma once

#include "afterglow/vm/host.hpp"

namespace afterglow::vm::check {

/// From Host::hints.
std::string host_hint(const Host& host, std::string_view word);

/// For `SPACE`, `KEY_SPACE`; for `mouse`, `mouse_x`; for `frequency`, `freq`.
std::string longer_or_shorter(std::string_view name, std::span<const std::string> candidates);

} // namespace afterglow::vm::check
