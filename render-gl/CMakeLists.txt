afterglow_plugin(gl)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
target_link_libraries(afterglow_render_gl PRIVATE PkgConfig::epoxy PkgConfig::spirv_cross)
target_compile_definitions(afterglow_render_gl PRIVATE EGL_NO_X11)

find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/whole_scene.vert)
set(spirv ${CMAKE_CURRENT_BINARY_DIR}/whole_scene.spv)
add_custom_command(OUTPUT ${spirv} DEPENDS ${source}
    COMMAND ${GLSLANG} -G --quiet -o ${spirv} ${source} VERBATIM)
afterglow_embed(afterglow_render_gl whole_scene_glsl ${source})
afterglow_embed(afterglow_render_gl whole_scene_spirv ${spirv})
