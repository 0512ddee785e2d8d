afterglow_library(core)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(afterglow_core PRIVATE PkgConfig::xxhash)
