afterglow_library(core)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(afterglow_core PRIVATE PkgConfig::xxhash)

# These go through the whole state or through every hit, so their loops are vectorized in every build.
set_source_files_properties(src/state_hash.cpp src/strings.cpp src/tiny_numbers.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
