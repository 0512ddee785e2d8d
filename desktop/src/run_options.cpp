#include "afterglow/desktop/run_options.hpp"

#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>

namespace afterglow::desktop {

void check_options(const RunOptions& options) {
    if (options.backend == vm::Backend::native && !vm::native_available())
        throw Error("this CPU cannot run native code", "use `--vm interp`");
    for (const std::filesystem::path& file :
         {options.record, options.screenshot, options.video, options.wav, options.stats}) {
        std::error_code failure;
        if (std::filesystem::is_directory(file, failure))
            throw Error(fmt::format("cannot write `{}`: it is a folder", file.string()));
        if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path(), failure)) {
            throw Error(fmt::format("cannot write `{}`: there is no folder `{}`", file.string(),
                                    file.parent_path().string()));
        }
    }
}

player::SessionOptions session_options(const RunOptions& options) {
    player::SessionOptions session{.backend = options.backend,
                                   .wide = options.wide,
                                   .ticks = options.ticks,
                                   .seed = options.seed,
                                   .replay_name = options.replay.string(),
                                   .records = !options.record.empty(),
                                   .logged_pools = options.logged_pools};
    if (session.replays())
        session.replay =
            read_recording(read_file(options.replay, max_recording_bytes), session.replay_name);
    // In a window, the player takes over where a recording ends.
    if (!session.ticks && (options.headless || !options.video.empty()))
        session.ticks = session.replay.end;
    return session;
}

render::Size output_size(const RunOptions& options, const player::Game& game) {
    return options.size.value_or(player::usual_size(game));
}

} // namespace afterglow::desktop
