afterglow_library(geometry)
find_package(glm REQUIRED)
find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
# The static Draco adds only its decoder to what a game ships.
target_link_libraries(afterglow_geometry
    PUBLIC afterglow::core $<BUILD_INTERFACE:glm::glm>
    PRIVATE PkgConfig::sleef PkgConfig::stb draco::draco_static nlohmann_json::nlohmann_json)
