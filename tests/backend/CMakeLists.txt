afterglow_tests(backend afterglow::vm)
target_include_directories(backend_tests PRIVATE ${PROJECT_SOURCE_DIR}/vm/src
    ${PROJECT_SOURCE_DIR}/vm/tools/src)

# It passes vectors in registers: see vm/CMakeLists.txt.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(maths_test.cpp PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -mavx)
endif()
