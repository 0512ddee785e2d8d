// A sound file, decoded a page at a time. A short file keeps all its pages. A long one keeps only
// those that a voice is reading, which is all that streaming takes.
#include "sounds/decoder.hpp"
#include "sounds/kinds.hpp"
#include "sounds/segments.hpp"

#include <fmt/core.h>

#include <array>
#include <mutex>

namespace afterglow::audio {
namespace {

constexpr std::int64_t page_frames = 8192;
constexpr std::int64_t max_samples_kept = 500'000;
// With nothing said, a file is music from this length, or from the second if it loops.
constexpr double music_seconds = 30;
constexpr double looping_music_seconds = 10;

struct Page {
    std::int64_t number;
    std::vector<float> samples;
};

/// What changes when a file is saved again.
std::pair<std::filesystem::file_time_type, std::uintmax_t> stamp_of(const GameFiles& files,
                                                                    const std::string& name) {
    if (!files.exists(name) || files.folder().empty())
        return {};
    std::error_code ignored;
    const std::filesystem::path path = files.folder() / name;
    return {last_write_time(path, ignored), file_size(path, ignored)};
}

class FileSound final : public Sound {
public:
    FileSound(Description source, const GameFiles& files)
        : Sound(std::move(source)), stamp_(stamp_of(files, name())),
          decoder_(std::make_unique<Decoder>(files, name())), segments_(find_segments()) {
        const double seconds = static_cast<double>(decoder_->frames()) / decoder_->rate();
        const bool is_long = seconds >= (segments_.loops() ? looping_music_seconds : music_seconds);
        traits_ = {decoder_->rate(), decoder_->channels(), seconds, segments_.loops(),
                   description().music.value_or(is_long)};
        if (decoder_->frames() * decoder_->channels() > max_samples_kept)
            return;
        std::vector<std::shared_ptr<const Page>> pages;
        for (std::int64_t number = 0; number * page_frames < decoder_->frames(); ++number)
            pages.push_back(decode(number));
        kept_ = std::move(pages);
        traits_.bytes = decoder_->frames() * decoder_->channels() * sizeof(float);
        decoder_.reset();
    }

    std::unique_ptr<Stream> open() const override;
    bool is_current(const GameFiles& files) const override {
        return stamp_of(files, name()) == stamp_;
    }

    std::shared_ptr<const Page> page(std::int64_t number) const {
        return decoder_ ? decode(number) : kept_[number];
    }

private:
    const std::string& name() const { return std::get<std::string>(description().source); }

    Segments find_segments() const {
        const Description& asked = description();
        const auto stored = decoder_->stored_loop();
        const auto length = static_cast<double>(decoder_->frames());
        if (!asked.loop.value_or(stored || asked.loop_start || asked.loop_end))
            return Segments(length);
        const double rate = decoder_->rate();
        double start = stored ? static_cast<double>(stored->first) : 0;
        double end = stored ? static_cast<double>(stored->second) : length;
        if (asked.loop_start)
            start = std::round(*asked.loop_start * rate);
        if (asked.loop_end)
            end = std::round(*asked.loop_end * rate);
        // A length copied from an editor's display may have been rounded up.
        if (end > length && end < length + 0.01 * rate)
            end = length;
        check_loop(start / rate, end / rate, length / rate, 0.5 / rate, "seconds");
        return {length, start, end};
    }

    std::shared_ptr<const Page> decode(std::int64_t number) const {
        const std::scoped_lock lock(mutex_);
        const std::int64_t frames =
            std::min(page_frames, decoder_->frames() - number * page_frames);
        auto page = std::make_shared<Page>();
        page->number = number;
        page->samples.resize(frames * decoder_->channels());
        decoder_->read(number * page_frames, page->samples);
        return page;
    }

    std::pair<std::filesystem::file_time_type, std::uintmax_t> stamp_;
    mutable std::mutex mutex_;
    std::unique_ptr<Decoder> decoder_; ///< Null once all pages are kept.
    Segments segments_;
    std::vector<std::shared_ptr<const Page>> kept_;
};

class FileStream final : public Stream {
public:
    FileStream(const FileSound& sound, const Segments& segments)
        : sound_(sound), segments_(segments) {}

    std::size_t read(std::int64_t first, std::span<float> samples) override {
        const int channels = sound_.traits().channels;
        const auto wanted = static_cast<std::int64_t>(samples.size()) / channels;
        std::int64_t done = 0;
        while (done < wanted) {
            const auto played = static_cast<double>(first + done);
            const Segments::Run run = segments_.run(segments_.pass_at(played));
            const auto place = static_cast<std::int64_t>(played - run.delay);
            const std::int64_t count =
                std::min({wanted - done, static_cast<std::int64_t>(run.end) - place,
                          page_frames - place % page_frames});
            if (count <= 0)
                break;
            std::copy_n(page(place / page_frames).samples.begin() + place % page_frames * channels,
                        count * channels, samples.begin() + done * channels);
            done += count;
        }
        return done;
    }

    void release(std::int64_t frame) override { segments_.release(static_cast<double>(frame)); }

private:
    const Page& page(std::int64_t number) {
        std::shared_ptr<const Page>& held = held_[number % 2];
        if (!held || held->number != number)
            held = sound_.page(number);
        return *held;
    }

    const FileSound& sound_;
    Segments segments_;
    /// Two, so that a short loop across the edge of a page is not decoded over and over.
    std::array<std::shared_ptr<const Page>, 2> held_;
};

std::unique_ptr<Stream> FileSound::open() const {
    return std::make_unique<FileStream>(*this, segments_);
}

} // namespace

std::shared_ptr<const Sound> load_file_sound(Description description, const GameFiles& files) {
    return std::make_shared<FileSound>(std::move(description), files);
}

bool is_sound_file(std::string_view name) {
    const std::string extension = lower_extension(name);
    return extension == ".wav" || extension == ".ogg" || extension == ".oga" ||
           extension == ".flac" || extension == ".mp3";
}

std::string describe_sound_file(const GameFiles& files, std::string_view name) {
    const Decoder decoder(files, name);
    const auto seconds = [&](std::int64_t frames) {
        return static_cast<double>(frames) / decoder.rate();
    };
    std::string line = fmt::format(
        "{}, {} Hz, {}, {:.3f} seconds ({} frames)", decoder.format_name(), decoder.rate(),
        decoder.channels() == 1 ? "mono" : "stereo", seconds(decoder.frames()), decoder.frames());
    if (const auto loop = decoder.stored_loop())
        line += fmt::format(", loops from {:.3f} to {:.3f} seconds", seconds(loop->first),
                            seconds(loop->second));
    return line;
}

} // namespace afterglow::audio
