// Saved values as text:
//
//     afterglow save 2
//     saved best 1 1 4200                     a name, a width and a height, then the cells
//     saved slot 3 1 "Long%20sword" scene:cave
//     checksum 0123456789abcdef               XXH3 of the lines above
//
// Zeros at the end of a line are left out. In a string, `%` and two hex digits stand for a byte.
// Version 1 had only numbers. Until a game that has such a name reads it, it stays in a later file
// as a line that begins `numbered`: see SavedArray::numbers_strings.
#pragma once

#include "afterglow/core/saved_values.hpp"
#include "afterglow/core/word_reader.hpp"

namespace afterglow {

inline constexpr std::uint32_t save_version = 2;
inline constexpr std::size_t max_save_bytes = std::size_t{1} << 30;

/// A line for each name, after `prefix`.
std::string write_saved_lines(const SavedValues& saved, std::string_view prefix = {});
/// Reads the rest of a line that began with `word` in a file of that version. Returns false, and
/// reads nothing, if that word begins no saved value.
bool read_saved_line(std::string_view word, std::uint32_t version, WordReader& reader,
                     SavedValues& saved);

/// What reading a save or a recording from a later release throws.
class NewerFormat : public Error {
public:
    using Error::Error;
};

/// Reads the rest of a line `afterglow KIND VERSION`, and gives the version.
std::uint32_t read_format_line(WordReader& reader, std::string_view kind,
                               std::uint32_t newest_version);

std::string write_save(const SavedValues& saved);
/// Throws an Error if the file is damaged.
SavedValues read_save(std::string bytes, std::string_view file);

} // namespace afterglow
