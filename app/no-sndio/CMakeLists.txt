add_library(afterglow_no_sndio MODULE no_sndio.cpp)
afterglow_flags(afterglow_no_sndio)
afterglow_shipped(afterglow_no_sndio)
set_target_properties(afterglow_no_sndio PROPERTIES PREFIX "" OUTPUT_NAME afterglow-no-sndio)
install(TARGETS afterglow_no_sndio
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/afterglow COMPONENT runtime)
