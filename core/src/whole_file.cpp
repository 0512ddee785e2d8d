#include "afterglow/core/whole_file.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>

namespace afterglow {
namespace {

Error read_failure(const std::filesystem::path& path) {
    return Error(
        fmt::format("cannot read `{}`: {}", path.string(), std::generic_category().message(errno)));
}

} // namespace

std::string clean_text(std::string bytes, std::string_view file) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
        bytes.find('\0') < std::size_t{2}) {
        throw Error({.file = std::string(file), .line = 1, .column = 1},
                    "this file is UTF-16, or is not text", "save it as UTF-8");
    }
    std::size_t kept = 0;
    for (std::size_t at = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0; at < bytes.size(); ++at)
        if (bytes[at] != '\r')
            bytes[kept++] = bytes[at];
        else if (bytes[at + 1] != '\n')
            bytes[kept++] = '\n';
    bytes.resize(kept);
    return bytes;
}

std::string read_stream(std::istream& stream, std::string_view file, std::size_t max_bytes) {
    // A pipe has no size to ask for, and is stopped as it passes the limit.
    const std::streamoff size = stream.rdbuf()->pubseekoff(0, std::ios::end);
    stream.rdbuf()->pubseekoff(0, std::ios::beg);
    bool too_large = size > 0 && static_cast<std::size_t>(size) > max_bytes;
    std::string bytes;
    bytes.reserve(size > 0 && !too_large ? static_cast<std::size_t>(size) : 0);
    std::array<char, 16384> block;
    while (!too_large && stream) {
        stream.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        too_large = bytes.size() > max_bytes;
    }
    if (too_large)
        throw Error(fmt::format("`{}` is over the limit of {} bytes", file, max_bytes));
    if (stream.bad())
        throw read_failure(file);
    return bytes;
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
    std::error_code missing;
    if (std::filesystem::is_directory(path, missing))
        throw Error(fmt::format("`{}` is a folder, not a file", path.string()));
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
        throw read_failure(path);
    return read_stream(stream, path.string(), max_bytes);
}

} // namespace afterglow
