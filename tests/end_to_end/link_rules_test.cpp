// CMake's rule that nothing which is shipped with games links a compiler or an importer.
#include "support/catch.hpp"
#include "support/process.hpp"

using namespace afterglow::test;

namespace {

/// Configures a project whose shipped module links `library` through another, by a later line.
Outcome configure_linking(const std::string& library) {
    const ScratchFolder project;
    project.write("empty.c", "");
    project.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.22)
        project(Links C)
        include(${TARGETS})
        add_library(module MODULE empty.c)
        afterglow_shipped(module)
        foreach(name between harmless compiler)
            add_library(${name} STATIC empty.c)
        endforeach()
        set_target_properties(compiler PROPERTIES AFTERGLOW_TOOLS ON)
        target_link_libraries(module PRIVATE between)
        target_link_libraries(between PRIVATE ${LIBRARY}))");
    return Process({"cmake", "-G", "Ninja", "-S", project.path(), "-B", project / "build",
                    "-DTARGETS=" + (source_folder() / "cmake/targets.cmake").string(),
                    "-DLIBRARY=" + library})
        .wait();
}

} // namespace

TEST_CASE("CMake refuses a shipped file that links a tool, ours or another's") {
    CHECK(configure_linking("harmless").status == 0);
    for (const std::string tool : {"compiler", "shaderc"}) {
        const Outcome outcome = configure_linking(tool);
        CHECK(outcome.status != 0);
        CHECK_THAT(outcome.errors, ContainsSubstring("must not link " + tool));
    }
}
