afterglow_plugin(gl)
# Only headers: the plugin is given its functions when it starts.
find_path(OPENGL_INCLUDE_FOLDER GL/glcorearb.h REQUIRED)
find_path(EGL_INCLUDE_FOLDER EGL/egl.h REQUIRED)
target_include_directories(afterglow_render_gl SYSTEM PRIVATE
    ${OPENGL_INCLUDE_FOLDER} ${EGL_INCLUDE_FOLDER})
target_compile_definitions(afterglow_render_gl PRIVATE EGL_NO_X11)
target_link_libraries(afterglow_render_gl PRIVATE afterglow::platform)
target_link_options(afterglow_render_gl PRIVATE LINKER:--exclude-libs,ALL)
