// A hash of how something is written, which its place, spacing and comments do not change.
#pragma once

#include "syntax/tree.hpp"

namespace afterglow::vm::syntax {

std::uint64_t combine(std::uint64_t first, std::uint64_t second);
std::uint64_t fingerprint(std::string_view name);
std::uint64_t fingerprint(const Tree& tree, const Expression& expression);
std::uint64_t fingerprint(const Tree& tree, const Statement& statement);
std::uint64_t fingerprint(const Tree& tree, const Block& block);

} // namespace afterglow::vm::syntax
