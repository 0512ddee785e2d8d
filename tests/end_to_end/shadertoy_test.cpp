// What a lone shader learns of the keyboard and the calendar, from the command line.
#include "afterglow/render/image.hpp"
#include "afterglow/render/image_files.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"

#include <ctime>

using namespace afterglow;
using namespace afterglow::test;

namespace {

/// The red, green and blue of the last picture of a replay.
std::vector<int> replayed_color(const std::string& shader, const std::string& recording,
                                const Launch& launch = {}) {
    const ScratchFolder folder;
    const Outcome outcome = run_afterglow(
        {"run", folder.write("toy.glsl", shader), "--headless", "--size", "2x2", "--replay",
         folder.write("run.txt", recording), "--screenshot", folder / "shot.png"},
        launch);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    const auto image = render::load_image(GameFiles(folder.path()), "shot.png");
    return {image->pixels.begin(), image->pixels.begin() + 3};
}

const char* const calendar_shader =
    "void mainImage(out vec4 c, vec2 p) { c.rgb = vec3(iDate.yz, floor(iDate.w / 3600.)) / 255.; }";

} // namespace

TEST_CASE("a key is held while it is down, pressed for one picture, and toggled by each press") {
    // Each channel counts the pictures in which its row was on.
    const std::string shader = R"(
        #iChannel1 "keyboard"
        #define KEY(row) texelFetch(iChannel1, ivec2(65, row), 0).x
        void mainImage(out vec4 c, vec2 p) {
            c = texture(iChannel0, p) + vec4(KEY(0), KEY(1), KEY(2), 0) / 255.;
        })";
    CHECK(replayed_color(shader, "1 +KEY_A\n4 -KEY_A\n8 +KEY_A\n10 -KEY_A\nend 12") ==
          std::vector{5, 2, 7});
}

TEST_CASE("iDate is local time in a window, and the same wherever its recording is replayed") {
    const ScratchFolder folder;
    const Display display;
    Launch east = display.launch();
    east.environment["TZ"] = "EAST-13";
    const std::time_t before = std::time(nullptr);
    REQUIRE(run_afterglow({"run", folder.write("toy.glsl", calendar_shader), "--size", "64x36",
                           "--ticks", "1", "--record", folder / "run.txt"},
                          east)
                .status == 0);
    const std::string recording = contents_of(folder / "run.txt");
    const std::time_t date = std::stoll(recording.substr(recording.find("date ") + 5));
    constexpr std::time_t ahead = std::time_t{13} * 3600;
    CHECK(date >= before + ahead);
    CHECK(date <= std::time(nullptr) + ahead);

    // 23:31 on the 13th of February.
    for (const char* zone : {"EAST-13", "WEST8"}) {
        CHECK(replayed_color(calendar_shader, "afterglow recording 1\ndate 1234567890\nend 1",
                             {{{"TZ", zone}}}) == std::vector{1, 13, 23});
    }
}
