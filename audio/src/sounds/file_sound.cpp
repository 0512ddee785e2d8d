// A sound file, with its intro, loop and tail.
#include "files/pages.hpp"
#include "sounds/kinds.hpp"
#include "sounds/segments.hpp"

namespace afterglow::audio {
namespace {

// Unless the script says otherwise, a file that is at least this long counts as music.
constexpr double music_seconds = 30;
constexpr double looping_music_seconds = 10;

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
          pages_(SoundFile(files, name())), segments_(find_segments()) {
        const FileFacts& facts = pages_.facts();
        const double seconds = static_cast<double>(facts.frames) / facts.rate;
        const bool is_long = seconds >= (segments_.loops() ? looping_music_seconds : music_seconds);
        traits_ = {facts.rate,
                   facts.channels,
                   seconds,
                   segments_.loops(),
                   description().music.value_or(is_long),
                   pages_.bytes()};
    }

    std::unique_ptr<Stream> open() const override;
    bool is_current(const GameFiles& files) const override {
        return stamp_of(files, name()) == stamp_;
    }

private:
    const std::string& name() const { return std::get<std::string>(description().source); }

    Segments find_segments() const {
        const Description& asked = description();
        const FileFacts& facts = pages_.facts();
        const bool stored = facts.loop_end > 0;
        const auto length = static_cast<double>(facts.frames);
        if (!asked.loop.value_or(stored || asked.loop_start || asked.loop_end))
            return Segments(length);
        const double rate = facts.rate;
        double start = static_cast<double>(facts.loop_start);
        double end = stored ? static_cast<double>(facts.loop_end) : length;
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

    std::pair<std::filesystem::file_time_type, std::uintmax_t> stamp_;
    Pages pages_;
    Segments segments_;
};

class FileStream final : public Stream {
public:
    FileStream(const Pages& pages, const Segments& segments)
        : reader_(pages), channels_(pages.facts().channels), segments_(segments) {}

    std::size_t read(std::int64_t first, std::span<float> samples) override {
        const auto wanted = static_cast<std::int64_t>(samples.size()) / channels_;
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
            std::copy_n(reader_.page(place / page_frames).begin() + place % page_frames * channels_,
                        count * channels_, samples.begin() + done * channels_);
            done += count;
        }
        return done;
    }

    void release(std::int64_t frame) override { segments_.release(static_cast<double>(frame)); }

private:
    PageReader reader_;
    int channels_;
    Segments segments_;
};

std::unique_ptr<Stream> FileSound::open() const {
    return std::make_unique<FileStream>(pages_, segments_);
}

} // namespace

std::shared_ptr<const Sound> load_file_sound(Description description, const GameFiles& files) {
    return std::make_shared<FileSound>(std::move(description), files);
}

} // namespace afterglow::audio
