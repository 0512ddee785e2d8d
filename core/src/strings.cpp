#include "afterglow/core/strings.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace afterglow {
namespace {

enum RecordCell : std::uint8_t { number_cell, bytes_cell, characters_cell, hash_cell, text_cell };

constexpr std::size_t max_string_cells = max_string_memory / sizeof(float);
/// With this much between collections, a line of text in each tick asks for one every ten seconds.
constexpr std::size_t least_cells_between_collections = 4096;
/// A collection may look through this many cells of the state for each cell of strings made.
constexpr std::size_t scanned_for_each_made = 16;

std::size_t record_cells(std::size_t bytes) {
    return text_cell + (bytes + sizeof(float) - 1) / sizeof(float);
}

std::uint32_t hash_of_text(std::string_view text) {
    return static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
}

} // namespace

Strings::Strings(std::span<const std::string> literals, std::size_t state_cells)
    : literal_count_(static_cast<std::uint32_t>(std::max<std::size_t>(literals.size(), 1))),
      least_growth_(
          std::max(least_cells_between_collections, state_cells / scanned_for_each_made)) {
    for (std::uint32_t number = 1; number < literals.size(); ++number)
        if (!literals[number].empty())
            append(number, literals[number], hash_of_text(literals[number]));
    literal_cells_ = cells_.size();
    // So that an ordinary game allocates nothing more.
    cells_.reserve(2 * (literal_cells_ + least_cells_between_collections));
    cells_.emplace_back();
    plan_collection();
    reindex(literal_count_);
}

Strings::Entry Strings::entry_at(std::size_t record) const {
    return {
        {reinterpret_cast<const char*>(&cells_[record + text_cell]), header(record + bytes_cell)},
        header(record + characters_cell),
        header(record + hash_cell)};
}

std::size_t Strings::record_after(std::size_t record) const {
    return record + record_cells(header(record + bytes_cell));
}

std::optional<Strings::Entry> Strings::find(float value) const {
    const std::uint32_t number = string_number(value);
    if (number >= records_.size() || records_[number] == 0)
        return std::nullopt;
    return entry_at(records_[number] - 1);
}

void Strings::append(std::uint32_t number, std::string_view text, std::uint32_t hash) {
    const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
    const auto bytes = static_cast<std::uint32_t>(text.size());
    const std::uint32_t head[text_cell] = {
        number, bytes,
        bytes - static_cast<std::uint32_t>(std::ranges::count_if(text, continues_character)), hash};
    const std::size_t record = cells_.size();
    cells_.resize(record + record_cells(bytes));
    std::memcpy(&cells_[record], head, sizeof(head));
    std::memcpy(&cells_[record + text_cell], text.data(), bytes);
}

float Strings::intern(std::string_view text) {
    if (text.empty())
        return 0;
    const std::uint32_t hash = hash_of_text(text);
    const std::size_t mask = table_.size() - 1;
    for (std::size_t slot = hash & mask; table_[slot] != 0; slot = (slot + 1) & mask) {
        const std::size_t record = table_[slot] - 1;
        if (header(record + hash_cell) == hash && entry_at(record).text == text)
            return string_value(header(record + number_cell));
    }

    while (first_free_ < records_.size() && records_[first_free_] != 0)
        ++first_free_;
    const std::uint32_t number = first_free_;
    const std::size_t record = cells_.size();
    if (number > max_strings || record + record_cells(text.size()) > max_string_cells) {
        throw Error(fmt::format("the game's strings are over the limit of {}, or of {} MB in all",
                                max_strings, max_string_memory >> 20),
                    "those that no cell holds are freed only between ticks");
    }
    append(number, text, hash);
    if (2 * count_ >= table_.size())
        reindex(count_ + 1);
    else
        enter(record);
    return string_value(number);
}

void Strings::enter(std::size_t record) {
    const std::uint32_t number = header(record + number_cell);
    if (number >= records_.size())
        records_.resize(2 * std::size_t{number});
    const std::size_t mask = table_.size() - 1;
    std::size_t slot = header(record + hash_cell) & mask;
    while (table_[slot] != 0)
        slot = (slot + 1) & mask;
    table_[slot] = records_[number] = static_cast<std::uint32_t>(record + 1);
    ++count_;
}

void Strings::reindex(std::size_t count) {
    count = std::max(count, literal_count_ + least_cells_between_collections / text_cell);
    table_.assign(std::bit_ceil(2 * count + 1), 0);
    records_.assign(literal_count_ + count, 0);
    marked_.assign(records_.size(), false);
    count_ = 0;
    first_free_ = literal_count_;
    for (std::size_t record = 0; record < literal_cells_; record = record_after(record))
        enter(record);
    for (std::size_t record = literal_cells_ + 1; record < cells_.size();
         record = record_after(record))
        enter(record);
}

void Strings::mark(std::span<const float> values) {
    marked_.resize(records_.size());
    // Most cells hold numbers, and a block of those is passed over in a few vector instructions.
    constexpr std::size_t block = 64;
    for (std::size_t first = 0; first < values.size(); first += block) {
        const auto part = values.subspan(first, std::min(block, values.size() - first));
        std::uint32_t found = 0;
        for (const float value : part)
            found += in_string_range(value) ? 1 : 0;
        for (std::size_t index = 0; found > 0 && index < part.size(); ++index)
            if (string_number(part[index]) < marked_.size())
                marked_[string_number(part[index])] = true;
    }
}

void Strings::sweep() {
    marked_.resize(records_.size());
    std::size_t kept = literal_cells_ + 1;
    for (std::size_t record = kept; record < cells_.size();) {
        const std::size_t next = record_after(record);
        if (marked_[header(record + number_cell)]) {
            std::memmove(&cells_[kept], &cells_[record], (next - record) * sizeof(float));
            kept += next - record;
        }
        record = next;
    }
    cells_.resize(kept);
    plan_collection();
    reindex(count_);
}

void Strings::plan_collection() {
    // Growing in proportion keeps the cost of collections constant for each string made. Near the
    // limit they come sooner, so that garbage does not fill the room that is left.
    const std::size_t size = cells_.size();
    const std::size_t room = max_string_cells - std::min(size, max_string_cells);
    const std::size_t due = size + std::min(std::max(size, least_growth_), room / 4);
    cells_[literal_cells_] = std::bit_cast<float>(static_cast<std::uint32_t>(due));
}

void Strings::restore(std::span<const float> made) {
    cells_.resize(literal_cells_);
    cells_.insert(cells_.end(), made.begin(), made.end());
    reindex(literal_count_ + made.size() / (text_cell + 1));
}

} // namespace afterglow
