// How the mixer reads sound files. The decoders and their libraries are 3 MB, which a game that
// only synthesizes has no use for, so they are a shared module behind this table. Only plain data
// crosses it, and no exception.
#pragma once

#include <cstdint>

namespace afterglow::audio {

/// Goes up with every change to this file.
inline constexpr std::uint32_t decoder_table_version = 1;

/// The bytes of a file. They may be read from any thread, until the file's last decoder is closed.
struct ByteSource {
    void* file = nullptr;
    std::int64_t size = 0;
    /// Copies up to `count` bytes from `place` on, and returns how many there were.
    std::int64_t (*copy)(void* file, std::int64_t place, char* target,
                         std::int64_t count) = nullptr;
};

struct FileFacts {
    char format_name[128] = {};
    int rate = 0;
    int channels = 0;
    std::int64_t frames = 0;
    /// The first frame of the loop that the file stores, and the one after its last; or both 0.
    std::int64_t loop_start = 0;
    std::int64_t loop_end = 0;
};

/// Why a file cannot be played.
struct Refusal {
    char why[384] = {}; ///< Follows the file's name, as "is cut short" would.
    char hint[128] = {};
};

/// A decoder is used by one thread at a time.
struct DecoderTable {
    std::uint32_t version = decoder_table_version;
    /// Gives a decoder and fills `facts`, or gives null and fills `refusal`. `extension` is that of
    /// the file's name, in lower case and with its dot.
    void* (*open)(const ByteSource* bytes, const char* extension, FileFacts* facts,
                  Refusal* refusal) = nullptr;
    /// Another decoder of the same file, or null if the file has been spoilt meanwhile.
    void* (*open_again)(const void* decoder) = nullptr;
    /// Writes up to `frames` interleaved frames from `first` on, and returns how many there were.
    /// A frame comes out the same whatever was read before it, or else a loop's seam would click.
    std::int64_t (*read)(void* decoder, std::int64_t first, float* samples,
                         std::int64_t frames) = nullptr;
    void (*close)(void* decoder) = nullptr;
};

/// The module's file name, without the system's ending for such files.
inline constexpr const char* decoder_module_name = "afterglow-decoders";
inline constexpr const char* decoder_entry_name = "afterglow_decoders";

/// For a host that links a table in: files that are opened from now on go to it, and the module is
/// not looked for. Null goes back to the module.
void use_decoders(const DecoderTable* table);

} // namespace afterglow::audio

/// The module's entry point. A program that links afterglow::decoders may call it directly.
extern "C" const afterglow::audio::DecoderTable* afterglow_decoders();
