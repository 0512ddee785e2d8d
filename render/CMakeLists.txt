# All that a renderer plugin needs: frame.hpp, plugin.hpp and plugin_export.hpp.
add_library(afterglow_renderer_interface INTERFACE)
add_library(afterglow::renderer_interface ALIAS afterglow_renderer_interface)
set_target_properties(afterglow_renderer_interface PROPERTIES EXPORT_NAME renderer_interface)
target_compile_features(afterglow_renderer_interface INTERFACE cxx_std_20)
target_include_directories(afterglow_renderer_interface INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

afterglow_library_with_tools(render)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
target_link_libraries(afterglow_render_runtime
    PUBLIC afterglow::core afterglow::renderer_interface
    PRIVATE afterglow::geometry_runtime PkgConfig::stb Threads::Threads
            afterglow::platform)

# Debian's shared shaderc lacks symbols, and its static one needs glslang's libraries named.
pkg_check_modules(shaderc IMPORTED_TARGET shaderc_combined spirv SPIRV-Tools)
if(NOT shaderc_FOUND)
    pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc SPIRV-Tools)
endif()
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
find_package(nlohmann_json REQUIRED)
target_link_libraries(afterglow_render PRIVATE
    PkgConfig::shaderc PkgConfig::spirv_cross PkgConfig::stb nlohmann_json::nlohmann_json)

foreach(part stage plain llvmpipe pass shadertoy afterglow)
    afterglow_embed(afterglow_render ${part}_glsl tools/src/library/${part}.glsl)
endforeach()

set(font_folders /usr/share/fonts/truetype/jetbrains-mono /usr/share/fonts/truetype/dejavu
    /usr/share/fonts/TTF)
find_file(AFTERGLOW_TEXT_FONT JetBrainsMono-Bold.ttf PATHS ${font_folders} REQUIRED)
find_file(AFTERGLOW_SYMBOL_FONT DejaVuSansMono-Bold.ttf PATHS ${font_folders} REQUIRED)
afterglow_embed(afterglow_render_runtime text_font ${AFTERGLOW_TEXT_FONT})
afterglow_embed(afterglow_render_runtime symbol_font ${AFTERGLOW_SYMBOL_FONT})
