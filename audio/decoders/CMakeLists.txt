# The decoders of sound files, behind decoder_table.hpp. On the desktop they are the module
# afterglow-decoders.so. A host with no modules links afterglow::decoders and calls use_decoders.
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(mpg123 REQUIRED IMPORTED_TARGET libmpg123)

add_library(afterglow_decoders OBJECT)
add_library(afterglow::decoders ALIAS afterglow_decoders)
afterglow_sources(afterglow_decoders ${CMAKE_CURRENT_SOURCE_DIR})
# It uses headers of audio and core, and none of their code.
target_include_directories(afterglow_decoders PRIVATE ../include ../../core/include)
target_link_libraries(afterglow_decoders PRIVATE PkgConfig::sndfile PkgConfig::mpg123)
set_target_properties(afterglow_decoders PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(afterglow_decoders_module MODULE)
target_link_libraries(afterglow_decoders_module PRIVATE afterglow::decoders)
afterglow_shipped(afterglow_decoders_module)
set_target_properties(afterglow_decoders_module PROPERTIES PREFIX "" OUTPUT_NAME afterglow-decoders)
install(TARGETS afterglow_decoders_module
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/afterglow COMPONENT runtime)
