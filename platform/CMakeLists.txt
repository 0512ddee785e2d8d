# The headers are the same everywhere, and src/ has a folder for each system.
afterglow_library(platform)
target_link_libraries(afterglow_platform PUBLIC afterglow::core PRIVATE ${CMAKE_DL_LIBS})

# A plugin may link this library, and core with it.
foreach(library afterglow_platform afterglow_core)
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${library} PRIVATE -fno-semantic-interposition)
endforeach()

# An installed program finds its modules from its own place, so that it can be moved.
file(RELATIVE_PATH installed_modules
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/afterglow)
target_compile_definitions(afterglow_platform PRIVATE
    AFTERGLOW_INSTALLED_MODULES="${installed_modules}")
