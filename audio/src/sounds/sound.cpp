#include "sounds/kinds.hpp"

#include <fmt/core.h>

namespace afterglow::audio {

void check_loop(double start, double end, double length, double shortest, std::string_view unit) {
    if (start >= 0 && end - start >= shortest && end <= length)
        return;
    throw Error(fmt::format("a loop from {:g} to {:g} does not fit a sound of {:g} {}", start, end,
                            length, unit),
                fmt::format("`loop_start` comes before `loop_end`, and both count {}", unit));
}

std::shared_ptr<const Sound> load_sound(Description description, const GameFiles& files,
                                        std::shared_ptr<const Sound> previous) {
    if (previous && previous->description() == description && previous->is_current(files))
        return previous;
    if (std::holds_alternative<Patch>(description.source))
        return make_patch_sound(std::move(description));
    if (std::holds_alternative<Song>(description.source))
        return make_song_sound(std::move(description));
    return load_file_sound(std::move(description), files);
}

} // namespace afterglow::audio
