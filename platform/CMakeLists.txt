# The headers are the same everywhere, and src/ has a folder for each system.
afterglow_library(platform)
target_link_libraries(afterglow_platform PUBLIC afterglow::core PRIVATE ${CMAKE_DL_LIBS})

# An installed program finds its modules from its own place, so that it can be moved.
file(RELATIVE_PATH installed_modules
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/afterglow)
target_compile_definitions(afterglow_platform PRIVATE
    AFTERGLOW_INSTALLED_MODULES="${installed_modules}")
