cmake_minimum_required(VERSION 3.22)
project(Afterglow VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An engine for small games: one script and one shader")

option(AFTERGLOW_TESTS "Build the tests and benchmarks" ON)
option(AFTERGLOW_WERROR "Treat warnings as errors" OFF)
option(AFTERGLOW_UNITY "Compile each source folder as one unit, for a quicker first build" ON)

include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/licenses.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

foreach(library core platform vm geometry render render-gl render-vk audio player desktop app)
    add_subdirectory(${library})
endforeach()

include(cmake/install.cmake)
include(cmake/packages.cmake)

if(AFTERGLOW_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
