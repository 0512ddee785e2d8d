afterglow_tests(renderers afterglow::render)
add_dependencies(renderers_tests afterglow afterglow-player)

# The examples are built against the installed libraries with the flags that those had.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL "-f[^ ]*sanitize[^ ]*" sanitizers
    "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
list(JOIN sanitizers " " sanitizers)
target_compile_definitions(renderers_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
    COMPILER="${CMAKE_CXX_COMPILER}" COMPILER_FLAGS="${sanitizers}")
