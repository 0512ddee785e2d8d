// Reads whole files, and text as people save it.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

namespace afterglow {

/// Drops a byte-order mark and makes every line end in `\n` alone. Throws an Error that names
/// `file` for UTF-16. Other bytes stay as they are, so a comment may be in any encoding.
std::string clean_text(std::string bytes, std::string_view file);

/// All of a stream. Throws an Error that names `file` if it fails or is over `max_bytes`.
std::string read_stream(std::istream& stream, std::string_view file, std::size_t max_bytes);

/// A whole file that the user named. Throws an Error if it is unreadable or over `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

} // namespace afterglow
