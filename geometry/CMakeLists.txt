afterglow_library(geometry)
find_package(glm REQUIRED)
find_package(assimp REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
target_link_libraries(afterglow_geometry
    PUBLIC afterglow::core $<BUILD_INTERFACE:glm::glm>
    PRIVATE PkgConfig::sleef ${CMAKE_DL_LIBS})

# Assimp is not linked. It is opened by name when a game first reads a mesh file, so that other
# games neither load nor ship it.
target_include_directories(afterglow_geometry SYSTEM PRIVATE
    $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(afterglow_geometry PRIVATE
    AFTERGLOW_ASSIMP_NAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>"
    AFTERGLOW_ASSIMP_PATH="$<TARGET_SONAME_FILE:assimp::assimp>")
