#include "afterglow/audio/describe_file.hpp"

#include "files/sound_file.hpp"

#include <fmt/core.h>

namespace afterglow::audio {

bool is_sound_file(std::string_view name) {
    const std::string extension = lower_extension(name);
    return extension == ".wav" || extension == ".ogg" || extension == ".oga" ||
           extension == ".flac" || extension == ".mp3";
}

std::string describe_sound_file(const GameFiles& files, std::string_view name) {
    const FileFacts facts = SoundFile(files, name).facts();
    const auto seconds = [&](std::int64_t frames) {
        return static_cast<double>(frames) / facts.rate;
    };
    std::string line =
        fmt::format("{}, {} Hz, {}, {:.3f} seconds ({} frames)", facts.format_name, facts.rate,
                    facts.channels == 1 ? "mono" : "stereo", seconds(facts.frames), facts.frames);
    if (facts.loop_end > 0)
        line += fmt::format(", loops from {:.3f} to {:.3f} seconds", seconds(facts.loop_start),
                            seconds(facts.loop_end));
    return line;
}

} // namespace afterglow::audio
