#include "afterglow/app/commands/commands.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

namespace afterglow::app {
namespace {

/// Finds now, and not after an hour of play, that a file has nowhere to go.
void check_outputs(const RunOptions& options) {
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

} // namespace

int run_game(const GameSource& source, const RunOptions& options, MakeDirector make_live) {
    if (options.backend == vm::Backend::native && !vm::native_available())
        throw Error("this CPU cannot run native code", "use `--vm interp`");
    check_outputs(options);
    platform::catch_signals();
    return options.headless ? run_headless(source, options)
                            : run_in_window(source, options, make_live);
}

} // namespace afterglow::app
