#include "files/sound_file.hpp"

#include "afterglow/audio/commands.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "files/find_decoders.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::audio {
namespace {

constexpr int highest_file_rate = 384'000;
constexpr std::int64_t longest_file_hours = 12;

} // namespace

/// The file's bytes, for all of its decoders.
class SoundFile::SharedStream {
public:
    explicit SharedStream(std::unique_ptr<std::istream> stream) : stream_(std::move(stream)) {}

    /// Call it once, before any decoder reads.
    ByteSource byte_source() {
        return {this, stream_->seekg(0, std::ios::end).tellg(),
                [](void* self, std::int64_t place, char* target, std::int64_t count) {
                    return static_cast<SharedStream*>(self)->copy(place, target, count);
                }};
    }

private:
    std::int64_t copy(std::int64_t place, char* target, std::int64_t count) {
        const std::scoped_lock lock(mutex_);
        stream_->clear();
        if (place != place_ && !stream_->seekg(place))
            return 0;
        count = stream_->read(target, count).gcount();
        place_ = place + count;
        return count;
    }

    std::mutex mutex_;
    std::unique_ptr<std::istream> stream_;
    std::int64_t place_ = -1; ///< Kept here, since a needless seek would empty the stream's buffer.
};

SoundFile::SoundFile(const GameFiles& files, std::string_view name)
    : stream_(std::make_shared<SharedStream>(files.open(name))), table_(&find_decoders()),
      decoder_(nullptr, table_->close) {
    const auto refuse = [&](std::string_view why, std::string hint = {}) {
        throw Error(fmt::format("`{}` {}", files.display_name(name), why), std::move(hint));
    };
    const ByteSource bytes = stream_->byte_source();
    Refusal refusal;
    decoder_.reset(table_->open(&bytes, lower_extension(name).c_str(), &facts_, &refusal));
    if (!decoder_)
        refuse(refusal.why, refusal.hint);
    if (facts_.channels > 2)
        refuse(fmt::format("has {} channels", facts_.channels), "mix it down to mono or stereo");
    if (facts_.rate < 1 || facts_.rate > highest_file_rate)
        refuse(fmt::format("has a sample rate of {} Hz; the most is {}", facts_.rate,
                           highest_file_rate));
    if (facts_.frames <= 0)
        refuse("holds no sound");
    if (facts_.frames / facts_.rate >= longest_file_hours * 3600)
        refuse(fmt::format("lasts {} hours or more", longest_file_hours));
}

SoundFile::SoundFile(const SoundFile& original, void* decoder)
    : stream_(original.stream_), table_(original.table_), decoder_(decoder, table_->close),
      facts_(original.facts_) {}

SoundFile SoundFile::open_again() const {
    return {*this, table_->open_again(decoder_.get())};
}

void SoundFile::read(std::int64_t first, std::span<float> samples) {
    if (!decoder_)
        return; // The file is being saved over, and a reload will follow.
    const std::int64_t frames =
        table_->read(decoder_.get(), first, samples.data(), std::ssize(samples) / facts_.channels);
    // One NaN in a file of floats would silence the limiter for good.
    for (float& sample : samples.first(frames * facts_.channels))
        sample = std::isnan(sample) ? 0 : within(sample, -max_volume, max_volume);
}

} // namespace afterglow::audio
