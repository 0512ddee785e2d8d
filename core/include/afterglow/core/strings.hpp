// The strings of a running game. A string is a value that fits a cell: the floats from 1.01e38 to
// 1.99e38 are set aside, and each stands for one text. No text is held twice, so two strings are
// equal exactly if their floats are. The empty string is 0.
//
// The script's literals come first and stay. Strings that a run makes take the lowest free number,
// and are freed by a mark-and-sweep collection at the end of a tick. When that happens follows from
// what `made()` gives, so it is the same in every run and after a rewind.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow {

/// These limits count the strings that a run holds, and those dropped since the last collection.
inline constexpr std::uint32_t max_strings = 8'000'000;
inline constexpr std::size_t max_string_memory = std::size_t{256} << 20;

/// The bits of the float before the first string.
inline constexpr std::uint32_t string_origin = 0x7e980000;

/// The value of the string with this number. Number 0 is the empty string.
constexpr float string_value(std::uint32_t number) {
    return std::bit_cast<float>(number == 0 ? 0 : string_origin + number);
}

/// Whether `value` is among the floats that are set aside.
constexpr bool in_string_range(float value) {
    return std::bit_cast<std::uint32_t>(value) - (string_origin + 1) < max_strings;
}

/// The number of a value that is in that range.
constexpr std::uint32_t string_number(float value) {
    return std::bit_cast<std::uint32_t>(value) - string_origin;
}

class Strings {
public:
    struct Entry {
        std::string_view text; ///< Valid until a string is added or freed.
        std::uint32_t characters = 0;
        std::uint32_t hash = 0;
    };

    /// `literals` are by number, and an empty one leaves its number unused. A collection must look
    /// through `state_cells` cells, so a larger state collects less often.
    Strings(std::span<const std::string> literals, std::size_t state_cells);

    /// The string that `value` is. Nothing for a number, and so nothing for 0 either.
    std::optional<Entry> find(float value) const;
    /// The value of `text`, which is UTF-8 and is no view of an Entry. Throws an Error if it is new
    /// and there is no room for it.
    float intern(std::string_view text);

    bool is_due_for_collection() const { return cells_.size() >= header(literal_cells_); }
    /// Keeps the strings among `values` through the next `sweep`.
    void mark(std::span<const float> values);
    /// Frees each made string that has not been marked since the last sweep.
    void sweep();

    /// All that the run has added, as cells for a snapshot.
    std::span<const float> made() const { return std::span(cells_).subspan(literal_cells_); }
    void restore(std::span<const float> made);

private:
    std::uint32_t header(std::size_t cell) const {
        return std::bit_cast<std::uint32_t>(cells_[cell]);
    }
    Entry entry_at(std::size_t record) const;
    std::size_t record_after(std::size_t record) const;
    void append(std::uint32_t number, std::string_view text, std::uint32_t hash);
    void plan_collection();
    void enter(std::size_t record);
    /// Works out all that follows from `cells_`, with room in the hash table for `count` strings.
    void reindex(std::size_t count);

    /// A record for each literal, then the size at which the next collection is due, then a record
    /// for each made string. A record is four whole numbers and the text, padded to whole cells.
    std::vector<float> cells_;
    std::size_t literal_cells_ = 0;
    std::uint32_t literal_count_;
    std::size_t least_growth_; ///< Cells, from one collection to the next.

    std::vector<std::uint32_t> records_; ///< For each number, 1 + the cell of its record, or 0.
    std::vector<std::uint32_t> table_;   ///< The same by hash, with linear probing.
    std::vector<bool> marked_;
    std::size_t count_ = 0;
    std::uint32_t first_free_ = 0; ///< No lower number is free.
};

} // namespace afterglow
