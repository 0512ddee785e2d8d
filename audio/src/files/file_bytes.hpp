// The bytes of an open file, for any number of readers on any threads.
#pragma once

#include "afterglow/core/game_files.hpp"

#include <span>

namespace afterglow::audio {

/// A copy reads the same file, with a place of its own.
class FileBytes {
public:
    /// Throws an Error if the file is missing.
    FileBytes(const GameFiles& files, std::string_view name);

    std::int64_t size() const { return file_->size; }
    /// `count` bytes from `place` on, with zeros for those past the end.
    std::string at(std::int64_t place, std::size_t count) const;

    // As the C library has them, for the decoders' callbacks.
    std::int64_t read(void* target, std::int64_t count);
    std::int64_t seek(std::int64_t offset, int whence);

    /// Throws an Error that names the file, as in "`a.wav` holds no sound".
    [[noreturn]] void refuse(std::string_view why, std::string hint = {}) const;
    [[noreturn]] void refuse_as_cut_short() const;
    [[noreturn]] void refuse_as_unreadable(std::string_view why) const;

private:
    struct File {
        std::string display_name;
        std::int64_t size = 0;
        std::mutex mutex;
        std::unique_ptr<std::istream> stream;
        std::int64_t stream_place = -1; ///< Seeking would empty the stream's buffer.
    };

    std::int64_t copy(std::int64_t place, std::span<char> target) const;

    std::shared_ptr<File> file_;
    std::int64_t place_ = 0;
};

std::int64_t big_endian(std::string_view bytes, int bits_in_a_byte = 8);

/// Where a file goes on after the ID3 tags and zero bytes that stand at `place`.
std::int64_t after_padding(const FileBytes& bytes, std::int64_t place);

} // namespace afterglow::audio
