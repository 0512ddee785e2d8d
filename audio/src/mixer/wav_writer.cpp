// The file is written here and not by libsndfile, which a game with no sound files does not ship.
#include "afterglow/audio/wav_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>

namespace afterglow::audio {
namespace {

constexpr std::uint32_t wav_frame_bytes = 4;
constexpr std::int64_t max_wav_frames = 0xffff0000 / wav_frame_bytes; // Sizes have 32 bits.

struct WavHeader {
    char riff_mark[4] = {'R', 'I', 'F', 'F'};
    std::uint32_t bytes_to_come = 0;
    char format_mark[8] = {'W', 'A', 'V', 'E', 'f', 'm', 't', ' '};
    std::uint32_t format_bytes = 16;
    std::uint16_t encoding = 1; ///< Whole numbers, uncompressed.
    std::uint16_t channels = 2;
    std::uint32_t rate = output_rate;
    std::uint32_t bytes_per_second = output_rate * wav_frame_bytes;
    std::uint16_t frame_bytes = wav_frame_bytes;
    std::uint16_t sample_bits = 16;
    char data_mark[4] = {'d', 'a', 't', 'a'};
    std::uint32_t data_bytes = 0;
};
static_assert(sizeof(WavHeader) == 44 && std::endian::native == std::endian::little);

} // namespace

WavWriter::WavWriter(const std::filesystem::path& path)
    : name_(path.string()), file_(path, std::ios::binary) {
    write_header();
    check_file();
}

WavWriter::~WavWriter() {
    write_header();
}

void WavWriter::write_header() {
    WavHeader header;
    header.data_bytes = static_cast<std::uint32_t>(frames_written_ * wav_frame_bytes);
    header.bytes_to_come = header.data_bytes + sizeof header - offsetof(WavHeader, format_mark);
    file_.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header).flush();
}

void WavWriter::check_file() const {
    if (!file_)
        throw Error(
            fmt::format("cannot write `{}`: {}", name_, std::generic_category().message(errno)));
}

void WavWriter::write_tick(Player& player, float rate) {
    frames_due_ += output_rate / static_cast<double>(rate);
    const std::int64_t frames = std::llround(frames_due_) - frames_written_;
    if (frames_written_ + frames > max_wav_frames)
        throw Error(fmt::format("cannot write `{}`: a WAV file holds six hours at most", name_));
    samples_.resize(2 * frames);
    player.render(samples_);
    stored_.resize(samples_.size());
    std::ranges::transform(samples_, stored_.begin(), [](float sample) {
        return static_cast<std::int16_t>(std::lrint(sample * 0x7fff));
    });
    file_.write(reinterpret_cast<const char*>(stored_.data()), frames * wav_frame_bytes);
    check_file();
    frames_written_ += frames;
}

void WavWriter::close() {
    if (!file_.is_open())
        return;
    write_header();
    file_.close();
    check_file();
}

} // namespace afterglow::audio
