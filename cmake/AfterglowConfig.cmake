# find_package(Afterglow) gives afterglow::renderer_interface, which is headers only, and the static
# libraries afterglow::core, platform, vm, geometry, render, audio, player, desktop and app.
#
# What the libraries link to is looked for quietly, since a plugin needs none of it. CMake names
# what is missing if a library that needs it is used.
foreach(afterglow_package Threads PkgConfig fmt asmjit glm draco nlohmann_json CLI11 glfw3)
    find_package(${afterglow_package} QUIET)
endforeach()
if(PKG_CONFIG_FOUND)
    foreach(afterglow_package sleef stb openal imgui)
        pkg_check_modules(${afterglow_package} QUIET IMPORTED_TARGET ${afterglow_package})
    endforeach()
    pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
    pkg_check_modules(spirv_cross QUIET IMPORTED_TARGET spirv-cross-c-shared)
    pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash)
    pkg_check_modules(brotli QUIET IMPORTED_TARGET libbrotlienc libbrotlidec)
    pkg_check_modules(shaderc QUIET IMPORTED_TARGET shaderc_combined spirv SPIRV-Tools)
    if(NOT shaderc_FOUND)
        pkg_check_modules(shaderc QUIET IMPORTED_TARGET shaderc SPIRV-Tools)
    endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/AfterglowTargets.cmake)
