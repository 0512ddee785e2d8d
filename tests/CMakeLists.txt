find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_support STATIC)
afterglow_sources(test_support ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC afterglow::platform Catch2::Catch2WithMain rapidcheck fmt::fmt)
target_compile_definitions(test_support PRIVATE
    AFTERGLOW_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    AFTERGLOW_BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# The test program NAME_tests, from the current folder, linked to the libraries that follow.
function(afterglow_tests name)
    add_executable(${name}_tests)
    afterglow_sources(${name}_tests ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests --warn NoAssertions)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
