# A package of a sanitized build is of no use, and slow to compress.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR})
endif()
