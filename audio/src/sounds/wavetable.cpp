#include "sounds/wavetable.hpp"

#include "afterglow/audio/sound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace afterglow::audio {
namespace {

constexpr int table_size = 1 << Cycle::index_bits;
constexpr auto harmonic_counts =
    std::to_array<int>({0,  1,  2,  3,  4,  5,  6,  7,   8,   10,  12,  15,  19,
                        24, 30, 38, 48, 60, 76, 96, 120, 152, 192, 256, 362, 512});

using Table = std::array<float, table_size + 1>;

/// A table for each of `harmonic_counts`.
std::vector<Table> sum_harmonics(float (*amplitude)(int harmonic)) {
    std::vector<float> sine(table_size);
    for (int index = 0; index < table_size; ++index)
        sine[index] = static_cast<float>(std::sin(2 * std::numbers::pi * index / table_size));
    std::vector<Table> tables(harmonic_counts.size());
    for (std::size_t level = 1; level < tables.size(); ++level) {
        tables[level] = tables[level - 1];
        float* const table = tables[level].data();
        const float* const wave = sine.data();
        for (int harmonic = harmonic_counts[level]; harmonic > harmonic_counts[level - 1];
             --harmonic) {
            const float share = amplitude(harmonic);
            for (int index = 0; share != 0 && index <= table_size; ++index)
                table[index] += share * wave[(index * harmonic) & (table_size - 1)];
        }
    }
    return tables;
}

const std::vector<Table>& tables_of(Wave wave) {
    constexpr float pi = std::numbers::pi_v<float>;
    if (wave == Wave::sine) {
        static const auto sine = sum_harmonics([](int n) { return n == 1 ? 1.0F : 0.0F; });
        return sine;
    }
    if (wave == Wave::triangle) {
        static const auto triangle = sum_harmonics([](int n) {
            return n % 2 == 0 ? 0.0F : (n % 4 == 1 ? 8.0F : -8.0F) / (pi * pi * n * n);
        });
        return triangle;
    }
    static const auto saw = sum_harmonics([](int n) { return 2 / (pi * n); });
    return saw;
}

} // namespace

Cycle::Cycle(Wave wave, double frequency) {
    const double harmonics_that_fit = std::max(1.0, output_rate / 2.0 / frequency);
    const auto above =
        std::upper_bound(harmonic_counts.begin(), harmonic_counts.end(), harmonics_that_fit);
    const auto level = above - harmonic_counts.begin() - 1;
    const std::vector<Table>& tables = tables_of(wave);
    rich_ = tables[level].data();
    plain_ = tables[level - 1].data();
    // The topmost harmonics fade over the last ninth of the way to half the sample rate.
    blend_ =
        static_cast<float>(std::min(1.0, (harmonics_that_fit / harmonic_counts[level] - 1) * 8));
}

} // namespace afterglow::audio
