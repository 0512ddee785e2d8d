afterglow_library(audio)
pkg_check_modules(openal REQUIRED IMPORTED_TARGET openal)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(mpg123 REQUIRED IMPORTED_TARGET libmpg123)
target_link_libraries(afterglow_audio PUBLIC afterglow::core
    PRIVATE PkgConfig::openal PkgConfig::sndfile PkgConfig::mpg123 Threads::Threads
            afterglow::platform)
