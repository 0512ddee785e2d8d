// The module's table and entry point.
#include "mp3_decoder.hpp"
#include "sndfile_decoder.hpp"

namespace afterglow::audio::decoders {
namespace {

/// The contents decide. An MP3 has no mark of its own, and may begin in the middle of a frame, so
/// the name counts where nothing else does.
bool holds_mp3(const FileBytes& bytes, std::string_view extension) {
    const std::int64_t start = after_padding(bytes, 0);
    const std::string mark = bytes.at(start, 4);
    return is_mp3_frame(bytes, start) || (extension == ".mp3" && mark != "RIFF" && mark != "FORM" &&
                                          mark != "OggS" && mark != "fLaC");
}

void* open_file(const ByteSource* source, const char* extension, FileFacts* facts,
                Refusal* refusal) {
    try {
        const FileBytes bytes(*source);
        std::unique_ptr<Decoder> decoder =
            holds_mp3(bytes, extension) ? open_mp3_decoder(bytes) : open_sndfile_decoder(bytes);
        *facts = decoder->facts();
        return decoder.release();
    } catch (const BadFile& bad) {
        set_text(refusal->why, bad.what());
        set_text(refusal->hint, bad.hint());
    } catch (const std::exception& failure) {
        set_text(refusal->why, BadFile::unreadable(failure.what()).what());
    }
    return nullptr;
}

void* open_file_again(const void* decoder) {
    try {
        const Decoder& original = *static_cast<const Decoder*>(decoder);
        std::unique_ptr<Decoder> other = original.open_again();
        // The caller's buffers are made for the channels that the file had at first.
        return other->facts().channels == original.facts().channels ? other.release() : nullptr;
    } catch (const std::exception&) {
        return nullptr;
    }
}

std::int64_t read_frames(void* opened, std::int64_t first, float* samples, std::int64_t frames) {
    Decoder& decoder = *static_cast<Decoder*>(opened);
    return decoder.read(first,
                        {samples, static_cast<std::size_t>(frames * decoder.facts().channels)});
}

void close_file(void* decoder) {
    delete static_cast<Decoder*>(decoder);
}

constexpr DecoderTable table{
    .open = open_file, .open_again = open_file_again, .read = read_frames, .close = close_file};

} // namespace
} // namespace afterglow::audio::decoders

extern "C" [[gnu::visibility("default")]] const afterglow::audio::DecoderTable*
afterglow_decoders() {
    return &afterglow::audio::decoders::table;
}
