// The installed package, and the examples of docs/ built against it outside the tree.
#include "support/catch.hpp"
#include "support/process.hpp"

namespace afterglow::test {
namespace {

void run_cmake(Words arguments) {
    arguments.insert(arguments.begin(), CMAKE_PROGRAM);
    const Outcome outcome = Process(arguments).wait();
    INFO(outcome.output << outcome.errors);
    REQUIRE(outcome.status == 0);
}

/// Returns the folder that it was built in.
std::filesystem::path build_example(const std::string& name, const ScratchFolder& folder) {
    std::filesystem::copy(source_folder() / "docs/examples" / name, folder / name);
    std::filesystem::path built = folder / name / "build";
    run_cmake({"-S", folder / name, "-B", built, "-G", "Ninja",
               "-DCMAKE_PREFIX_PATH=" + (folder / "moved here").string(),
               std::string("-DCMAKE_CXX_COMPILER=") + COMPILER,
               std::string("-DCMAKE_CXX_FLAGS=") + COMPILER_FLAGS});
    run_cmake({"--build", built});
    return built;
}

TEST_CASE("the examples build against the installed package, and run") {
    const ScratchFolder folder;
    run_cmake({"--install", build_folder(), "--prefix", folder / "installed"});
    std::filesystem::rename(folder / "installed", folder / "moved here");
    const std::string program = folder / "moved here/bin/afterglow";

    const Launch with_term{{{"AFTERGLOW_RENDERER_PATH", build_example("term", folder)}}};
    folder.write("flag.glsl", "void mainImage(out vec4 c, in vec2 p) {\n"
                              "    c = p.y > 1. ? vec4(1, 0, 0, 1) : vec4(0, 0, 1, 1);\n}");
    const Outcome shown = Process({program, "run", folder / "flag.glsl", "--renderer", "term",
                                   "--headless", "--size", "3x2", "--ticks", "1"},
                                  with_term)
                              .wait();
    CHECK(shown.errors == "\33[1H\33[38;2;255;0;0;48;2;0;0;255m▀▀▀\33[0m");
    CHECK(shown.output.empty());

    const Outcome played =
        Process({program, "run", folder / "flag.glsl", "--renderer", "term", "--ticks", "3"},
                with_term)
            .wait();
    CHECK(played.status == 0);
    CHECK_THAT(played.errors, ContainsSubstring("\33[24H"));
    CHECK(Process({program, "renderers", "--test", "term"}, with_term).wait().status == 0);

    const Outcome embedded = Process({build_example("embed", folder) / "embed"}).wait();
    CHECK(embedded.status == 0);
    CHECK_THAT(embedded.output, ContainsSubstring("\n######\n\nlanded after 93 ticks"));
}

} // namespace
} // namespace afterglow::test
