afterglow_plugin(gl)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
target_link_libraries(afterglow_render_gl PRIVATE PkgConfig::epoxy PkgConfig::spirv_cross)
target_compile_definitions(afterglow_render_gl PRIVATE EGL_NO_X11)

afterglow_embed(afterglow_render_gl whole_scene_glsl shaders/whole_scene.vert)
afterglow_embed(afterglow_render_gl flat_uniforms_glsl shaders/flat_uniforms.vert)
afterglow_embed_spirv(afterglow_render_gl -G whole_scene.vert flat_uniforms.vert)
