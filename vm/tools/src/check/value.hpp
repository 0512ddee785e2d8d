// What the checker knows of an expression: its kind, and the code that computes it.
#pragma once

#include "bytecode/code.hpp"
#include "check/contents.hpp"

namespace afterglow::vm::check {

enum class Sort : std::uint8_t {
    unknown, ///< After an error. It fits anywhere, so that one mistake gives one message.
    number,
    string, ///< Evidently one. What is taken for a number may yet be a string when the code runs.
    item,
    array,
    pool,
    details, ///< The last variable of a loop over a host's iterator.
};

struct Kind {
    Sort sort = Sort::number;
    std::uint32_t index = 0; ///< Of the item's pool, the array, the pool or the iterator.

    bool is(Sort wanted) const { return sort == wanted; }
    bool is_plain() const { return is(Sort::number) || is(Sort::string); }
    /// Arrays and pools are known when compiling, and take no room when running.
    bool is_static() const { return is(Sort::array) || is(Sort::pool); }
    bytecode::Type type() const {
        return is(Sort::item) ? bytecode::Type::item_of(index) : bytecode::Type{};
    }
    auto operator<=>(const Kind&) const = default; // NOLINT(modernize-use-nullptr)
};

inline constexpr Kind unknown_kind{Sort::unknown};

struct Value {
    Kind kind = unknown_kind;
    /// For an array or a pool, its index as a constant. For details, their first local.
    bytecode::Expression code{.op = bytecode::Op::tick};
    Holder holder;                        ///< Where it is read from.
    std::optional<std::uint32_t> binding; ///< For a local: its place in the Scope.
    Holds known = 0; ///< What it is, where its kind does not tell: a scene, say.

    /// The constant 0, which is also "no item" of every pool.
    bool is_zero() const { return kind.is(Sort::number) && code.is_constant(0); }
    /// What it evidently is, if it has no holder.
    Holds evident() const {
        if (known != 0 || !kind.is(Sort::number))
            return kind.is(Sort::string) ? holds::string : known;
        return !code.is_constant() || code.value > 0 ? holds::number
               : code.value == 0                     ? holds::zero
                                                     : holds::negative;
    }
};

} // namespace afterglow::vm::check
