#include "mixer/cue_history.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace afterglow::audio {
namespace {

constexpr std::size_t max_timelines = 512;
// Changes to a voice closer than this are kept as one, which makes the keyframes last five minutes.
constexpr double keyframe_seconds = 0.25;
constexpr std::size_t max_keyframes = 1200;

} // namespace

Cue CueHistory::Keyframe::at(double other_time) const {
    Cue moved = cue;
    moved.played = std::max(0.0, cue.played + (other_time - time) * cue.controls.pitch);
    return moved;
}

void CueHistory::start(double time, const Cue& cue) {
    if (timelines_.size() == max_timelines) {
        // The one that ended first goes. If none has ended, effects go before music, and released
        // loops before the others.
        timelines_.erase(std::ranges::min_element(timelines_, {}, [](const Timeline& timeline) {
            const Cue& last = timeline.keyframes.back().cue;
            return std::tuple(timeline.end, last.music, !last.released);
        }));
    }
    timelines_.push_back({time, {{time, cue}}});
}

std::vector<CueHistory::Timeline>::iterator CueHistory::find_playing(VoiceId voice) {
    return std::ranges::find_if(
        timelines_,
        [&](const Timeline& timeline) {
            return std::isinf(timeline.end) && timeline.keyframes.back().cue.voice == voice;
        });
}

bool CueHistory::rename(VoiceId voice, VoiceId name) {
    const auto timeline = find_playing(voice);
    if (timeline == timelines_.end())
        return false;
    for (Keyframe& keyframe : timeline->keyframes)
        keyframe.cue.voice = name;
    return true;
}

void CueHistory::apply(double time, const Command& command) {
    const auto timeline = find_playing(command.voice);
    if (timeline == timelines_.end())
        return;
    if (command.action == Action::stop) {
        timeline->end = time;
        return;
    }
    std::deque<Keyframe>& keyframes = timeline->keyframes;
    Cue cue = keyframes.back().at(time);
    cue.controls.apply(command);
    if (command.action == Action::release && !cue.released)
        cue.released = cue.played;
    else if (cue.controls == keyframes.back().cue.controls)
        return;
    if (keyframes.size() > 1 && time - keyframes[keyframes.size() - 2].time < keyframe_seconds)
        keyframes.pop_back();
    if (keyframes.size() == max_keyframes)
        keyframes.pop_front();
    keyframes.push_back({time, cue});
}

std::vector<Cue> CueHistory::cues_at(double time) const {
    std::vector<Cue> cues;
    for (const Timeline& timeline : timelines_) {
        if (timeline.start > time || timeline.end <= time)
            continue;
        const auto later = std::ranges::upper_bound(timeline.keyframes, time, {}, &Keyframe::time);
        cues.push_back((later == timeline.keyframes.begin() ? later : later - 1)->at(time));
    }
    return cues;
}

void CueHistory::rewind(double time) {
    std::erase_if(timelines_, [&](const Timeline& timeline) { return timeline.start >= time; });
    for (Timeline& timeline : timelines_) {
        if (timeline.end >= time)
            timeline.end = std::numeric_limits<double>::infinity();
        while (timeline.keyframes.size() > 1 && timeline.keyframes.back().time >= time)
            timeline.keyframes.pop_back();
    }
}

} // namespace afterglow::audio
