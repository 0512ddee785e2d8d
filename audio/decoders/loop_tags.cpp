#include "loop_tags.hpp"

#include "afterglow/core/letter_case.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace afterglow::audio::decoders {
namespace {

constexpr std::size_t max_comment_bytes = 64 << 20; // They may hold a cover picture.
constexpr double past_any_end = 1e15;
constexpr int opus_rate = 48'000; // Opus counts in it, whatever the rate of the sound.

std::string flac_comments(const FileBytes& bytes, std::int64_t place) {
    constexpr std::size_t header_bytes = 4;
    constexpr int is_last = 0x80;
    constexpr int comment_block = 4;
    for (int kind = 0; (kind & is_last) == 0 && place < bytes.size();) {
        const std::string header = bytes.at(place, header_bytes);
        const std::int64_t size = big_endian(header.substr(1));
        kind = static_cast<unsigned char>(header[0]);
        place += header_bytes;
        if ((kind & ~is_last) == comment_block)
            return bytes.at(place, size);
        place += size;
    }
    return {};
}

/// The second packet of the file's first stream. A packet is a run of segments, which goes on from
/// page to page and ends with one of under 255 bytes (RFC 3533).
std::string second_ogg_packet(const FileBytes& bytes, std::int64_t place) {
    constexpr std::size_t header_bytes = 27;
    const auto stream_of = [](const std::string& header) { return header.substr(14, 4); };
    const std::string stream = stream_of(bytes.at(place, header_bytes));
    std::string packet;
    for (int ended = 0; packet.size() < max_comment_bytes;) {
        const std::string header = bytes.at(place, header_bytes);
        if (!header.starts_with("OggS"))
            break;
        place += header_bytes;
        const std::string sizes = bytes.at(place, static_cast<unsigned char>(header.back()));
        place += std::ssize(sizes);
        const bool is_ours = stream_of(header) == stream;
        for (const unsigned char size : sizes) {
            if (is_ours && ended == 1)
                packet += bytes.at(place, size);
            if (is_ours && size < 255 && ++ended == 2)
                return packet;
            place += size;
        }
    }
    return {};
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
}

std::size_t take_count(std::string_view& bytes) {
    const std::string_view stored = take_bytes(bytes, 4);
    return big_endian(std::string(stored.rbegin(), stored.rend()));
}

/// In lower case, and with only its letters: `Loop_Start` and `LOOP-START` are `loopstart`.
std::string plain_tag_name(std::string_view name) {
    std::string plain = lower_case(std::string(name));
    std::erase_if(plain,
                  [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
    return plain;
}

/// A whole number counts frames. With a point or colons, as `1:02.5`, it is a time.
std::optional<double> seconds_in(std::string_view text, int rate) {
    take_bytes(text, text.find_first_not_of(' '));
    text = text.substr(0, text.find_last_not_of(std::string_view(" \r\n\0", 4)) + 1);
    const bool is_time = text.find_first_of(":.") != std::string_view::npos;
    double total = 0;
    do {
        const std::string_view part = take_bytes(text, text.find(':'));
        double value = 0;
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), value);
        if (error != std::errc() || end != part.data() + part.size() || !(value >= 0))
            return std::nullopt;
        total = total * 60 + value;
    } while (!take_bytes(text, 1).empty());
    return is_time ? total : total / rate;
}

/// `comments` is the encoder's name, a count, and that many of `NAME=value`.
std::optional<Loop> loop_in(std::string_view comments, int counted_rate, int rate) {
    std::optional<double> start;
    std::optional<double> length;
    std::optional<double> end;
    take_bytes(comments, take_count(comments));
    for (std::size_t count = take_count(comments); count > 0 && !comments.empty(); --count) {
        std::string_view comment = take_bytes(comments, take_count(comments));
        const std::string name = plain_tag_name(take_bytes(comment, comment.find('=')));
        take_bytes(comment, 1);
        if (name == "loopstart" || name == "loopbegin" || name == "looppoint")
            start = seconds_in(comment, counted_rate);
        else if (name == "looplength")
            length = seconds_in(comment, counted_rate);
        else if (name == "loopend")
            end = seconds_in(comment, counted_rate);
    }
    // An end or a length of 0 stands for the end of the file.
    if (length > 0)
        end = start.value_or(0) + *length;
    if (!start && !(end > 0))
        return std::nullopt;
    const auto frame = [&](double seconds) {
        return std::llround(std::min(seconds * rate, past_any_end));
    };
    return Loop(frame(start.value_or(0)), frame(end > 0 ? *end : past_any_end));
}

} // namespace

std::optional<Loop> tagged_loop(const FileBytes& bytes, int rate) {
    const std::int64_t start = after_padding(bytes, 0);
    if (bytes.at(start, 4) == "fLaC")
        return loop_in(flac_comments(bytes, start + 4), rate, rate);
    const std::string packet = second_ogg_packet(bytes, start);
    constexpr std::string_view vorbis_mark = "\3vorbis";
    constexpr std::string_view opus_mark = "OpusTags";
    if (packet.starts_with(vorbis_mark))
        return loop_in(std::string_view(packet).substr(vorbis_mark.size()), rate, rate);
    if (packet.starts_with(opus_mark))
        return loop_in(std::string_view(packet).substr(opus_mark.size()), opus_rate, rate);
    return std::nullopt;
}

} // namespace afterglow::audio::decoders
