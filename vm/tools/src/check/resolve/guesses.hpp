// Guesses what was meant by a name that means nothing. Each guess is a hint, or "".
#pragma once

#include "check/resolve/resolve.hpp"

namespace afterglow::vm::check {

/// From Host::hints.
std::string host_hint(const Host& host, std::string_view word);

/// For `SPACE`, `KEY_SPACE`; for `mouse`, `mouse_x`; for `frequency`, `freq`.
std::string longer_or_shorter(std::string_view name, std::span<const std::string> candidates);

/// The best of all guesses. `candidates` are the names in sight, the nearest first.
std::string unknown_name_hint(const Resolved& script, const syntax::Reporter& reporter,
                              std::string_view name, std::span<const std::string> candidates);

/// Reports that a `: mark` names no pool.
void refuse_mark(const syntax::Tree& tree, const syntax::Name& mark, syntax::Reporter& reporter);

template <typename Declaration>
std::vector<std::string> names_of(const std::vector<Declaration>& declarations) {
    std::vector<std::string> names;
    names.reserve(declarations.size());
    for (const Declaration& declaration : declarations)
        names.emplace_back(declaration.name.text);
    return names;
}

} // namespace afterglow::vm::check
