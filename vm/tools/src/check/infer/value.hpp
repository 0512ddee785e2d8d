// What can be known of a value before the game runs.
#pragma once

#include "bytecode/code.hpp"

namespace afterglow::vm::check {

enum class Sort : std::uint8_t {
    unknown, ///< After an error. It fits anywhere, so that one mistake gives one message.
    number,
    string, ///< Certainly one. What is taken for a number may yet be a string when the code runs.
    item,
    array,
    pool,
    details, ///< The last variable of a loop over a host's iterator.
};

/// A type, as the checker sees it.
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
/// Unknown so far, as `best.x` is while nothing has shown that `best` holds items.
inline constexpr Kind pending_kind{Sort::unknown, 1};

/// The set of things that a number or a string may be. A running script needs it for two reasons.
/// 0 is also "", and shows as nothing where only strings are kept. And a scene or an asset is a
/// small number, which a save or a reload can carry over by name only if it knows the cell for one
/// that holds such names.
using Holds = std::uint32_t;

namespace holds {
inline constexpr Holds zero = 1;     ///< A 0, which may be meant as any kind.
inline constexpr Holds string = 2;   ///< Also "".
inline constexpr Holds negative = 4; ///< A negative constant, which no name can be taken for.
inline constexpr Holds number = 8;   ///< Any other.
inline constexpr Holds stepped = 16; ///< What `+=` and its kin make of what was there.
inline constexpr int first_name_bit = 5;
inline constexpr Holds any_name = ~Holds{0} << first_name_bit;

/// The names of Layout::name_lists[list]. Nothing if there are more such lists than bits.
constexpr Holds names(std::size_t list) {
    return list < 32 - first_name_bit ? Holds{1} << (first_name_bit + list) : 0;
}

/// Layout::name_lists begins with the scenes. A list for each of Host::asset_kinds follows.
inline constexpr Holds scenes = names(0);
} // namespace holds

/// One of Holders. 0 is none.
using HolderId = std::uint32_t;

/// What an assignment to an expression would write.
enum class Target : std::uint8_t { nothing, state, local, loop_variable };

struct Value {
    Kind kind = unknown_kind;
    std::optional<float> constant; ///< For an array or a pool, its index.
    Holds holds = 0;
    /// As `holds`, but a cell that is given nothing is taken to be like the rest of its array:
    /// after
    /// `names[0] = "Ada"`, `names[1]` shows as nothing and not as 0.
    Holds likely = holds;
    HolderId holder = 0;
    Target target = Target::nothing;
    bool is_timed = false; ///< See bytecode::Expression::is_timed.

    bool is(Sort sort) const { return kind.is(sort); }
    /// The constant 0, which is also "no item" of every pool.
    bool is_zero() const { return is(Sort::number) && constant == 0.0F; }
    bool may_be_string() const {
        return is(Sort::string) || (is(Sort::number) && (likely & holds::string) != 0);
    }
};

inline Value number_value(std::optional<float> constant = {}) {
    return {{Sort::number},
            constant,
            !constant || *constant > 0 ? holds::number
            : *constant == 0           ? holds::zero
                                       : holds::negative};
}

inline Value text_value(std::optional<float> constant = {}) {
    return {{Sort::string}, constant, holds::string};
}

/// Any value of a kind.
inline Value value_of(Kind kind) {
    return {kind, kind.is_static() ? std::optional<float>(kind.index) : std::nullopt};
}

} // namespace afterglow::vm::check
