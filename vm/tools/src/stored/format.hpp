// The stored form of a program. What a version once meant it always means: a change takes a free
// code or flag, or else a new version with the old reader kept.
//
// A count or an index is a varint: seven bits a byte, low bits first. A text is a count and UTF-8.
// A number is one of the constant codes below. In order, there are:
//
//   version, flags     then the title, the id, the rate and the aspect, if flagged
//   name lists         if flagged: those that saved arrays use, each a kind and its names
//   arrays             cell flags, name?, pool?, width?, height?, initial values?, meanings?
//   pools              cell flags, name?, capacity, and fields: cell flags, name?, pool?, number?
//   scenes             a name, perhaps empty
//   constants          name, number
//   assets             kind's id, form and whether named, name?, number?, file?, properties
//   strings, messages  but for the first of each: text and format for each value, then a last text
//   signatures         for each function, its parameters' types and its result's
//   entries            start and tick for the top level and each scene: 1 + a function, or 0
//   bodies             for each function, statements and `end`
//
// Left out is all that follows from the host's table (see implied_state.hpp), so arrays count from
// the first that is not the host's. The host's functions, iterators and assets go by their ids.
//
// An expression is a prefix tree. A statement is a code from `end` to `leave_with`, or else an
// expression: a cell, and then the value to store in it; or a call. A local goes by its position on
// a stack: `let` and the loops push locals, and the end of their block pops them.
#pragma once

#include "bytecode/operations.hpp"

#include <cstddef>
#include <cstdint>

namespace afterglow::vm::stored {

inline constexpr std::uint8_t version = 2; ///< For the one before, see version_1.hpp.
inline constexpr std::size_t max_bytes = 64 << 20;
inline constexpr std::size_t max_entries = 1'000'000; ///< In all the tables together.

namespace program_flag {
inline constexpr std::uint32_t classic = 1;
inline constexpr std::uint32_t title = 2;
inline constexpr std::uint32_t rate = 4;
inline constexpr std::uint32_t aspect = 8;
inline constexpr std::uint32_t asset_numbers = 16; ///< They are not simply 1, 2, 3 in each kind.
inline constexpr std::uint32_t id = 32;
inline constexpr std::uint32_t name_lists = 64;
inline constexpr std::uint32_t from_version_1 = 128; ///< See Layout::numbers_strings.
inline constexpr std::uint32_t all = 255;
} // namespace program_flag

namespace cell_flag {
inline constexpr std::uint32_t named = 1;
inline constexpr std::uint32_t initial = 2;
inline constexpr std::uint32_t rank_shift = 2;     ///< Two bits.
inline constexpr std::uint32_t lifetime_shift = 4; ///< Two bits.
inline constexpr std::uint32_t hidden = 64;
inline constexpr std::uint32_t refers = 128;
inline constexpr std::uint32_t bytes = 256; ///< The initial values are one byte each.
/// Of a saved array: its own meaning, then a table of columns and theirs. A meaning is 0, 1 for
/// only strings, or 2 plus a name list.
inline constexpr std::uint32_t meanings = 512;
inline constexpr std::uint32_t all = 1023;
} // namespace cell_flag

/// A value's format is an Insertion, these, and its width.
namespace format_flag {
inline constexpr std::uint32_t zeros = 4;
inline constexpr std::uint32_t decimals = 8; ///< Their number follows.
inline constexpr std::uint32_t width_shift = 4;
} // namespace format_flag

/// A range of one-byte codes, each short for an operation and a small index: `locals.first + 3` is
/// Op::local with index 3. A larger index is written in full.
struct Run {
    std::uint8_t first;
    std::uint8_t count;

    constexpr bool holds(std::uint8_t code) const { return code >= first && code - first < count; }
};

namespace code {

// Below these, a code is an Op. An index follows if it has one, then its operands. After
// Op::constant come four bytes, and after Op::host_call the number of arguments and an id.
enum : std::uint8_t {
    end = 84,
    otherwise,           ///< Ends a block, and begins that of `else` or a loop's step.
    otherwise_if,        ///< Ends a block. A test and another block follow.
    let,                 ///< A value, for a new local of its type.
    add_to,              ///< Five codes, for `+=` to `%=`: a cell and a value.
    travel = add_to + 5, ///< A plain store that travels.
    discard,             ///< A cell, which is only read.
    when,                ///< A test and one statement.
    branch,              ///< A test and a block.
    block,
    loop,      ///< A test and a block.
    count,     ///< A limit and a block: a range from 0, in steps of 1.
    range,     ///< The comparison, the start, the limit, the step and a block.
    pool_loop, ///< A pool and a block.
    host_loop, ///< An id, the number of details and of arguments, the arguments and a block.
    jump_out,
    jump_next,
    leave,
    leave_with,

    whole = 108, ///< One byte: 0 to 255.
    tenths,      ///< One byte, signed.
    hundredths,  ///< Likewise.
    decimal,     ///< Two bytes: 12 bits of digits, 3 that count places after the point, a sign.
    dt,
    item,         ///< 2 * its pool, plus 1 if it is stale and not none.
    above_half,   ///< The classic dialect's test of one operand,
    nearly_equal, ///< and its comparison of two.
    define,       ///< An expression follows, whose bytes become the next of `recalls`.
    define_far,   ///< Likewise, but for `recall_far`.
    recall_far,   ///< An index.
    literal,      ///< The number of a string.
};

inline constexpr Run host_calls{120, 8}; ///< By the number of arguments. An id follows.
inline constexpr Run wholes{128, 12};
inline constexpr Run locals{140, 12};
inline constexpr Run fields{152, 12};
inline constexpr Run arrays{164, 32}; ///< With as many operands as the array has dimensions.
inline constexpr Run recalls{196, 60};

static_assert(bytecode::operations.size() <= end && leave_with < whole &&
              literal < host_calls.first);

} // namespace code

/// Whether Expression::index is stored.
constexpr bool has_index(bytecode::Op op) {
    using bytecode::Op;
    return (op >= Op::local && op <= Op::string) || op == Op::spawn || op == Op::count ||
           op == Op::room || op == Op::trace || (op >= Op::clear && op <= Op::enter);
}

} // namespace afterglow::vm::stored
