// The bytes of a sound file, as the decoders and their libraries read them.
#pragma once

#include "afterglow/audio/decoder_table.hpp"

#include <string>
#include <string_view>

namespace afterglow::audio::decoders {

/// A copy reads the same file, with a place of its own.
class FileBytes {
public:
    explicit FileBytes(const ByteSource& source) : source_(source) {}

    std::int64_t size() const { return source_.size; }
    /// `count` bytes from `place` on, with zeros for those past the end.
    std::string at(std::int64_t place, std::size_t count) const;

    // As the C library has them, for the libraries' callbacks.
    std::int64_t read(void* target, std::int64_t count);
    std::int64_t seek(std::int64_t offset, int whence);

private:
    ByteSource source_;
    std::int64_t place_ = 0;
};

std::int64_t big_endian(std::string_view bytes, int bits_in_a_byte = 8);

/// Where a file goes on after the ID3 tags and zero bytes that stand at `place`.
std::int64_t after_padding(const FileBytes& bytes, std::int64_t place);

} // namespace afterglow::audio::decoders
