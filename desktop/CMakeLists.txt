find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

afterglow_library(desktop)
target_link_libraries(afterglow_desktop
    PUBLIC afterglow::player afterglow::platform CLI11::CLI11
    PRIVATE glfw PkgConfig::xxhash Threads::Threads)

# What `afterglow ship` copies. Its search path is an RPATH and not a RUNPATH, so that it also holds
# for what the plugins and the libraries themselves need.
add_executable(afterglow-player)
afterglow_sources(afterglow-player ${CMAKE_CURRENT_SOURCE_DIR}/program)
target_link_libraries(afterglow-player PRIVATE afterglow::desktop)
set_target_properties(afterglow-player PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/afterglow-files/lib)
target_link_options(afterglow-player PRIVATE LINKER:--disable-new-dtags)
afterglow_shipped(afterglow-player)
