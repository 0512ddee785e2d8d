afterglow_tests(limits afterglow::app)
add_dependencies(limits_tests afterglow)

# The sanitizers need more address space than the cap that these run under.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_test(NAME capped_limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run quick)
    set_tests_properties(capped_limits PROPERTIES ENVIRONMENT AFTERGLOW=$<TARGET_FILE:afterglow>)
endif()
