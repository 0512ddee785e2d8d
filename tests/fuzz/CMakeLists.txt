# The program fuzz_NAME, from NAME.cpp (see target.hpp) and the libraries that follow. tools/fuzz
# builds it with libFuzzer. In any other build it is a short, seeded test, of RUNS inputs if given.
function(afterglow_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" RUNS "")
    add_executable(fuzz_${name} ${name}.cpp)
    afterglow_flags(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_driver ${given_UNPARSED_ARGUMENTS})
    if(NOT AFTERGLOW_LIBFUZZER)
        add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${given_RUNS})
        set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 300)
    endif()
endfunction()

option(AFTERGLOW_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)
if(AFTERGLOW_LIBFUZZER)
    # The interpreter's loop is one huge function, on which clang would spend many minutes. It stays
    # under the sanitizers, and the translation into its steps shows libFuzzer which of them run.
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/vm/src/interpreter/execute.cpp
        TARGET_DIRECTORY afterglow_vm_runtime APPEND PROPERTY COMPILE_OPTIONS -O0 -fno-sanitize=fuzzer-no-link)
endif()

# It takes two files of test_support and not the whole, which brings Catch2's main().
add_library(fuzz_driver OBJECT driver/$<IF:$<BOOL:${AFTERGLOW_LIBFUZZER}>,libfuzzer,seeded>.cpp
    ../support/expectations.cpp ../support/folders.cpp)
afterglow_flags(fuzz_driver)
target_include_directories(fuzz_driver PUBLIC ..)
target_compile_definitions(fuzz_driver PRIVATE $<TARGET_PROPERTY:test_support,COMPILE_DEFINITIONS>)
target_link_libraries(fuzz_driver PUBLIC afterglow::platform fmt::fmt)
target_link_options(fuzz_driver INTERFACE $<$<BOOL:${AFTERGLOW_LIBFUZZER}>:-fsanitize=fuzzer>)

afterglow_fuzzer(bytecode afterglow::vm)
afterglow_fuzzer(script afterglow::vm)
afterglow_fuzzer(recording)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
afterglow_fuzzer(save PkgConfig::xxhash)
afterglow_fuzzer(cartridge afterglow::app)
afterglow_fuzzer(minifier afterglow::render RUNS 300)
afterglow_fuzzer(song afterglow::audio)
afterglow_fuzzer(mesh afterglow::geometry)
