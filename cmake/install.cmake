# What `cmake --install` writes: the program with its plugins (the component `runtime`), and the
# static libraries, headers and CMake package (`development`).
include(CMakePackageConfigHelpers)

install(TARGETS afterglow RUNTIME COMPONENT runtime)
install(TARGETS afterglow-player afterglow_render_gl afterglow_render_vk
    RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/afterglow COMPONENT runtime
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/afterglow COMPONENT runtime)
install(DIRECTORY games DESTINATION ${CMAKE_INSTALL_DATADIR}/afterglow COMPONENT runtime)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/afterglow
    COMPONENT runtime OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/afterglow COMPONENT runtime)
install(FILES ${licenses_file} RENAME copyright
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/afterglow COMPONENT runtime)
install(FILES tools/completion.bash RENAME afterglow
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT runtime)

install(TARGETS afterglow_renderer_interface EXPORT Afterglow)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Afterglow)
write_basic_package_version_file(AfterglowConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT Afterglow NAMESPACE afterglow:: FILE AfterglowTargets.cmake
    DESTINATION ${package_folder} COMPONENT development)
install(FILES cmake/AfterglowConfig.cmake ${PROJECT_BINARY_DIR}/AfterglowConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT development)
