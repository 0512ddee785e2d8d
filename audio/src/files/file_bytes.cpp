#include "files/file_bytes.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace afterglow::audio {

FileBytes::FileBytes(const GameFiles& files, std::string_view name)
    : file_(std::make_shared<File>()) {
    file_->display_name = files.display_name(name);
    file_->stream = files.open(name);
    file_->size = file_->stream->seekg(0, std::ios::end).tellg();
}

std::int64_t FileBytes::copy(std::int64_t place, std::span<char> target) const {
    const std::scoped_lock lock(file_->mutex);
    std::istream& stream = *file_->stream;
    stream.clear();
    if (place != file_->stream_place && !stream.seekg(place))
        return 0;
    const std::int64_t count = stream.read(target.data(), std::ssize(target)).gcount();
    file_->stream_place = place + count;
    return count;
}

std::string FileBytes::at(std::int64_t place, std::size_t count) const {
    std::string bytes(count, '\0');
    copy(place, bytes);
    return bytes;
}

std::int64_t FileBytes::read(void* target, std::int64_t count) {
    count = copy(place_, {static_cast<char*>(target), static_cast<std::size_t>(count)});
    place_ += count;
    return count;
}

std::int64_t FileBytes::seek(std::int64_t offset, int whence) {
    const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? place_ : size();
    if (offset < -origin)
        return -1;
    return place_ = origin + std::min(offset, size() - origin);
}

void FileBytes::refuse(std::string_view why, std::string hint) const {
    throw Error(fmt::format("`{}` {}", file_->display_name, why), std::move(hint));
}

void FileBytes::refuse_as_cut_short() const {
    refuse("is cut short or damaged", "export it again");
}

void FileBytes::refuse_as_unreadable(std::string_view why) const {
    refuse(fmt::format("cannot be read as a sound: {}", why),
           "a sound file is WAV, Ogg Vorbis, FLAC or MP3");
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

} // namespace afterglow::audio
