find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(brotli REQUIRED IMPORTED_TARGET libbrotlienc libbrotlidec)

afterglow_library(app)
target_link_libraries(afterglow_app
    PUBLIC afterglow::core afterglow::vm afterglow::geometry afterglow::render afterglow::audio
           afterglow::platform
    PRIVATE CLI11::CLI11 glfw nlohmann_json::nlohmann_json PkgConfig::imgui PkgConfig::xxhash
            PkgConfig::brotli Threads::Threads)
target_compile_definitions(afterglow_app PRIVATE AFTERGLOW_VERSION="${PROJECT_VERSION}")
afterglow_embed(afterglow_app starter_script starter/game.glow)
afterglow_embed(afterglow_app starter_shader starter/scene.glsl)

add_executable(afterglow)
afterglow_sources(afterglow ${CMAKE_CURRENT_SOURCE_DIR}/program)
target_link_libraries(afterglow PRIVATE afterglow::app)
add_dependencies(afterglow afterglow_render_gl afterglow_render_vk)
afterglow_embed(afterglow_app compiled_in_licenses ${licenses_file})

# What `afterglow ship` copies. Its search path is an RPATH and not a RUNPATH, so that it also holds
# for what the plugins and the libraries themselves need.
add_executable(afterglow-player)
afterglow_sources(afterglow-player ${CMAKE_CURRENT_SOURCE_DIR}/player)
target_link_libraries(afterglow-player PRIVATE afterglow::app)
set_target_properties(afterglow-player PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/afterglow-files/lib)
target_link_options(afterglow-player PRIVATE LINKER:--disable-new-dtags)
afterglow_shipped(afterglow-player)

add_subdirectory(no-sndio)
add_dependencies(afterglow afterglow_no_sndio)
