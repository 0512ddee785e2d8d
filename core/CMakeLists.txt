afterglow_library(core)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(afterglow_core PRIVATE PkgConfig::xxhash)

# A recording hashes the whole state in every tick, and every detail of every hit is searched for
# tiny numbers, so these loops are vectorized in every build.
set_source_files_properties(src/state_hash.cpp src/tiny_numbers.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
