// An open sound file, read through the DecoderTable. It is quick only when each read follows on
// from the last, so each reader of a file wants its own.
#pragma once

#include "afterglow/audio/decoder_table.hpp"
#include "afterglow/core/game_files.hpp"

#include <span>

namespace afterglow::audio {

class SoundFile {
public:
    /// Throws an Error if the file is missing, is cut short or is not a sound that can be played.
    SoundFile(const GameFiles& files, std::string_view name);

    const FileFacts& facts() const { return facts_; }
    /// The same file for another reader. It gives no frames if the file has been spoilt meanwhile.
    SoundFile open_again() const;
    /// Decodes the frames from `first` on. Where the file has none, `samples` is left as it was.
    void read(std::int64_t first, std::span<float> samples);

private:
    class SharedStream;

    SoundFile(const SoundFile& original, void* decoder);

    std::shared_ptr<SharedStream> stream_;
    const DecoderTable* table_;
    std::unique_ptr<void, void (*)(void*)> decoder_;
    FileFacts facts_;
};

} // namespace afterglow::audio
