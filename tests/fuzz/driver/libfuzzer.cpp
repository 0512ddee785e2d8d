// Runs a target under libFuzzer, after writing its seeds to the folder AFTERGLOW_FUZZ_CORPUS.
#include "fuzz/target.hpp"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    if (const char* corpus = std::getenv("AFTERGLOW_FUZZ_CORPUS")) {
        int number = 0;
        for (const std::string& seed : afterglow::fuzz::seeds()) {
            const std::string name = "seed-" + std::to_string(++number);
            std::ofstream(std::filesystem::path(corpus) / name, std::ios::binary) << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    afterglow::fuzz::consume({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
