pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
afterglow_tests(audio afterglow::audio afterglow::decoders PkgConfig::sndfile)
add_dependencies(audio_tests afterglow)
