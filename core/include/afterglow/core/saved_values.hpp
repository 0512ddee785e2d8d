// The values of a game's `save` names, apart from any layout, and their text in a save file:
//
//     afterglow save 1
//     saved best 1 1 4200          the name, width and height, then the cells but trailing zeros
//     checksum 0123456789abcdef    XXH3 of the lines above
#pragma once

#include "afterglow/core/state.hpp"
#include "afterglow/core/word_reader.hpp"

#include <map>
#include <string>

namespace afterglow {

inline constexpr std::uint32_t save_version = 1;
inline constexpr std::size_t max_save_bytes = std::size_t{1} << 30;

struct SavedArray {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::vector<float> cells; ///< Row by row. Those that it lacks are 0.
};

using SavedValues = std::map<std::string, SavedArray, std::less<>>;

/// Sets the state's `save` names. Of one that was resized, the cells that both sizes have.
void apply_saved(const SavedValues& saved, State& state);
/// Takes the state's `save` names into `saved`, where other names stay. Returns whether any
/// changed.
bool update_saved(SavedValues& saved, const State& state);

/// A `saved` line for each name.
std::string write_saved_lines(const SavedValues& saved);
/// Reads one, from after the word `saved`.
void read_saved_line(WordReader& reader, SavedValues& saved);

/// What reading a save or a recording from a later release throws.
class NewerFormat : public Error {
public:
    using Error::Error;
};

/// Reads the rest of a line `afterglow KIND VERSION`.
void read_format_line(WordReader& reader, std::string_view kind, std::uint32_t newest_version);

std::string write_save(const SavedValues& saved);
/// Throws an Error if the file is damaged.
SavedValues read_save(std::string bytes, std::string_view file);

} // namespace afterglow
