// The Vulkan renderer under the validation layers, with their checks of synchronization.
#include "support/catch.hpp"
#include "support/display.hpp"

namespace afterglow::test {
namespace {

/// The layer writes to standard output, and says there which checks it makes.
Launch validated(Launch launch, const ScratchFolder& folder) {
    launch.environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation";
    launch.environment["VK_LAYER_SETTINGS_PATH"] = folder.write(
        "vk_layer_settings.txt",
        "khronos_validation.report_flags = error,warn,info\n"
        "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,"
        "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT\n");
    return launch;
}

void check_clean(const Outcome& outcome) {
    INFO(outcome.errors);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("SYNCHRONIZATION_VALIDATION"));
    CHECK_THAT(outcome.output, !ContainsSubstring("Validation Error"));
    CHECK_THAT(outcome.output, !ContainsSubstring("Validation Warning"));
}

TEST_CASE("Vulkan passes the conformance suite, and validation") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_afterglow({"renderers", "--test", GENERATE("vk:plain", "vk")}, validated({}, folder));
    CHECK_THAT(outcome.output, ContainsSubstring("14 of 14 checks passed"));
    check_clean(outcome);
}

TEST_CASE("Vulkan passes validation in a window that is resized while its shader is edited") {
    const ScratchFolder folder;
    const auto write_shader = [&](const std::string& color) {
        folder.write("scene.glsl", "#include <afterglow.glsl>\n"
                                   "void mainImage(out vec4 c, in vec2 p) {\n"
                                   "    c = max(previous(p) * .5, vec4(" +
                                       color + ", 1));\n}");
    };
    folder.write("game.glow", "game { title = \"Checked\", aspect = 2 }\n"
                              "text(0, 0, \"{tick}\");\n"
                              "if (pressed(KEY_Q)) quit();");
    write_shader("1, 0, 0");
    const Display display;
    Process game(
        {afterglow_program(), "run", folder.path(), "--renderer", "vk", "--size", "120x60"},
        validated(display.launch(), folder));
    const auto shows = [&](std::uint32_t x, std::uint32_t y, std::uint32_t color) {
        return eventually([&] { return display.screen().at(x, y) == color; });
    };
    CHECK(shows(115, 5, 0xff0000));
    display.xdotool({"search", "--name", "Checked", "windowsize", "300", "150"});
    CHECK(shows(295, 145, 0xff0000));
    write_shader("0, 0, 1");
    CHECK(shows(295, 145, 0x0000ff));
    display.xdotool({"mousemove", "20", "20", "key", "q"});
    REQUIRE(eventually([&] { return !game.is_running(); }));
    check_clean(game.wait());
}

} // namespace
} // namespace afterglow::test
