find_package(nlohmann_json REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(brotli REQUIRED IMPORTED_TARGET libbrotlienc libbrotlidec)

afterglow_library(app)
target_link_libraries(afterglow_app
    PUBLIC afterglow::desktop afterglow::vm afterglow::geometry afterglow::render afterglow::audio
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::imgui PkgConfig::xxhash
            PkgConfig::brotli Threads::Threads)
target_compile_definitions(afterglow_app PRIVATE AFTERGLOW_VERSION="${PROJECT_VERSION}")
afterglow_embed(afterglow_app starter_script starter/game.glow)
afterglow_embed(afterglow_app starter_shader starter/scene.glsl)
afterglow_embed(afterglow_app compiled_in_licenses ${player_licenses_file})

add_executable(afterglow)
afterglow_sources(afterglow ${CMAKE_CURRENT_SOURCE_DIR}/program)
target_link_libraries(afterglow PRIVATE afterglow::app)
add_dependencies(afterglow afterglow-player afterglow_render_gl afterglow_render_vk)

add_subdirectory(no-sndio)
add_dependencies(afterglow afterglow_no_sndio)
