// Plays a song by starting a Tone for each note as its time comes. Notes ring on over the seam of
// the loop, and time is never rounded but to place a note, so a song keeps to the beat clock.
#include "sounds/kinds.hpp"
#include "sounds/segments.hpp"
#include "sounds/tone.hpp"

#include <fmt/core.h>

#include <array>
#include <numbers>
#include <utility>

namespace afterglow::audio {
namespace {

constexpr std::size_t max_tones = 64;
constexpr double look_back_seconds = 8; // For notes still sounding where a song is taken up.
constexpr double longest_echo_seconds = 2;
constexpr double step_tolerance = 1e-6; // Sums of thirds of a step are not exact.
constexpr float song_level = 0.6F;

struct Event {
    Note note;
    const Track* track;
};

/// Every note of a song in order of time, with the shorter tracks repeated.
std::vector<Event> lay_out(const Song& song, double steps) {
    std::vector<Event> events;
    for (const Track& track : song.tracks) {
        const Phrase& phrase = track.phrase;
        for (double start = 0; start < steps && !phrase.notes.empty(); start += phrase.steps) {
            for (Note note : phrase.notes) {
                note.start += start;
                if (note.start < steps - step_tolerance)
                    events.push_back({note, &track});
            }
            if (events.size() > max_song_notes)
                throw Error(fmt::format("this song has more than {} notes", max_song_notes),
                            "a short track repeats to the length of the longest");
        }
    }
    std::ranges::stable_sort(events, {}, [](const Event& event) { return event.note.start; });
    return events;
}

/// Each echo comes from the other side than the one before, and is a little duller.
class Echo {
public:
    explicit Echo(const Song& song) : feedback_(song.echo) {
        const double seconds = std::min(song.echo_time * 60.0 / song.tempo, longest_echo_seconds);
        if (feedback_ > 0)
            line_.resize(static_cast<std::size_t>(seconds * output_rate));
    }

    /// Frames until the last echo is 70 dB down.
    double tail() const {
        return line_.empty() ? 0
                             : static_cast<double>(line_.size()) * (1 - 8 / std::log(feedback_));
    }

    void add_to(std::span<float> samples) {
        for (std::size_t index = 0; !line_.empty() && index < samples.size(); index += 2) {
            auto& [left, right] = line_[next_];
            const float middle = (samples[index] + samples[index + 1]) / 2;
            // Echoes of the bass would only muddy it.
            bass_ += (middle - bass_) * 0.04F;
            dulled_ += (middle - bass_ + right - dulled_) * 0.45F;
            samples[index] += left;
            samples[index + 1] += right;
            right = left * feedback_;
            left = dulled_ * feedback_;
            next_ = next_ + 1 == line_.size() ? 0 : next_ + 1;
        }
    }

private:
    float feedback_;
    std::vector<std::array<float, 2>> line_;
    std::size_t next_ = 0;
    float bass_ = 0;
    float dulled_ = 0;
};

double frames_per_step(const Song& song) {
    return 60.0 * output_rate / song.tempo / song.steps;
}

class SongStream final : public Stream {
public:
    SongStream(const Song& song, std::span<const Event> events, const Segments& segments)
        : song_(song), events_(events), segments_(segments), step_(frames_per_step(song)),
          echo_(song) {}

    std::size_t read(std::int64_t first, std::span<float> samples) override {
        const std::size_t frames = samples.size() / 2;
        const auto now = static_cast<double>(first);
        if (!std::exchange(begun_, true)) {
            const double played = std::max(0.0, now - look_back_seconds * output_rate) / step_;
            pass_ = segments_.pass_at(played);
            skip_to(played - segments_.run(pass_).delay);
        }
        start_notes(now, now + static_cast<double>(frames));
        std::ranges::fill(samples, 0.0F);
        for (Sounding& sounding : sounding_)
            mix(sounding, first, samples);
        std::erase_if(sounding_, [&](const Sounding& sounding) {
            return sounding.end() <= now + static_cast<double>(frames);
        });
        echo_.add_to(samples);

        const double end = std::max(segments_.total() * step_, last_end_ + echo_.tail());
        return static_cast<std::size_t>(std::clamp(end - now, 0.0, static_cast<double>(frames)));
    }

    void release(std::int64_t frame) override {
        segments_.release(static_cast<double>(frame) / step_);
    }

private:
    struct Sounding {
        Tone tone;
        std::int64_t start;
        float left;
        float right;

        double end() const { return static_cast<double>(start) + tone.length(); }
    };

    void skip_to(double step) {
        next_ = std::ranges::partition_point(
                    events_,
                    [&](const Event& event) { return event.note.start < step - step_tolerance; }) -
                events_.begin();
    }

    double swung(double step) const {
        return step + song_.swing * (1 - std::abs(std::fmod(step, 2.0) - 1));
    }

    void start_notes(double now, double end) {
        for (;;) {
            const Segments::Run run = segments_.run(pass_);
            if (next_ < events_.size() && events_[next_].note.start < run.end - step_tolerance) {
                const double start = (run.delay + swung(events_[next_].note.start)) * step_;
                if (std::round(start) >= end)
                    return;
                start_note(events_[next_++], std::round(start), now);
            } else if (!segments_.is_last(pass_) && (run.delay + run.end) * step_ < end) {
                skip_to(segments_.run(++pass_).start);
            } else {
                return;
            }
        }
    }

    void start_note(const Event& event, double start, double now) {
        const auto& [note, track] = event;
        const double shift = note.pitched ? std::exp2(song_.transpose / 12.0) : 1;
        Tone tone(track->instrument, note.frequency(track->instrument.freq) * shift,
                  note.held * step_ / output_rate);
        if (start + tone.length() <= now || sounding_.size() == max_tones)
            return;
        const float angle = (track->pan + 1) * std::numbers::pi_v<float> / 4;
        const float volume = song_level * note.volume * track->volume;
        sounding_.push_back({std::move(tone), static_cast<std::int64_t>(start),
                             volume * std::cos(angle), volume * std::sin(angle)});
        last_end_ = std::max(last_end_, sounding_.back().end());
    }

    void mix(Sounding& sounding, std::int64_t first, std::span<float> samples) {
        const std::int64_t wait = std::max<std::int64_t>(0, sounding.start - first);
        samples = samples.subspan(2 * wait);
        mono_.resize(samples.size() / 2);
        sounding.tone.render(first + wait - sounding.start, mono_);
        for (std::size_t frame = 0; frame < mono_.size(); ++frame) {
            samples[2 * frame] += mono_[frame] * sounding.left;
            samples[2 * frame + 1] += mono_[frame] * sounding.right;
        }
    }

    const Song& song_;
    std::span<const Event> events_;
    Segments segments_;
    double step_; ///< In frames.
    Echo echo_;
    bool begun_ = false;
    double pass_ = 0;
    std::size_t next_ = 0;
    double last_end_ = 0;
    std::vector<Sounding> sounding_;
    std::vector<float> mono_;
};

class SongSound final : public Sound {
public:
    explicit SongSound(Description source) : Sound(std::move(source)) {
        double steps = 0;
        for (const Track& track : song().tracks)
            steps = std::max(steps, track.phrase.steps);
        if (steps < 1)
            throw Error("this song is not even a step long",
                        "give it notes: `track = { instrument, \"c d e . g - -\" }`");
        events_ = lay_out(song(), steps);
        segments_ = Segments(steps);
        if (description().loop.value_or(true)) {
            const double beat = song().steps;
            const double start = description().loop_start.value_or(0);
            const double end = description().loop_end ? *description().loop_end : steps / beat;
            check_loop(start, end, steps / beat + step_tolerance, 0.99 / beat, "beats");
            check_density(start * beat, end * beat);
            segments_ = Segments(steps, start * beat, end * beat);
        }
        traits_ = {.channels = 2,
                   .seconds = steps * frames_per_step(song()) / output_rate,
                   .loops = segments_.loops(),
                   .music = description().music.value_or(true),
                   .bytes = events_.size() * sizeof(Event)};
    }

    std::unique_ptr<Stream> open() const override {
        return std::make_unique<SongStream>(song(), events_, segments_);
    }

private:
    const Song& song() const { return std::get<Song>(description().source); }

    /// A short, crowded loop would take longer to mix than to hear.
    void check_density(double start, double end) const {
        const auto notes = std::ranges::count_if(events_, [&](const Event& event) {
            return event.note.start >= start - step_tolerance && event.note.start < end;
        });
        const double seconds = (end - start) * frames_per_step(song()) / output_rate;
        if (static_cast<double>(notes) > max_notes_a_second * seconds)
            throw Error(fmt::format("this song loops over {} notes a second", max_notes_a_second));
    }

    std::vector<Event> events_;
    Segments segments_{1};
};

} // namespace

double Note::frequency(double own) const {
    if (!pitched)
        return own * std::exp2(std::clamp(semitones / 12.0, -20.0, 20.0));
    constexpr std::array<int, 7> white_keys{0, 2, 4, 5, 7, 9, 11};
    const auto key = static_cast<int>(std::clamp(degree, 0.0F, 100.0F));
    const int octave = key / 7;
    const double above_a4 = 12.0 * octave + white_keys[key % 7] + semitones - 57;
    return 440 * std::exp2(std::clamp(above_a4 / 12, -20.0, 20.0));
}

std::shared_ptr<const Sound> make_song_sound(Description description) {
    return std::make_shared<SongSound>(std::move(description));
}

} // namespace afterglow::audio
