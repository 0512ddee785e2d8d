afterglow_plugin(vk)
# Only headers: volk loads the Vulkan library when the plugin starts.
find_path(VULKAN_INCLUDE_FOLDER vulkan/vulkan_core.h REQUIRED)
find_path(VOLK_INCLUDE_FOLDER volk.h REQUIRED)
target_include_directories(afterglow_render_vk SYSTEM PRIVATE
    ${VULKAN_INCLUDE_FOLDER} ${VOLK_INCLUDE_FOLDER})
target_link_libraries(afterglow_render_vk PRIVATE ${CMAKE_DL_LIBS})

afterglow_embed_spirv(afterglow_render_vk -V
    world.vert world.frag overlay.vert overlay.frag shown.vert shown.frag)
