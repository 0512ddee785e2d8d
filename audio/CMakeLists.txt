afterglow_library_with_tools(audio)
pkg_check_modules(openal REQUIRED IMPORTED_TARGET openal)
target_link_libraries(afterglow_audio_runtime PUBLIC afterglow::core
    PRIVATE afterglow::platform PkgConfig::openal Threads::Threads)

add_subdirectory(decoders)
add_dependencies(afterglow_audio_runtime afterglow_decoders_module)
