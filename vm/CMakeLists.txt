afterglow_library_with_tools(vm)
find_package(asmjit REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
target_link_libraries(afterglow_vm_runtime PUBLIC afterglow::core
    PRIVATE asmjit::asmjit PkgConfig::sleef Threads::Threads)

# The interpreter keeps a jump for each of its steps.
set_source_files_properties(src/interpreter/execute.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping;-fno-tree-tail-merge;-fno-gcse>")

# Native code passes vectors in registers. Clang does so only in a file that is compiled for AVX as
# a whole, whatever a function's own target.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(src/native/wide_maths.cpp PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -mavx)
endif()
