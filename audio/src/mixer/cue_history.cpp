#include "mixer/cue_history.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace afterglow::audio {
namespace {

constexpr std::size_t max_lives = 512;
// Changes to a voice closer than this are kept as one, which makes the moments last five minutes.
constexpr double moment_seconds = 0.25;
constexpr std::size_t max_moments = 1200;

} // namespace

Cue CueHistory::Moment::at(double other_time) const {
    Cue moved = cue;
    moved.played = std::max(0.0, cue.played + (other_time - time) * cue.controls.pitch);
    return moved;
}

void CueHistory::start(double time, const Cue& cue) {
    if (lives_.size() == max_lives) {
        lives_.erase(std::ranges::min_element(
            lives_, {},
            [](const Life& life) {
                const Cue& last = life.moments.back().cue;
                return std::tuple(life.end, last.music, !last.released);
            }));
    }
    lives_.push_back({time, {{time, cue}}});
}

std::vector<CueHistory::Life>::iterator CueHistory::find_living(VoiceId voice) {
    return std::ranges::find_if(
        lives_,
        [&](const Life& life) {
            return std::isinf(life.end) && life.moments.back().cue.voice == voice;
        });
}

bool CueHistory::rename(VoiceId voice, VoiceId name) {
    const auto life = find_living(voice);
    if (life == lives_.end())
        return false;
    for (Moment& moment : life->moments)
        moment.cue.voice = name;
    return true;
}

void CueHistory::apply(double time, const Command& command) {
    const auto life = find_living(command.voice);
    if (life == lives_.end())
        return;
    if (command.action == Action::stop) {
        life->end = time;
        return;
    }
    std::deque<Moment>& moments = life->moments;
    Cue cue = moments.back().at(time);
    cue.controls.apply(command);
    if (command.action == Action::release && !cue.released)
        cue.released = cue.played;
    else if (cue.controls == moments.back().cue.controls)
        return;
    if (moments.size() > 1 && time - moments[moments.size() - 2].time < moment_seconds)
        moments.pop_back();
    if (moments.size() == max_moments)
        moments.pop_front();
    moments.push_back({time, cue});
}

std::vector<Cue> CueHistory::cues_at(double time) const {
    std::vector<Cue> cues;
    for (const Life& life : lives_) {
        if (life.start > time || life.end <= time)
            continue;
        const auto later = std::ranges::upper_bound(life.moments, time, {}, &Moment::time);
        cues.push_back((later == life.moments.begin() ? later : later - 1)->at(time));
    }
    return cues;
}

void CueHistory::rewind(double time) {
    std::erase_if(lives_, [&](const Life& life) { return life.start >= time; });
    for (Life& life : lives_) {
        if (life.end >= time)
            life.end = std::numeric_limits<double>::infinity();
        while (life.moments.size() > 1 && life.moments.back().time >= time)
            life.moments.pop_back();
    }
}

} // namespace afterglow::audio
