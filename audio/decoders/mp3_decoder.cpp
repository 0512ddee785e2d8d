#include "mp3_decoder.hpp"

#include <mpg123.h>

#include <cstdio>

namespace afterglow::audio::decoders {
namespace {

/// What the Xing or Info header that most encoders write says of the whole file, or 0. Without one,
/// any part of a file is as good as the whole.
struct StatedSize {
    std::int64_t frames = 0;
    std::int64_t bytes = 0; ///< Some encoders count the tag before the frames too.
};

StatedSize stated_size(const FileBytes& bytes, std::int64_t first_frame) {
    constexpr int has_frame_count = 1;
    constexpr int has_byte_count = 2;
    // Where it stands depends on the version of MPEG and on the channels.
    for (const int offset : {13, 21, 36}) {
        const std::string header = bytes.at(first_frame + offset, 16);
        if (!header.starts_with("Xing") && !header.starts_with("Info"))
            continue;
        StatedSize size;
        const bool counts_frames = (header[7] & has_frame_count) != 0;
        if (counts_frames)
            size.frames = big_endian(header.substr(8, 4));
        if ((header[7] & has_byte_count) != 0)
            size.bytes = big_endian(header.substr(counts_frames ? 12 : 8, 4));
        return size;
    }
    return {};
}

class Mp3Decoder final : public Decoder {
public:
    explicit Mp3Decoder(const FileBytes& bytes)
        : bytes_(bytes), start_(after_padding(bytes_, 0)), stated_(stated_size(bytes_, start_)) {
        if (stated_.bytes > bytes_.size())
            throw BadFile::cut_short();
        // Where files were joined, the header counts only the first of them.
        const bool joined = stated_.bytes > 0 &&
                            is_mp3_frame(bytes_, after_padding(bytes_, start_ + stated_.bytes));

        mpg123_handle* const handle = handle_.get();
        // Any amount of padding is skipped. Some bytes in it, of a cover picture say, will look
        // like a frame, and NO_FRANKENSTEIN keeps those of another format from being played.
        mpg123_param(handle, MPG123_RESYNC_LIMIT, -1, 0);
        mpg123_param(handle, MPG123_ADD_FLAGS,
                     MPG123_NO_FRANKENSTEIN | MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS |
                         MPG123_SKIP_ID3V2 | (joined ? MPG123_IGNORE_INFOFRAME : 0),
                     0);
        mpg123_replace_reader_handle(
            handle,
            [](void* file, void* target, std::size_t count) -> mpg123_ssize_t {
                return static_cast<FileBytes*>(file)->read(target,
                                                           static_cast<std::int64_t>(count));
            },
            [](void* file, off_t offset, int whence) -> off_t {
                return static_cast<FileBytes*>(file)->seek(offset, whence);
            },
            nullptr);
        bytes_.seek(0, SEEK_SET);
        long rate = 0;
        int encoding = 0;
        if (mpg123_open_handle(handle, &bytes_) != MPG123_OK ||
            mpg123_getformat(handle, &rate, &facts_.channels, &encoding) != MPG123_OK ||
            encoding != MPG123_ENC_FLOAT_32)
            throw BadFile::unreadable("it has no MP3 frames");
        facts_.rate = static_cast<int>(rate);
    }

    /// Walks all the frames, without decoding them.
    void measure() {
        mpg123_frameinfo frame{};
        if (mpg123_info(handle_.get(), &frame) != MPG123_OK ||
            mpg123_scan(handle_.get()) != MPG123_OK)
            throw BadFile::cut_short();
        set_text(facts_.format_name, "MPEG-1/2 Audio, MPEG Layer " + std::string(frame.layer, 'I'));
        facts_.frames = mpg123_length(handle_.get());

        // Some encoders count the frame that holds the header.
        if (mpg123_framelength(handle_.get()) + 1 < stated_.frames)
            throw BadFile::cut_short();
        // In a file of another kind, a few bytes look like frames by chance.
        constexpr std::int64_t most_bytes_per_second = 100'000; // 2.5 times the highest bit rate.
        if (!is_mp3_frame(bytes_, start_) &&
            (bytes_.size() - start_) * facts_.rate > facts_.frames * most_bytes_per_second)
            throw BadFile::unreadable("little of it is MP3 frames");
    }

    std::unique_ptr<Decoder> open_again() const override {
        auto other = std::make_unique<Mp3Decoder>(bytes_);
        off_t* offsets = nullptr;
        off_t step = 0;
        std::size_t count = 0;
        mpg123_index(handle_.get(), &offsets, &step, &count);
        mpg123_set_index(other->handle_.get(), offsets, step, count);
        other->facts_.frames = facts_.frames;
        return other;
    }

private:
    std::int64_t preroll_start(std::int64_t frame) const override { return frame - preroll_frames; }

    std::int64_t jump(std::int64_t frame) override {
        return mpg123_seek(handle_.get(), frame, SEEK_SET);
    }

    std::int64_t decode(std::span<float> samples) override {
        std::size_t bytes = 0;
        mpg123_read(handle_.get(), samples.data(), samples.size_bytes(), &bytes);
        return static_cast<std::int64_t>(bytes / sizeof(float)) / facts_.channels;
    }

    FileBytes bytes_;
    std::int64_t start_; ///< Past the tags and padding at the front.
    StatedSize stated_;
    std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                     mpg123_delete};
};

} // namespace

bool is_mp3_frame(const FileBytes& bytes, std::int64_t place) {
    constexpr std::int64_t sync = 0xffe0;
    const std::int64_t start = big_endian(bytes.at(place, 2));
    return (start & sync) == sync && start != 0xffff; // Some tools pad with 0xff.
}

std::unique_ptr<Decoder> open_mp3_decoder(const FileBytes& bytes) {
    auto decoder = std::make_unique<Mp3Decoder>(bytes);
    decoder->measure();
    return decoder;
}

} // namespace afterglow::audio::decoders
