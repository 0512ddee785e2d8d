#include "bake/assets.hpp"

#include "afterglow/audio/notation.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::app {
namespace {

constexpr std::size_t max_sounds = 4096;
constexpr std::size_t max_sound_bytes = std::size_t{1} << 30; // Of all of them together.
constexpr std::size_t max_arpeggio_steps = 1024;
constexpr int max_faulty_sounds = 50; // Each may have taken long to fail.

float bounded(const vm::PropertyValue& value, std::string_view name, float low, float high) {
    if (value.kind != vm::PropertyKind::number || !(value.number >= low && value.number <= high))
        throw Error(value.location,
                    fmt::format("`{}` must be a number from {} to {}", name, low, high));
    return value.number;
}

std::optional<float> bounded(const vm::Asset& asset, std::string_view name, float low, float high) {
    const vm::PropertyValue* value = asset.find(name);
    return value != nullptr ? std::optional(bounded(*value, name, low, high)) : std::nullopt;
}

std::optional<bool> switched(const vm::Asset& asset, std::string_view name) {
    const std::optional<float> value = bounded(asset, name, 0, 1);
    return value ? std::optional(*value != 0) : std::nullopt;
}

template <typename Owner>
Owner read_settings(const vm::Asset& asset, std::span<const audio::Setting<Owner>> settings) {
    Owner owner;
    for (const auto& [name, member, low, high, help] : settings)
        owner.*member = bounded(asset, name, low, high).value_or(owner.*member);
    return owner;
}

audio::Patch read_patch(const vm::Asset& asset) {
    audio::Patch patch = read_settings(asset, audio::patch_settings());
    if (const vm::PropertyValue* wave = asset.find("wave")) {
        const float number = wave->number;
        constexpr auto last = static_cast<float>(audio::Wave::noise);
        if (!(number >= 0 && number <= last) || number != std::floor(number))
            throw Error(wave->location, "`wave` must be SQUARE, SAW, TRIANGLE, SINE or NOISE");
        patch.wave = static_cast<audio::Wave>(static_cast<int>(number));
    }
    if (const vm::PropertyValue* arpeggio = asset.find("arpeggio")) {
        if (arpeggio->list.size() > max_arpeggio_steps)
            throw Error(arpeggio->location,
                        fmt::format("an arpeggio has at most {} steps", max_arpeggio_steps));
        for (const vm::PropertyValue& step : arpeggio->list)
            patch.arpeggio.push_back(bounded(step, "arpeggio", -96, 96));
    }
    patch.loop = switched(asset, "loop").value_or(false);
    return patch;
}

class SoundLoader {
public:
    SoundLoader(const vm::Program& program, const GameFiles& files) : files_(files) {
        for (const vm::Asset& asset : program.assets)
            if (asset.keyword == "sound" && asset.form == "synth")
                synths_[static_cast<float>(asset.number)] = &asset;
    }

    std::shared_ptr<const audio::Sound> load(const vm::Asset& asset,
                                             std::shared_ptr<const audio::Sound> previous) {
        auto sound = audio::load_sound(read_description(asset), files_, std::move(previous));
        bytes_ += sound->traits().bytes;
        return sound;
    }

    /// What the sounds so far keep, and what reading their songs has written.
    std::size_t bytes() const { return bytes_; }

private:
    audio::Track read_track(const vm::PropertyValue& value, audio::NotationReader& notation) const {
        const std::vector<vm::PropertyValue>& parts = value.list;
        const std::string hint =
            "write `track = { synth, \"notes\" }`; a volume and a pan may follow";
        if (parts.size() < 2 || parts.size() > 4 || parts[0].kind != vm::PropertyKind::asset ||
            parts[1].kind != vm::PropertyKind::string)
            throw Error(value.location, "a track needs an instrument and its notes", hint);
        const auto found = synths_.find(parts[0].number);
        if (parts[0].text != "sound" || found == synths_.end())
            throw Error(parts[0].location, "an instrument must be a `synth` sound", hint);

        const vm::Asset& instrument = *found->second;
        audio::Track track{read_patch(instrument), notation.read(parts[1].text, parts[1].location),
                           bounded(instrument, "volume", 0, audio::max_volume).value_or(1)};
        if (parts.size() > 2)
            track.volume *= bounded(parts[2], "volume", 0, audio::max_volume);
        if (parts.size() > 3)
            track.pan = bounded(parts[3], "pan", -1, 1);
        return track;
    }

    audio::Song read_song(const vm::Asset& asset) {
        audio::Song song = read_settings(asset, audio::song_settings());
        audio::NotationReader notation;
        for (const vm::Property& property : asset.properties) {
            if (property.name != "track")
                continue;
            song.tracks.push_back(read_track(property.value, notation));
            bytes_ += song.tracks.back().instrument.arpeggio.size() * sizeof(float);
        }
        bytes_ += notation.notes_written() * sizeof(audio::Note);
        return song;
    }

    audio::Description read_description(const vm::Asset& asset) {
        audio::Description description;
        if (asset.form == "synth")
            description.source = read_patch(asset);
        else if (asset.form == "song")
            description.source = read_song(asset);
        else
            description.source = asset.file;
        bounded(asset, "tempo", 10, 1000); // Only the beat clock reads a file's.
        description.loop_start = bounded(asset, "loop_start", 0, 1e6F);
        description.loop_end = bounded(asset, "loop_end", 0, 1e6F);
        description.loop = switched(asset, "loop");
        description.music = switched(asset, "music");
        description.volume = bounded(asset, "volume", 0, audio::max_volume).value_or(1);
        description.priority = bounded(asset, "priority", -1000, 1000).value_or(0);
        description.distance =
            bounded(asset, "distance", 0.001F, 1e6F).value_or(description.distance);
        return description;
    }

    const GameFiles& files_;
    std::map<float, const vm::Asset*> synths_; ///< By their numbers.
    std::size_t bytes_ = 0;
};

} // namespace

audio::Sounds bake_sounds(const vm::Program& program, const GameFiles& files,
                          Diagnostics& diagnostics, const audio::Sounds* previous) {
    audio::Sounds sounds;
    SoundLoader loader(program, files);
    std::set<std::string> reported; // A faulty synth is also a fault of each song that uses it.
    int faulty = 0;
    for (const vm::Asset& asset : program.assets) {
        if (asset.keyword != "sound")
            continue;
        if (asset.number > max_sounds) {
            diagnostics.error(asset.location,
                              fmt::format("a game has at most {} sounds", max_sounds));
            break;
        }
        sounds.resize(std::max<std::size_t>(sounds.size(), asset.number + 1));
        const bool was_loaded = previous != nullptr && asset.number < previous->size();
        try {
            sounds[asset.number] =
                loader.load(asset, was_loaded ? (*previous)[asset.number] : nullptr);
        } catch (const Error& error) {
            Diagnostic problem = error.at(asset.location);
            if (reported.insert(describe(problem)).second)
                diagnostics.add(std::move(problem));
            if (++faulty == max_faulty_sounds)
                break;
        }
        if (loader.bytes() > max_sound_bytes) {
            diagnostics.error(
                asset.location,
                fmt::format("the sounds take more than {} MB to load", max_sound_bytes >> 20),
                "declare each file once; a long one is streamed and takes none");
            break;
        }
    }
    return sounds;
}

} // namespace afterglow::app
