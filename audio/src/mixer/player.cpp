#include "afterglow/audio/player.hpp"

#include "mixer/cue_history.hpp"
#include "mixer/mixer.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

namespace afterglow::audio {
namespace {

constexpr float slowest_speed = 1.0F / 16;
constexpr float scene_fade_seconds = 0.25F;
constexpr float pause_fade_frames = 480;
constexpr VoiceId first_spare_id = VoiceId{1} << 31;

} // namespace

struct Player::Parts {
    using Message = std::variant<Sounds, TickSound>;

    std::mutex mutex;
    std::vector<Message> inbox;
    std::atomic<float> speed = 1;

    // The rest belongs to the thread that renders.
    std::vector<Message> messages; ///< Changes places with the inbox, so neither grows anew.
    Mixer mixer;
    CueHistory history;
    std::uint64_t next_tick = 0;
    double next_time = 0;
    bool stepped_while_paused = false;
    float level = 1;                  ///< Falls to 0 for a pause.
    std::vector<Cue> inherited_music; ///< Still playing from an earlier scene.
    VoiceId spare_id = first_spare_id;

    void post(Message message) {
        const std::scoped_lock lock(mutex);
        inbox.push_back(std::move(message));
    }

    void jump(double time) {
        mixer.stop_all();
        history.rewind(time);
        inherited_music.clear();
        for (const Cue& cue : history.cues_at(time))
            mixer.start(cue, 0);
    }

    void apply(double time, const Command& command) {
        history.apply(time, command);
        mixer.apply(command);
    }

    /// A new scene has lost the variables that held its voices, so nothing could end a loop.
    void enter_scene(double time) {
        inherited_music.clear();
        for (const Cue& cue : history.cues_at(time)) {
            if (cue.music)
                inherited_music.push_back(cue);
            else if (!cue.released)
                apply(time,
                      {.action = Action::stop, .voice = cue.voice, .seconds = scene_fade_seconds});
        }
    }

    /// Ids are used again in a long run, and music or a loop may still be playing under an old one.
    /// That voice gets an id that no game uses, so that commands reach only the new voice.
    void free_id(VoiceId voice) {
        if (!history.rename(voice, spare_id))
            return;
        mixer.rename(voice, spare_id);
        for (Cue& cue : inherited_music)
            if (cue.voice == voice)
                cue.voice = spare_id;
        ++spare_id;
    }

    void start(double time, const Command& command) {
        const Sound* sound = mixer.find_sound(command.sound);
        if (sound == nullptr)
            return;
        // A `start` block runs again in each scene, and must not pile its music up.
        std::erase_if(inherited_music, [&](const Cue& earlier) {
            if (earlier.sound == command.sound)
                apply(time, {.action = Action::stop,
                             .voice = earlier.voice,
                             .seconds = scene_fade_seconds});
            return earlier.sound == command.sound;
        });
        free_id(command.voice);
        Cue cue{command.voice, command.sound,
                command.action == Action::music || sound->traits().music};
        cue.controls.apply(command);
        if (cue.music || sound->traits().loops)
            history.start(time, cue);
        mixer.start(cue, command.seconds);
    }

    void run(const TickSound& tick) {
        const double time = static_cast<double>(tick.tick) / tick.rate;
        if (tick.tick != next_tick)
            jump(time);
        next_tick = tick.tick + 1;
        next_time = static_cast<double>(next_tick) / tick.rate;
        if (level == 0)
            stepped_while_paused = true;
        mixer.settings().volumes = tick.volumes;
        mixer.settings().listener = tick.listener;
        if (tick.new_scene)
            enter_scene(time);
        for (const Command& command : tick.commands)
            if (command.action == Action::play || command.action == Action::music)
                start(time, command);
            else
                apply(time, command);
    }

    void read_inbox() {
        {
            const std::scoped_lock lock(mutex);
            messages.swap(inbox);
        }
        for (Message& message : messages)
            if (auto* sounds = std::get_if<Sounds>(&message))
                mixer.use(std::move(*sounds));
            else
                run(std::get<TickSound>(message));
        messages.clear();
    }
};

Player::Player() : parts_(std::make_unique<Parts>()) {}
Player::~Player() = default;

void Player::use(Sounds sounds) {
    parts_->post(std::move(sounds));
}

void Player::play(const TickSound& tick) {
    parts_->post(tick);
}

void Player::set_speed(float speed) {
    parts_->speed = speed > 0 ? within(speed, slowest_speed, max_pitch) : 0;
}

void Player::render(std::span<float> samples) {
    Parts& parts = *parts_;
    const float speed = parts.speed;
    if (speed > 0) {
        parts.mixer.settings().speed = speed;
        if (std::exchange(parts.stepped_while_paused, false))
            parts.jump(parts.next_time);
        parts.level = std::max(parts.level, 1 / pause_fade_frames);
    }
    parts.read_inbox();

    // A pause mixes only until it has faded out. From then on the voices stand still.
    std::size_t frames = samples.size() / 2;
    if (speed == 0) {
        const auto fading = static_cast<std::size_t>(parts.level * pause_fade_frames) + 1;
        frames = parts.level > 0 ? std::min(frames, fading) : 0;
    }
    std::ranges::fill(samples.subspan(2 * frames), 0.0F);
    parts.mixer.render(samples.first(2 * frames));
    const float change = (speed > 0 ? 1.0F : -1.0F) / pause_fade_frames;
    for (std::size_t frame = 0; frame < frames && (parts.level < 1 || speed == 0); ++frame) {
        parts.level = within(parts.level + change, 0, 1);
        samples[2 * frame] *= parts.level;
        samples[2 * frame + 1] *= parts.level;
    }
}

} // namespace afterglow::audio
