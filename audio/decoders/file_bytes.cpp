#include "file_bytes.hpp"

#include <algorithm>
#include <cstdio>

namespace afterglow::audio::decoders {

std::string FileBytes::at(std::int64_t place, std::size_t count) const {
    std::string bytes(count, '\0');
    source_.copy(source_.file, place, bytes.data(), std::ssize(bytes));
    return bytes;
}

std::int64_t FileBytes::read(void* target, std::int64_t count) {
    count = source_.copy(source_.file, place_, static_cast<char*>(target), count);
    place_ += count;
    return count;
}

std::int64_t FileBytes::seek(std::int64_t offset, int whence) {
    const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? place_ : size();
    if (offset < -origin)
        return -1;
    return place_ = origin + std::min(offset, size() - origin);
}

std::int64_t big_endian(std::string_view bytes, int bits_in_a_byte) {
    std::int64_t value = 0;
    for (const unsigned char byte : bytes)
        value = value << bits_in_a_byte | byte;
    return value;
}

std::int64_t after_padding(const FileBytes& bytes, std::int64_t place) {
    constexpr std::int64_t id3v1_bytes = 128;
    constexpr std::int64_t id3v2_header_bytes = 10;
    constexpr int has_footer = 0x10;
    while (place < bytes.size()) {
        const std::string next = bytes.at(place, id3v2_header_bytes);
        if (next.starts_with("ID3"))
            place += id3v2_header_bytes * ((next[5] & has_footer) != 0 ? 2 : 1) +
                     big_endian(next.substr(6), 7);
        else if (next.starts_with("TAG"))
            place += id3v1_bytes;
        else if (next[0] == '\0')
            place += static_cast<std::int64_t>(std::min(next.find_first_not_of('\0'), next.size()));
        else
            break;
    }
    return place;
}

} // namespace afterglow::audio::decoders
