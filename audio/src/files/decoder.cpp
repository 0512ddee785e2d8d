#include "files/decoder.hpp"

#include "afterglow/audio/commands.hpp"
#include "files/mp3_decoder.hpp"
#include "files/sndfile_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace afterglow::audio {
namespace {

constexpr int highest_file_rate = 384'000;
constexpr std::int64_t longest_file_hours = 12;

/// The contents decide. An MP3 has no mark of its own, and may begin in the middle of a frame, so
/// the name counts where nothing else does.
bool holds_mp3(const FileBytes& bytes, std::string_view name) {
    const std::int64_t start = after_padding(bytes, 0);
    const std::string mark = bytes.at(start, 4);
    return is_mp3_frame(bytes, start) || (lower_extension(name) == ".mp3" && mark != "RIFF" &&
                                          mark != "FORM" && mark != "OggS" && mark != "fLaC");
}

} // namespace

std::unique_ptr<Decoder> open_decoder(const GameFiles& files, std::string_view name) {
    const FileBytes bytes(files, name);
    std::unique_ptr<Decoder> decoder =
        holds_mp3(bytes, name) ? open_mp3_decoder(bytes) : open_sndfile_decoder(bytes);
    const FileFacts& facts = decoder->facts();
    if (facts.channels > 2)
        bytes.refuse(fmt::format("has {} channels", facts.channels),
                     "mix it down to mono or stereo");
    if (facts.rate < 1 || facts.rate > highest_file_rate)
        bytes.refuse(fmt::format("has a sample rate of {} Hz; the most is {}", facts.rate,
                                 highest_file_rate));
    if (facts.frames <= 0)
        bytes.refuse("holds no sound");
    if (facts.frames / facts.rate >= longest_file_hours * 3600)
        bytes.refuse(fmt::format("lasts {} hours or more", longest_file_hours));
    return decoder;
}

bool Decoder::seek(std::int64_t frame) {
    const std::int64_t landing = std::max<std::int64_t>(landing_for(frame), 0);
    if (next_ < landing || next_ > frame)
        next_ = jump(landing);
    std::array<float, 2048> unwanted{};
    while (next_ >= 0 && next_ < frame) {
        const std::int64_t wanted = std::min(frame - next_, std::ssize(unwanted) / facts_.channels);
        if (decode(std::span(unwanted).first(wanted * facts_.channels)) != wanted)
            return false;
        next_ += wanted;
    }
    return next_ == frame;
}

std::int64_t Decoder::read(std::int64_t first, std::span<float> samples) {
    if (!seek(first)) {
        next_ = -1;
        return 0;
    }
    const std::int64_t count = decode(samples);
    next_ = first + count;
    // One NaN in a file of floats would silence the limiter for good.
    for (float& sample : samples.first(count * facts_.channels))
        sample = std::isnan(sample) ? 0 : within(sample, -max_volume, max_volume);
    return count;
}

} // namespace afterglow::audio
