#include "studio.hpp"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace afterglow::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

} // namespace

std::uint32_t Studio::add(audio::Description description) {
    sounds.push_back(audio::load_sound(std::move(description), files));
    player.use(sounds);
    return sounds.size() - 1;
}

void Studio::write(const FileRecipe& recipe) const {
    SF_INFO info{.samplerate = recipe.rate,
                 .channels = recipe.channels,
                 .format = recipe.format != 0 ? recipe.format : SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
        sf_open((folder / recipe.name).c_str(), SFM_WRITE, &info), sf_close);
    REQUIRE(file);
    if (recipe.loop) {
        SF_INSTRUMENT instrument{.loop_count = 1};
        instrument.loops[0] = {SF_LOOP_FORWARD, recipe.loop->first, recipe.loop->second, 0};
        sf_command(file.get(), SFC_SET_INSTRUMENT, &instrument, sizeof instrument);
    }
    const std::int64_t frames = std::llround(recipe.seconds * recipe.rate);
    std::vector<float> samples;
    for (std::int64_t frame = 0; frame < frames; ++frame) {
        for (int channel = 0; channel < recipe.channels; ++channel)
            samples.push_back(recipe.signal(static_cast<double>(frame) / recipe.rate, channel));
        if (samples.size() >= 8192 || frame + 1 == frames) {
            sf_write_float(file.get(), samples.data(), std::ssize(samples));
            samples.clear();
        }
    }
}

std::uint32_t Studio::add(const FileRecipe& recipe, audio::Description description) {
    write(recipe);
    description.source = recipe.name;
    return add(std::move(description));
}

audio::VoiceId Studio::play(std::uint32_t sound, float volume, float pitch, float pan) {
    send({Action::play, ++last_voice_, sound, volume, pitch, pan});
    return last_voice_;
}

void Studio::run(double seconds) {
    std::vector<float> samples(2 * audio::output_rate / 60);
    for (auto ticks = std::lround(seconds * 60); ticks > 0; --ticks) {
        player.play(tick);
        player.render(samples);
        tick.commands.clear();
        tick.new_scene = false;
        ++tick.tick;
        for (std::size_t index = 0; index < samples.size(); index += 2) {
            left_.push_back(samples[index]);
            right_.push_back(samples[index + 1]);
        }
    }
}

Samples between(Samples all, double from, double to) {
    const std::size_t first = std::llround(from * audio::output_rate);
    const std::size_t end = std::llround(to * audio::output_rate);
    REQUIRE(end <= all.size());
    return all.subspan(first, end - first);
}

double sine(double frequency, double time) {
    return 0.5 * std::sin(turn * frequency * time);
}

audio::Description held_sine(float frequency) {
    return {audio::Patch{.wave = audio::Wave::sine, .freq = frequency, .loop = true}};
}

double peak(Samples samples) {
    double most = 0;
    for (const float sample : samples)
        most = std::isnan(sample) ? 1e9 : std::max<double>(most, std::abs(sample));
    return most;
}

double amplitude(Samples samples, double frequency) {
    const auto count = static_cast<double>(samples.size());
    std::complex<double> sum;
    double index = 0;
    for (const float sample : samples) {
        const double window = 1 - std::cos(turn * index / count);
        sum += std::polar(window, turn * frequency * index++ / audio::output_rate) * double{sample};
    }
    return 2 * std::abs(sum) / count;
}

double pitch(Samples samples) {
    std::vector<double> crossings;
    for (std::size_t index = 1; index < samples.size(); ++index) {
        if (samples[index - 1] < 0 && samples[index] >= 0)
            crossings.push_back(static_cast<double>(index) -
                                samples[index] / (samples[index] - samples[index - 1]));
    }
    REQUIRE(crossings.size() > 1);
    return audio::output_rate * static_cast<double>(crossings.size() - 1) /
           (crossings.back() - crossings.front());
}

double onset(Samples samples) {
    const auto first = std::ranges::find_if(samples, [](float x) { return std::abs(x) > 0.002F; });
    return static_cast<double>(first - samples.begin()) / audio::output_rate;
}

double roughness(Samples samples, double frequency) {
    const double factor = 2 * std::cos(turn * frequency / audio::output_rate);
    double most = 0;
    for (std::size_t index = 2; index < samples.size(); ++index)
        most = std::max(
            most, std::abs(samples[index] - factor * samples[index - 1] + samples[index - 2]));
    return most;
}

} // namespace afterglow::test
