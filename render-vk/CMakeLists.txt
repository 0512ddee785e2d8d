afterglow_plugin(vk)
# Only headers: volk loads the Vulkan library when the plugin starts.
find_path(VULKAN_INCLUDE_FOLDER vulkan/vulkan_core.h REQUIRED)
find_path(VOLK_INCLUDE_FOLDER volk.h REQUIRED)
target_include_directories(afterglow_render_vk SYSTEM PRIVATE
    ${VULKAN_INCLUDE_FOLDER} ${VOLK_INCLUDE_FOLDER})
target_link_libraries(afterglow_render_vk PRIVATE ${CMAKE_DL_LIBS})

find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
foreach(shader world.vert world.frag overlay.vert overlay.frag shown.vert shown.frag)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
    set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv)
    add_custom_command(OUTPUT ${spirv} DEPENDS ${source}
        COMMAND ${GLSLANG} -V --quiet -o ${spirv} ${source} VERBATIM)
    string(REPLACE "." "_" name ${shader})
    afterglow_embed(afterglow_render_vk ${name} ${spirv})
endforeach()
