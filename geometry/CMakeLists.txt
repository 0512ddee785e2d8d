afterglow_library_with_tools(geometry)
find_package(glm REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
target_link_libraries(afterglow_geometry_runtime
    PUBLIC afterglow::core $<BUILD_INTERFACE:glm::glm> PRIVATE PkgConfig::sleef)

find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
target_link_libraries(afterglow_geometry
    PRIVATE PkgConfig::sleef PkgConfig::stb draco::draco_static nlohmann_json::nlohmann_json)
