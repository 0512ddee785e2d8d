afterglow_library(audio)
pkg_check_modules(openal REQUIRED IMPORTED_TARGET openal)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
target_link_libraries(afterglow_audio PUBLIC afterglow::core
    PRIVATE PkgConfig::openal PkgConfig::sndfile Threads::Threads ${CMAKE_DL_LIBS})
