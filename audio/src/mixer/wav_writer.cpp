#include "afterglow/audio/wav_writer.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <cmath>

namespace afterglow::audio {
namespace {

constexpr std::int64_t max_wav_frames = 0xffff0000 / 4; // Its header counts bytes in 32 bits.

} // namespace

struct WavWriter::Parts {
    std::string name;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file{nullptr, sf_close};
    double frames_due = 0;
    std::int64_t frames_written = 0;
    std::vector<float> samples;

    [[noreturn]] void fail(std::string_view why) const {
        throw Error(fmt::format("cannot write `{}`: {}", name, why));
    }
};

WavWriter::WavWriter(const std::filesystem::path& path) : parts_(std::make_unique<Parts>()) {
    SF_INFO info{
        .samplerate = output_rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    parts_->name = path.string();
    parts_->file.reset(sf_open(parts_->name.c_str(), SFM_WRITE, &info));
    if (!parts_->file)
        parts_->fail(sf_strerror(nullptr));
}

WavWriter::~WavWriter() = default;

void WavWriter::write_tick(Player& player, float rate) {
    Parts& parts = *parts_;
    parts.frames_due += output_rate / static_cast<double>(rate);
    const std::int64_t frames = std::llround(parts.frames_due) - parts.frames_written;
    parts.frames_written += frames;
    if (parts.frames_written > max_wav_frames)
        parts.fail("a WAV file holds six hours at most");
    parts.samples.resize(2 * frames);
    player.render(parts.samples);
    if (sf_writef_float(parts.file.get(), parts.samples.data(), frames) != frames)
        parts.fail(sf_strerror(parts.file.get()));
}

void WavWriter::close() {
    if (!parts_->file)
        return;
    if (const int error = sf_close(parts_->file.release()); error != 0)
        parts_->fail(sf_error_number(error));
}

} // namespace afterglow::audio
