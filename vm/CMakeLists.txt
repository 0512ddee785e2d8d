afterglow_library(vm)
find_package(asmjit REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
target_link_libraries(afterglow_vm PUBLIC afterglow::core PRIVATE asmjit::asmjit PkgConfig::sleef)
