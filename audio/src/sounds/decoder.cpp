#include "sounds/decoder.hpp"

#include "afterglow/audio/commands.hpp"
#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace afterglow::audio {
namespace {

constexpr int highest_file_rate = 384'000;
constexpr std::int64_t longest_file_hours = 12;
constexpr std::int64_t settling_frames = 16'384;
constexpr std::int64_t longest_ogg_page =
    257 * 1024; // 255 packets of the usual size, and a margin.

std::istream& stream_of(void* user) {
    auto& stream = *static_cast<std::istream*>(user);
    stream.clear();
    return stream;
}

sf_count_t tell_bytes(void* user) {
    return stream_of(user).tellg();
}

sf_count_t seek_bytes(sf_count_t offset, int whence, void* user) {
    stream_of(user).seekg(offset, whence == SEEK_SET   ? std::ios::beg
                                  : whence == SEEK_CUR ? std::ios::cur
                                                       : std::ios::end);
    return tell_bytes(user);
}

sf_count_t count_bytes(void* user) {
    const sf_count_t place = tell_bytes(user);
    const sf_count_t length = seek_bytes(0, SEEK_END, user);
    seek_bytes(place, SEEK_SET, user);
    return length;
}

sf_count_t read_bytes(void* bytes, sf_count_t count, void* user) {
    return stream_of(user).read(static_cast<char*>(bytes), count).gcount();
}

std::string bytes_at(std::istream& stream, std::int64_t place, std::size_t count) {
    std::string bytes(count, '\0');
    seek_bytes(place, SEEK_SET, &stream);
    read_bytes(bytes.data(), std::ssize(bytes), &stream);
    return bytes;
}

std::int64_t big_endian(std::string_view bytes, int bits_in_a_byte) {
    std::int64_t value = 0;
    for (const unsigned char byte : bytes)
        value = value << bits_in_a_byte | byte;
    return value;
}

/// The size that an MP3's first frame states, in the Xing or Info header that most encoders write,
/// or 0. Without one, a file is only a row of frames, and any part of it is as good as the whole.
std::int64_t stated_mp3_bytes(std::istream& stream) {
    constexpr std::int64_t id3_header_bytes = 10;
    constexpr int has_frame_count = 1;
    constexpr int has_byte_count = 2;
    const std::string id3 = bytes_at(stream, 0, id3_header_bytes);
    const std::int64_t first_frame =
        id3.starts_with("ID3") ? id3_header_bytes + big_endian(id3.substr(6), 7) : 0;
    if (bytes_at(stream, first_frame, 1) != "\xff")
        return 0;
    // Where it stands depends on the version of MPEG and on the channels.
    for (const int offset : {13, 21, 36}) {
        const std::string header = bytes_at(stream, first_frame + offset, 16);
        const char flags = header[7];
        if ((header.starts_with("Xing") || header.starts_with("Info")) &&
            (flags & has_byte_count) != 0)
            return big_endian(header.substr((flags & has_frame_count) != 0 ? 12 : 8, 4), 8);
    }
    return 0;
}

std::string name_of_format(int format) {
    SF_FORMAT_INFO info{.format = format};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
    const std::string name = info.name != nullptr ? info.name : "unknown";
    return name.substr(0, name.find(" ("));
}

} // namespace

Decoder::Decoder(const GameFiles& files, std::string_view name) : bytes_(files.open(name)) {
    const auto refuse = [&](std::string_view why, std::string hint = {}) {
        throw Error(fmt::format("`{}` {}", files.display_name(name), why), std::move(hint));
    };
    // Asked first, since the MP3 decoder would print a complaint of its own.
    if (stated_mp3_bytes(*bytes_) > count_bytes(bytes_.get()))
        refuse("is cut short or damaged", "export it again");
    seek_bytes(0, SEEK_SET, bytes_.get());
    SF_VIRTUAL_IO access{count_bytes, seek_bytes, read_bytes, nullptr, tell_bytes};
    file_.reset(sf_open_virtual(&access, SFM_READ, &info_, bytes_.get()));
    if (!file_)
        refuse(fmt::format("cannot be read as a sound: {}", sf_strerror(nullptr)),
               "a sound file is WAV, Ogg Vorbis, FLAC or MP3");
    if (channels() > 2)
        refuse(fmt::format("has {} channels", channels()), "mix it down to mono or stereo");
    if (rate() < 1 || rate() > highest_file_rate)
        refuse(
            fmt::format("has a sample rate of {} Hz; the most is {}", rate(), highest_file_rate));
    if (frames() <= 0)
        refuse("holds no sound");
    if (frames() != SF_COUNT_MAX && frames() / rate() >= longest_file_hours * 3600)
        refuse(fmt::format("lasts {} hours or more", longest_file_hours));
    if (is_cut_short())
        refuse("is cut short or damaged", "export it again");
}

bool Decoder::is_cut_short() {
    if (frames() == SF_COUNT_MAX)
        return true;
    // libsndfile shortens a WAV to what is there. One written to a pipe states a huge length.
    SF_CHUNK_INFO data{.id = "data", .id_size = 4};
    if (const SF_CHUNK_ITERATOR* chunk = sf_get_chunk_iterator(file_.get(), &data)) {
        sf_get_chunk_size(chunk, &data);
        return data.datalen < 0x7f000000 && data.datalen > count_bytes(bytes_.get());
    }
    if ((info_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
        return false;
    std::array<float, 2> last{};
    return read(frames() - 1, std::span(last).first(channels())) != 1;
}

std::string Decoder::format_name() const {
    return fmt::format("{}, {}", name_of_format(info_.format & SF_FORMAT_TYPEMASK),
                       name_of_format(info_.format & SF_FORMAT_SUBMASK));
}

std::optional<std::pair<std::int64_t, std::int64_t>> Decoder::stored_loop() const {
    SF_INSTRUMENT instrument{};
    if (sf_command(file_.get(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument) != SF_TRUE ||
        instrument.loop_count < 1 || instrument.loops[0].mode == SF_LOOP_NONE)
        return std::nullopt;
    // A WAV stores the last frame of its loop, and libsndfile gives the one after.
    const std::int64_t start = instrument.loops[0].start;
    const auto end = std::min<std::int64_t>(instrument.loops[0].end, frames());
    return start < end ? std::optional(std::pair(start, end)) : std::nullopt;
}

// libsndfile's own seek is not exact in lossy formats, which would click at the seam of a loop. An
// MP3 takes some frames to settle, and Vorbis lands off its mark within the last Ogg page.
bool Decoder::seek(std::int64_t frame) {
    const int type = info_.format & SF_FORMAT_TYPEMASK;
    std::int64_t landing = frame;
    if (type == SF_FORMAT_MPEG || type == SF_FORMAT_OGG)
        landing -= settling_frames;
    if (type == SF_FORMAT_OGG)
        landing = std::min(landing, frames() - longest_ogg_page);
    landing = std::max<std::int64_t>(landing, 0);
    if (next_ < landing || next_ > frame)
        next_ = sf_seek(file_.get(), landing, SEEK_SET);
    std::array<float, 2048> unwanted{};
    while (next_ >= 0 && next_ < frame) {
        const sf_count_t wanted = std::min<sf_count_t>(frame - next_, unwanted.size() / 2);
        if (sf_readf_float(file_.get(), unwanted.data(), wanted) != wanted)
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
    const auto wanted = static_cast<sf_count_t>(samples.size()) / channels();
    const sf_count_t count =
        std::max<sf_count_t>(0, sf_readf_float(file_.get(), samples.data(), wanted));
    next_ = first + count;
    // One NaN in a file of floats would silence the limiter for good.
    for (float& sample : samples.first(count * channels()))
        sample = std::isnan(sample) ? 0 : within(sample, -max_volume, max_volume);
    return count;
}

} // namespace afterglow::audio
