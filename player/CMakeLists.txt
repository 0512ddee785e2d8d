find_package(nlohmann_json REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

afterglow_library(player)
target_link_libraries(afterglow_player
    PUBLIC afterglow::core afterglow::vm_runtime afterglow::geometry_runtime
           afterglow::render_runtime afterglow::audio_runtime
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::zstd)
target_compile_definitions(afterglow_player PRIVATE AFTERGLOW_VERSION="${PROJECT_VERSION}")
