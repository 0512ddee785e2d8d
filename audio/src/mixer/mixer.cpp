#include "mixer/mixer.hpp"

#include "afterglow/audio/player.hpp"
#include "afterglow/core/float_mode.hpp"

#include <algorithm>

namespace afterglow::audio {
namespace {

constexpr std::size_t block_frames = 200;
constexpr std::size_t max_sources = 2 * max_voices; // Those fading out count too.
// OpenAL's limiter holds peaks close to 1, and the last step is kept clear of full scale.
constexpr float output_level = 0.97F;

} // namespace

Mixer::Mixer() : context_(Context::open_loopback(max_sources)) {}

Mixer::~Mixer() {
    const Context::Use use(*context_);
    voices_.clear();
}

const Sound* Mixer::find_sound(std::uint32_t number) const {
    return number < sounds_.size() ? sounds_[number].get() : nullptr;
}

void Mixer::use(Sounds sounds) {
    sounds_ = std::move(sounds);
    std::vector<Cue> changed;
    for (const auto& voice : voices_) {
        const bool lasts = voice->cue().music || voice->sound().traits().loops;
        if (lasts && !voice->is_stopping() && find_sound(voice->cue().sound) != &voice->sound()) {
            changed.push_back(voice->cue());
            voice->stop(0);
        }
    }
    for (const Cue& cue : changed)
        start(cue, 0);
}

bool Mixer::make_room(const Sound& sound, bool music) {
    std::erase_if(voices_, [](const auto& voice) { return voice->is_over_unheard(); });
    if (voices_.size() < max_voices)
        return true;
    std::vector<float> copies(sounds_.size() + 1);
    const auto copies_of = [&](const Voice& voice) -> float& {
        return copies[std::min<std::size_t>(voice.cue().sound, sounds_.size())];
    };
    std::size_t playing = 0;
    for (const auto& voice : voices_) {
        playing += voice->is_stopping() ? 0 : 1;
        copies_of(*voice) += 1;
    }
    if (voices_.size() == max_sources) {
        const Context::Use use(*context_);
        voices_.erase(std::ranges::find_if(voices_, &Voice::is_stopping));
    }
    if (playing < max_voices)
        return true;

    // One of many voices of the same sound is missed less than the only one of another.
    Voice* least = nullptr;
    std::pair<float, double> least_rank;
    for (const auto& voice : voices_) {
        if (voice->is_stopping() || voice->cue().music)
            continue;
        const std::pair rank(voice->sound().description().priority,
                             voice->audibility(settings_) / copies_of(*voice));
        if (least == nullptr || rank < least_rank) {
            least = voice.get();
            least_rank = rank;
        }
    }
    if (least == nullptr || (!music && least_rank.first > sound.description().priority))
        return false;
    least->stop(0);
    return true;
}

void Mixer::start(const Cue& cue, float fade_seconds) {
    const Sound* sound = find_sound(cue.sound);
    if (sound != nullptr && make_room(*sound, cue.music))
        voices_.push_back(std::make_unique<Voice>(sounds_[cue.sound], cue, fade_seconds));
}

void Mixer::apply(const Command& command) {
    // The newest, since one that it replaced may still be fading out under the same id.
    const auto found = std::find_if(voices_.rbegin(), voices_.rend(), [&](const auto& voice) {
        return voice->cue().voice == command.voice;
    });
    if (found != voices_.rend())
        (*found)->apply(command);
}

void Mixer::rename(VoiceId voice, VoiceId name) {
    for (const auto& playing : voices_)
        if (playing->cue().voice == voice)
            playing->rename(name);
}

void Mixer::stop_all() {
    for (const auto& voice : voices_)
        voice->stop(0);
}

void Mixer::render(std::span<float> samples) {
    const Context::Use use(*context_);
    const FlushingFloatMode no_denormals;
    while (!samples.empty()) {
        const std::span<float> block = samples.first(std::min(samples.size(), 2 * block_frames));
        std::erase_if(voices_, [&](const auto& voice) {
            return !voice->prepare(block.size() / 2, settings_, scratch_);
        });
        context_->render(block);
        for (float& sample : block)
            sample = std::clamp(sample * output_level, -1.0F, 1.0F);
        samples = samples.subspan(block.size());
    }
}

} // namespace afterglow::audio
