// Runs a target on its seeds, and on the same few thousand damaged copies of them each time. The
// argument, if any, is another number of copies.
#include "fuzz/target.hpp"

#include <fmt/core.h>

#include <fstream>
#include <random>

namespace {

void damage(std::string& bytes, const std::string& donor, std::mt19937& random) {
    const std::size_t at = random() % (bytes.size() + 1);
    const std::size_t length = random() % 4 == 0 ? 1 + random() % 24 : 1;
    const std::string graft = donor.substr(random() % (donor.size() + 1), length);
    switch (at == bytes.size() ? 0 : random() % 6) {
    case 0:
        bytes.insert(at, graft);
        break;
    case 1:
        bytes.replace(at, length, graft);
        break;
    case 2:
        bytes.erase(at, length);
        break;
    case 3:
        bytes[at] = static_cast<char>(random());
        break;
    default:
        bytes[at] = static_cast<char>(bytes[at] + (random() % 2 == 0 ? 1 : -1));
    }
}

} // namespace

int main(int count, char** arguments) {
    std::string input;
    try {
        const std::vector<std::string> seeds = afterglow::fuzz::seeds();
        afterglow::fuzz::require(!seeds.empty(), "there are no seeds");
        const std::size_t runs = seeds.size() + (count > 1 ? std::stoul(arguments[1]) : 3000);
        std::mt19937 random(1);
        std::size_t accepted = 0;
        for (std::size_t run = 0; run < runs; ++run) {
            input = seeds[run % seeds.size()];
            for (std::size_t edits = run < seeds.size() ? 0 : 1 + random() % 3; edits > 0;
                 --edits) {
                damage(input,
                       seeds[random() % 2 == 0 ? run % seeds.size() : random() % seeds.size()],
                       random);
            }
            accepted += afterglow::fuzz::consume(input) ? 1 : 0;
        }
        fmt::print("accepted {} of {} inputs\n", accepted, runs);
        return accepted > 0 ? 0 : 1;
    } catch (const std::exception& failure) {
        std::ofstream("failed-input", std::ios::binary) << input;
        fmt::print(stderr, "{}\nThe input is in the file `failed-input`.\n", failure.what());
        return 1;
    }
}
