// The README and the pages of docs/, against the engine.
#include "afterglow/app/bake/bake.hpp"
#include "afterglow/player/simulation.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <cctype>
#include <set>

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using namespace afterglow::test;

namespace {

std::vector<std::filesystem::path> manual_pages() {
    std::vector<std::filesystem::path> pages = {source_folder() / "README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs"))
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    return pages;
}

std::vector<std::string> texts_between(const std::string& page, std::string_view opening,
                                       std::string_view closing) {
    std::vector<std::string> texts;
    for (std::size_t at = page.find(opening); at != std::string::npos;
         at = page.find(opening, at)) {
        at += opening.size();
        texts.push_back(page.substr(at, page.find(closing, at) - at));
    }
    return texts;
}

std::set<std::string> anchors_of(const std::filesystem::path& page) {
    std::set<std::string> anchors;
    for (const std::string& heading : texts_between(contents_of(page), "## ", "\n")) {
        std::string anchor;
        for (const unsigned char letter : heading)
            if (letter == ' ' || letter == '-' || std::isalnum(letter) != 0)
                anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
        anchors.insert(anchor);
    }
    return anchors;
}

} // namespace

TEST_CASE("each script in the manual runs") {
    int examples = 0;
    for (const std::filesystem::path& page : manual_pages()) {
        if (page.filename() == "reference.md")
            continue; // Its examples are tested from the tables that it is made of.
        for (const std::string& example : texts_between(contents_of(page), "```c\n", "```")) {
            INFO(page << '\n' << example);
            const ScratchFolder folder;
            Diagnostics diagnostics;
            const auto game =
                bake_parts(find_game(folder.write("game.glow", example)), diagnostics);
            INFO(describe(diagnostics));
            REQUIRE(game != nullptr);
            if (example.find(".wav\"") != std::string::npos)
                continue; // The manual comes with no sound files.
            CHECK(diagnostics.all().empty());
            Simulation simulation(game, {}, 0, {});
            for (int tick = 0; tick < 10; ++tick)
                REQUIRE_FALSE(simulation.tick({}).fault);
            ++examples;
        }
    }
    CHECK(examples > 20);
}

TEST_CASE("each link in the manual leads somewhere") {
    for (const std::filesystem::path& page : manual_pages()) {
        for (const std::string& link : texts_between(contents_of(page), "](", ")")) {
            if (link.starts_with("http") || link.find(' ') != std::string::npos)
                continue; // An address elsewhere, or a lambda in an example.
            INFO(page << ": " << link);
            const std::size_t mark = link.find('#');
            const auto target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
            CHECK(std::filesystem::exists(target));
            if (mark != std::string::npos)
                CHECK(anchors_of(target).contains(link.substr(mark + 1)));
        }
    }
}
