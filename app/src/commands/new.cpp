#include "afterglow/app/commands/commands.hpp"

#include "afterglow/core/letter_case.hpp"
#include "afterglow/core/terminal.hpp"
#include "afterglow/platform/files.hpp"

#include <fmt/core.h>

#include <random>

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

/// It begins with the title's plain letters, so that a player can find the game's data folder.
std::string random_id(std::string_view title) {
    constexpr std::size_t most_letters = 20;
    std::string letters;
    for (const char letter : lower_case(std::string(title)))
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            letters += letter;
    return fmt::format("{}-{:08x}", letters.empty() ? "game" : letters.substr(0, most_letters),
                       std::random_device()());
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

    const std::string title = as_title(std::filesystem::canonical(folder).filename().string());
    std::string script(embedded::starter_script());
    constexpr std::string_view placeholder = R"(title = "TITLE", id = "ID")";
    script.replace(script.find(placeholder), placeholder.size(),
                   fmt::format(R"(title = "{}", id = "{}")", title, random_id(title)));
    platform::write_file(folder / "game.glow", script);
    platform::write_file(folder / "scene.glsl", embedded::starter_shader());
    notify(fmt::format("wrote game.glow and scene.glsl in `{}`; `afterglow run` plays that folder",
                       folder.string()));
    return 0;
}

} // namespace afterglow::app
