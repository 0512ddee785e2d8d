// Finding, choosing and testing plugins, through the command line.
#include "afterglow/render/image_files.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <numeric>

namespace afterglow::test {
namespace {

Launch with_test_plugins(const std::string& fault = "") {
    return {{{"AFTERGLOW_RENDERER_PATH", (build_folder() / "test-plugins").string()},
             {"FAULT", fault}}};
}

const std::map<std::string, std::string> no_vulkan = {{"VK_ICD_FILENAMES", "/none.json"},
                                                      {"VK_DRIVER_FILES", "/none.json"}};
const std::map<std::string, std::string> no_opengl = {
    {"__EGL_VENDOR_LIBRARY_FILENAMES", "/none.json"}};

/// Mesa then offers only what the oldest drivers that we support have. Other drivers ignore these.
Launch oldest_opengl() {
    return {{{"MESA_GL_VERSION_OVERRIDE", "3.3"},
             {"MESA_GLSL_VERSION_OVERRIDE", "330"},
             {"MESA_EXTENSION_OVERRIDE",
              "-GL_ARB_gpu_shader5 -GL_ARB_clip_control -GL_ARB_ES2_compatibility "
              "-GL_ARB_derivative_control -GL_ARB_texture_query_levels"}}};
}

/// And then only what WebGL 2 is made of.
Launch only_opengl_es() {
    return {{{"MESA_GL_VERSION_OVERRIDE", "2.1"}, {"MESA_GLES_VERSION_OVERRIDE", "3.0"}}};
}

struct Played : Outcome {
    std::string statistics;
    std::string picture;
};

Played play_briefly(const Launch& launch, const Words& flags = {}) {
    const ScratchFolder folder;
    folder.write("a.glsl",
                 "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / 32., iTime, 1); }");
    Words words{
        "run",          folder / "a.glsl", "--headless", "--ticks",        "5", "--size", "32x18",
        "--screenshot", folder / "a.png",  "--stats",    folder / "a.json"};
    words.insert(words.end(), flags.begin(), flags.end());
    return {run_afterglow(words, launch), contents_of(folder / "a.json"),
            contents_of(folder / "a.png")};
}

TEST_CASE("OpenGL passes the conformance suite") {
    const auto [renderer, launch] = GENERATE(table<std::string, Launch>(
        {{"gl:plain", {}}, {"gl", {}}, {"gl", oldest_opengl()}, {"gl", only_opengl_es()}}));
    const Outcome outcome = run_afterglow({"renderers", "--test", renderer}, launch);
    CHECK_THAT(outcome.output, ContainsSubstring("14 of 14 checks passed"));
    CHECK(outcome.errors.empty());
    CHECK(outcome.status == 0);
}

TEST_CASE("texelFetch needs nothing newer than OpenGL 3.3") {
    const ScratchFolder folder;
    folder.write("a.glsl", R"(void mainImage(out vec4 c, in vec2 p) {
        c = texelFetch(iChannel0, ivec2(p), 0) + vec4(0, .2, 0, 0);
    })");
    const Outcome outcome =
        run_afterglow({"run", folder / "a.glsl", "--headless", "--ticks", "1", "--size", "32x18",
                       "--renderer", "gl", "--screenshot", folder / "a.png"},
                      oldest_opengl());
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    CHECK(render::load_image(GameFiles(folder.path()), "a.png")->pixels[1] == 51);
}

TEST_CASE("every game looks the same on OpenGL ES 3.0 and on each path of both renderers") {
    const std::string game = GENERATE("classic", "crates", "blight", "nova");
    const ScratchFolder folder;
    const auto play = [&](const std::string& renderer, const Launch& launch = {}) {
        const Outcome outcome =
            run_afterglow({"run", source_folder() / "games" / game, "--headless", "--ticks", "20",
                           "--seed", "0", "--size", "160x90", "--renderer", renderer,
                           "--screenshot", folder / "a.png", "--stats", folder / "a.json"},
                          launch);
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        return render::load_image(GameFiles(folder.path()), "a.png")->pixels;
    };
    const std::vector<std::uint8_t> reference = play("gl:plain");
    const auto mean_difference = [&](const std::vector<std::uint8_t>& pixels) {
        return std::inner_product(pixels.begin(), pixels.end(), reference.begin(), 0.0, std::plus(),
                                  [](int a, int b) { return std::abs(a - b); }) /
               static_cast<double>(pixels.size());
    };
    INFO(game);
    CHECK(mean_difference(play("gl", only_opengl_es())) < 0.5);
    const std::string statistics = contents_of(folder / "a.json");
    if (statistics.find("llvmpipe") != std::string::npos)
        CHECK_THAT(statistics, ContainsSubstring("OpenGL ES"));
    for (const char* renderer : {"gl", "vk:plain", "vk"})
        CHECK(mean_difference(play(renderer)) < 0.5);
}

TEST_CASE("the conformance suite names what fails") {
    const Outcome outcome =
        run_afterglow({"renderers", "--test", "faulty"}, with_test_plugins("no overlay"));
    CHECK_THAT(outcome.output, ContainsSubstring("FAILED  overlay: the overlay's origin"));
    CHECK_THAT(outcome.output, ContainsSubstring("13 of 14 checks passed"));
    CHECK(outcome.status == 1);
}

TEST_CASE("broken plugins are listed with the reason") {
    const ScratchFolder folder;
    folder.write("afterglow-render-text.so", "This is not a shared module, though it is so named.");
    Launch launch = with_test_plugins();
    launch.environment["AFTERGLOW_RENDERER_PATH"] += ":/none::" + folder.path().string();
    const Outcome listed = run_afterglow({"renderers"}, launch);
    CHECK(listed.status == 0);
    for (const char* part :
         {"as a fragment shader", "as a compute shader",
          "old       cannot start: it was built for version 999",
          "nameless  cannot start: it lacks the symbol `afterglow_renderer_plugin`",
          "undefined symbol: function_from_elsewhere",
          "orphan    cannot start: it cannot be loaded: libtest_absent_library.so",
          "text      cannot start: it cannot be loaded"})
        CHECK_THAT(listed.output, ContainsSubstring(part));

    CHECK(play_briefly(launch).status == 0);
    const Played named = play_briefly(launch, {"--renderer", "old"});
    CHECK(named.status == 1);
    CHECK_THAT(named.errors, ContainsSubstring("the renderer `old` cannot start"));
    CHECK_THAT(play_briefly({}, {"--renderer", "metal"}).errors, ContainsSubstring("gl, vk"));
}

TEST_CASE("with one API missing the other is picked, and a line says so") {
    const Played vulkan = play_briefly({no_opengl});
    CHECK(vulkan.status == 0);
    CHECK_THAT(vulkan.errors, ContainsSubstring("using `vk`, as the renderer `gl` cannot start"));
    const Played opengl = play_briefly({no_vulkan});
    CHECK(opengl.status == 0);
    CHECK_THAT(opengl.statistics, ContainsSubstring(R"("renderer": "gl")"));
    CHECK(play_briefly({no_vulkan}, {"--renderer", "vk"}).status == 1);

    Launch neither{no_opengl};
    neither.environment.insert(no_vulkan.begin(), no_vulkan.end());
    const Played refused = play_briefly(neither);
    CHECK(refused.status == 1);
    CHECK_THAT(refused.errors, ContainsSubstring("no renderer can start"));
}

TEST_CASE("hardware comes before software") {
    Launch launch = with_test_plugins("claims hardware");
    launch.environment.insert(no_vulkan.begin(), no_vulkan.end());
    launch.environment["LIBGL_ALWAYS_SOFTWARE"] = "1";
    CHECK_THAT(play_briefly(launch).statistics, ContainsSubstring(R"("renderer": "faulty")"));
}

TEST_CASE("a lost device is recovered, and reported if it keeps happening") {
    const Words flags{"--renderer", "faulty"};
    const Played recovered = play_briefly(with_test_plugins("lost at times"), flags);
    CHECK(recovered.status == 0);
    CHECK_THAT(recovered.errors, ContainsSubstring("device was lost (unplugged)"));
    CHECK(recovered.picture == play_briefly(with_test_plugins(), flags).picture);

    const Played hopeless = play_briefly(with_test_plugins("always lost"), flags);
    CHECK(hopeless.status == 1);
    CHECK_THAT(hopeless.errors, ContainsSubstring("keeps being lost: unplugged"));
}

} // namespace
} // namespace afterglow::test
