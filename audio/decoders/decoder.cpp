#include "decoder.hpp"

#include <algorithm>
#include <array>

namespace afterglow::audio::decoders {

bool Decoder::seek(std::int64_t frame) {
    const std::int64_t start = std::max<std::int64_t>(preroll_start(frame), 0);
    if (next_ < start || next_ > frame)
        next_ = jump(start);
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
    return count;
}

} // namespace afterglow::audio::decoders
