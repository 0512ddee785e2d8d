#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>

namespace afterglow::embedded {
std::string_view starter_script();
std::string_view starter_shader();
} // namespace afterglow::embedded

namespace afterglow::app {
namespace {

/// A folder's name as the inside of a string literal: what would end or change one is left out.
std::string as_title(std::string name) {
    std::erase_if(name, [](unsigned char letter) {
        return letter < ' ' || std::string_view("\"\\{}\x7f").find(static_cast<char>(letter)) !=
                                   std::string_view::npos;
    });
    return name;
}

} // namespace

int write_new_game(const std::filesystem::path& folder) {
    std::error_code failure;
    for (const char* name : {"game.glow", "game.source", "scene.glsl"}) {
        if (std::filesystem::exists(std::filesystem::symlink_status(folder / name, failure))) {
            throw Error(fmt::format("`{}` exists already", (folder / name).string()),
                        "name a new folder: nothing is ever overwritten");
        }
    }
    std::filesystem::create_directories(folder, failure);
    if (failure)
        throw Error(fmt::format("cannot make `{}`: {}", folder.string(), failure.message()));

    constexpr std::string_view placeholder = "TITLE";
    std::string script(embedded::starter_script());
    script.replace(script.find(placeholder), placeholder.size(),
                   as_title(std::filesystem::canonical(folder).filename().string()));
    write_file(folder / "game.glow", script);
    write_file(folder / "scene.glsl", embedded::starter_shader());
    notify(fmt::format("wrote game.glow and scene.glsl in `{}`; `afterglow run` plays that folder",
                       folder.string()));
    return 0;
}

} // namespace afterglow::app
