afterglow_library(vm)
find_package(asmjit REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
target_link_libraries(afterglow_vm PUBLIC afterglow::core PRIVATE asmjit::asmjit PkgConfig::sleef)

# The interpreter keeps a jump for each of its steps.
set_source_files_properties(src/interpreter/execute.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping;-fno-tree-tail-merge;-fno-gcse>")
