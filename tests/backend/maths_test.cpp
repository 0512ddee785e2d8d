// Each maths function must give the same bits in the three ways that it is called: for one number
// in the tick's mode, as folding and the interpreter do on every processor, and for one number or
// for eight while the processor flushes, as native code does.
#include "afterglow/core/float_mode.hpp"
#include "afterglow/core/tiny_numbers.hpp"
#include "backend/runs.hpp"
#include "bytecode/evaluate.hpp"
#include "native/native.hpp"
#include "native/wide_maths.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <regex>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace afterglow::test {
namespace {

using vm::bytecode::Op;

/// A function, the argument that takes every value, and what the others are meanwhile.
struct Sweep {
    Op op;
    std::uint64_t digest; ///< Of the results for `spaced_arguments`.
    std::size_t swept = 0;
    std::array<float, 3> others{};

    std::string name() const {
        const vm::bytecode::Operation& operation = vm::bytecode::operation(op);
        std::string text = std::string(operation.name) + "(";
        for (std::size_t index = 0; index < operation.operands; ++index) {
            text += index > 0 ? ", " : "";
            text += index == swept ? "x" : fmt::format("{}", others[index]);
        }
        return text + ")";
    }
};

/// Noise is 0 at (0, zero_y), so that what is tiny shows beside that point.
constexpr float zero_y = 1'949'434;

constexpr auto sweeps = std::to_array<Sweep>({
    {Op::sin, 0xb52b3706f6add20d},
    {Op::cos, 0x22a933fbfbe4d529},
    {Op::tan, 0x8fe047e8dd071784},
    {Op::asin, 0x7d14e4e990e8933a},
    {Op::acos, 0x1513279c334c0f09},
    {Op::atan, 0x935de12f850ad320},
    {Op::exp, 0x5da633b3128bde2e},
    {Op::exp2, 0x9d3a46565bc0f2b0},
    {Op::log, 0x118f6a7952ce369a},
    {Op::log2, 0x1d7b9d9d61d61165},
    {Op::atan2, 0x9e1fdf2bf364a34d, 0, {0, 2}},
    {Op::atan2, 0x7d5c3219590f3d0c, 0, {0, -3e-38F}},
    {Op::atan2, 0x4e82ec52614bcb81, 1, {0x1.fffffep-100F, 0}},
    {Op::atan2, 0xb9e71b82cf7c2a3e, 1, {-0.7F, 0}},
    {Op::pow, 0x336991e67eb68b4d, 0, {0, 2}},
    {Op::pow, 0xe84b187179fbc260, 0, {0, -3}},
    {Op::pow, 0xb9c1a0b427e5ab50, 0, {0, 1.7F}},
    {Op::pow, 0x84cc9f817318394e, 1, {0.5F, 0}},
    {Op::pow, 0x62b88807fba91100, 1, {-1.3F, 0}},
    {Op::noise2, 0xf26b32c86ff54510, 0, {0, 0.3F}},
    {Op::noise2, 0x7e5d4fd1feb1c95e, 0, {0, zero_y}},
    {Op::noise2, 0x12fcc933c68d8b78, 1, {1e-20F, 0}},
    {Op::noise3, 0x89eca1bdfa9d0934, 2, {1e-10F, zero_y, 0}},
});

constexpr std::size_t batch_size = 1024;
using Batch = std::array<float, batch_size>;

std::uint32_t bits_of(float value) {
    return std::isnan(value) ? ~std::uint32_t{0} : std::bit_cast<std::uint32_t>(value);
}

/// Every `stride`th float, from the `first` of those on. The eight lanes of a group are of very
/// different sizes in every other batch, since a lane's result must not depend on its neighbours.
Batch spaced_arguments(std::uint32_t first, std::uint32_t stride) {
    Batch batch;
    for (std::uint32_t index = 0; index < batch_size; ++index) {
        const std::uint32_t exponent_bits = first / batch_size % 2 * (index % 8) << 26;
        batch[index] = flush_tiny(std::bit_cast<float>((first + index) * stride ^ exponent_bits));
    }
    return batch;
}

Batch scalar_results(const Sweep& sweep, const Batch& arguments) {
    const vm::bytecode::MathsFunction function = vm::bytecode::maths_function(sweep.op);
    Batch results;
    std::array<float, 3> given = sweep.others;
    for (std::size_t index = 0; index < batch_size; ++index) {
        given[sweep.swept] = arguments[index];
        results[index] = function(given[0], given[1], given[2]);
    }
    return results;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] Batch wide_results(const Sweep& sweep, const Batch& arguments) {
    const std::uintptr_t function = vm::native::wide_maths_function(sweep.op);
    const auto of_one = std::bit_cast<__m256 (*)(__m256)>(function);
    const auto of_two = std::bit_cast<__m256 (*)(__m256, __m256)>(function);
    const auto of_three = std::bit_cast<__m256 (*)(__m256, __m256, __m256)>(function);
    const int operands = vm::bytecode::operation(sweep.op).operands;
    Batch results;
    __m256 given[] = {_mm256_set1_ps(sweep.others[0]), _mm256_set1_ps(sweep.others[1]),
                      _mm256_set1_ps(sweep.others[2])};
    for (std::size_t index = 0; index < batch_size; index += 8) {
        given[sweep.swept] = _mm256_loadu_ps(&arguments[index]);
        _mm256_storeu_ps(&results[index], operands == 1   ? of_one(given[0])
                                          : operands == 2 ? of_two(given[0], given[1])
                                                          : of_three(given[0], given[1], given[2]));
    }
    return results;
}
#endif

/// The first of `arguments` for which something is wrong, or nothing.
std::string disagreement(const Sweep& sweep, const Batch& arguments) {
    const TickFloatMode tick_mode;
    const Batch expected = scalar_results(sweep, arguments);
    std::string found;
    const auto compare = [&](std::string_view way, const Batch& results) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what matters.
        if (std::memcmp(&expected, &results, sizeof results) == 0)
            return;
        const auto index = static_cast<std::size_t>(
            std::ranges::mismatch(expected, results, {}, bits_of, bits_of).in1 - expected.begin());
        if (index < batch_size)
            found += fmt::format("{} for x = {:a} is {:#x}, but {:#x} {}\n", sweep.name(),
                                 arguments[index], bits_of(expected[index]),
                                 bits_of(results[index]), way);
    };
    Batch flushed = expected;
    flush_tiny(flushed);
    compare("by the rule for tiny numbers", flushed);
#ifdef __x86_64__
    const FlushingFloatMode native_mode;
    compare("in scalar code", scalar_results(sweep, arguments));
    if (vm::native::wide_supported())
        compare("in wide code", wide_results(sweep, arguments));
#endif
    return found;
}

} // namespace

TEST_CASE("maths functions give the same bits in every way, and on every processor") {
    constexpr std::uint32_t count = 1 << 16;
    constexpr std::uint32_t stride = 65'537;
    for (const Sweep& sweep : sweeps) {
        INFO(sweep.name());
        std::string found;
        std::uint64_t digest = 0;
        for (std::uint32_t first = 0; first < count; first += batch_size) {
            const Batch arguments = spaced_arguments(first, stride);
            found += disagreement(sweep, arguments);
            for (const float result : scalar_results(sweep, arguments))
                digest = digest * 0x100000001b3 + bits_of(result);
        }
        CHECK_THAT(found, Catch::Matchers::Equals(""));
        CHECK(digest == sweep.digest);
    }
}

TEST_CASE("maths functions agree around the arguments that are hard for them") {
    // Where a reduction rounds a half, where it needs subnormal digits of 1 / pi, and where a
    // result is about to be tiny.
    const float middle =
        GENERATE(-1.788139e-7F, -2.8088e-7F, 0.5F, -0.5F, 0.7853982F, -0.7853982F, 3.1415927F,
                 1.5707964F, 0.3465736F, 0x1.534816p87F, 0x1.756e7cp87F, 0x1.1b0d96p86F, -87.33655F,
                 -126.0F, 126.0F, 0x1p-63F, 0x1p-125F, least_number, 0x1p27F, 0x1p42F);
    Batch arguments;
    for (std::uint32_t index = 0; index < batch_size; ++index) {
        arguments[index] = flush_tiny(std::bit_cast<float>(std::bit_cast<std::uint32_t>(middle) +
                                                           index - std::uint32_t{batch_size / 2}));
    }
    std::string found;
    for (const Sweep& sweep : sweeps)
        found += disagreement(sweep, arguments);
    CHECK_THAT(found, Catch::Matchers::Equals(""));
}

TEST_CASE("a cosine is the same folded, interpreted, scalar and wide") {
    const auto program = compile_source(R"(array angles[64]; array cosines[64];
start { fill(angles, -2e-7); }
for (let i = 0; i < 64; i += 1) cosines[i] = cos(angles[i]);
note(cos(-2e-7)); note(cosines[0]);)");
    for (const Way way : all_ways)
        CHECK(run_program(program, way, 1).log == "1 1 ");
}

// By hand: ONLY='^(sin|cos)' build/bin/backend_tests "[sweep]"
TEST_CASE("maths functions agree for every float", "[.sweep]") {
    const char* const only = std::getenv("ONLY");
    const std::regex wanted(only != nullptr ? only : "");
    for (const Sweep& sweep : sweeps) {
        if (!std::regex_search(sweep.name(), wanted))
            continue;
        std::string found;
        for (std::uint64_t first = 0; first < 1ULL << 32 && found.size() < 2000;
             first += batch_size)
            found += disagreement(sweep, spaced_arguments(static_cast<std::uint32_t>(first), 1));
        CHECK_THAT(found, Catch::Matchers::Equals(""));
        fmt::print("{}: {}\n", sweep.name(), found.empty() ? "all agree" : "DIFFERS");
        std::fflush(stdout);
    }
}

} // namespace afterglow::test
