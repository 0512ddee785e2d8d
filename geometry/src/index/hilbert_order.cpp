#include "index/hilbert_order.hpp"

#include "index/lanes.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace afterglow::geometry {
namespace {

constexpr unsigned curve_bits = 12;
constexpr std::uint32_t crowded_cell = 24;

using Curve = std::array<std::uint16_t, 1 << curve_bits>;

/// How far along the curve a cell lies, by Skilling's transposition.
template <unsigned Axes>
std::uint16_t curve_distance(std::array<unsigned, Axes> cell) {
    constexpr unsigned top = 1U << (curve_bits / Axes - 1);
    for (unsigned bit = top; bit > 1; bit /= 2) {
        for (unsigned& coordinate : cell) {
            const unsigned exchanged = (cell[0] ^ coordinate) & (bit - 1);
            if ((coordinate & bit) != 0) {
                cell[0] ^= bit - 1;
            } else {
                cell[0] ^= exchanged;
                coordinate ^= exchanged;
            }
        }
    }
    unsigned distance = 0;
    for (unsigned bit = top; bit > 0; bit /= 2) {
        for (const unsigned coordinate : cell)
            distance = distance << 1 | ((distance & 1) ^ ((coordinate & bit) != 0 ? 1 : 0));
    }
    return static_cast<std::uint16_t>(distance);
}

template <unsigned Axes>
const Curve& curve() {
    static const Curve table = [] {
        constexpr unsigned bits = curve_bits / Axes;
        Curve distances{};
        for (unsigned index = 0; index < distances.size(); ++index) {
            std::array<unsigned, Axes> cell{};
            for (unsigned axis = 0; axis < Axes; ++axis)
                cell[axis] = index >> (axis * bits) & ((1U << bits) - 1);
            distances[index] = curve_distance<Axes>(cell);
        }
        return distances;
    }();
    return table;
}

template <int Axes>
Lanes spot_lanes(const Spot<Axes>& spot) {
    return Lanes{spot.point[0], spot.point[1], spot.point[Axes - 1], 0};
}

/// Square or cubic cells over some bounds, numbered along the curve.
class CurveGrid {
public:
    CurveGrid(Lanes low, Lanes size, int axes) : low_(low) {
        const float widest = std::max({size[0], size[1], size[2]});
        const int thinnest = size[2] <= std::min(size[0], size[1]) || axes == 2
                                 ? 2
                                 : static_cast<int>(size[1] < size[0]);
        // Most 3D worlds are flat, and a curve that wanders above the ground serves them badly.
        const bool flat = axes == 2 || size[thinnest] * 4 < widest;
        const int bits = flat ? curve_bits / 2 : curve_bits / 3;
        table_ = flat ? curve<2>().data() : curve<3>().data();
        scale_ = (static_cast<float>(1 << bits) - 0.01F) / widest;
        for (int axis = 0, stride = 1; axis < 3; ++axis) {
            if (flat && axis == thinnest)
                continue;
            strides_[axis] = stride;
            stride <<= bits;
        }
    }

    bool usable() const { return scale_ < infinity; }
    template <int Axes>
    unsigned cell(const Spot<Axes>& spot) const {
        const auto at = __builtin_convertvector((spot_lanes(spot) - low_) * scale_, WholeLanes);
        if constexpr (Axes == 2)
            return table_[at[0] | at[1] << curve_bits / 2];
        return table_[at[0] * strides_[0] + at[1] * strides_[1] + at[2] * strides_[2]];
    }

private:
    Lanes low_;
    float scale_;
    std::array<int, 3> strides_{};
    const std::uint16_t* table_;
};

} // namespace

template <int Axes>
std::span<const Spot<Axes>> HilbertOrder<Axes>::sort(std::span<Spot<Axes>> spots) {
    if (spots.size() <= 8)
        return spots;
    if (sorted_.size() < spots.size()) {
        sorted_.resize(spots.size());
        cells_.resize(spots.size());
    }
    sort_into(spots, {sorted_.data(), spots.size()});
    return {sorted_.data(), spots.size()};
}

template <int Axes>
void HilbertOrder<Axes>::sort_into(std::span<Spot<Axes>> spots, std::span<Spot<Axes>> sorted) {
    Lanes low = all_lanes(infinity);
    Lanes high = -low;
    for (const Spot<Axes>& spot : spots) {
        low = lesser(low, spot_lanes(spot));
        high = greater(high, spot_lanes(spot));
    }
    const CurveGrid grid(low, high - low, Axes);
    if (!grid.usable()) {
        std::ranges::copy(spots, sorted.begin());
        return;
    }

    // A long list goes into few cells, each worth sorting again, rather than into many full ones.
    const auto needed = static_cast<unsigned>(std::bit_width(spots.size())) - 1;
    const unsigned bits = needed > curve_bits + 3 ? 8 : std::clamp(needed, 4U, curve_bits);
    const std::size_t base = ends_.size();
    ends_.resize(base + (1U << bits));
    std::uint32_t* const ends = ends_.data() + base;
    std::uint16_t* const cells = cells_.data();
    for (std::size_t index = 0; index < spots.size(); ++index) {
        cells[index] = static_cast<std::uint16_t>(grid.cell(spots[index]) >> (curve_bits - bits));
        ++ends[cells[index]];
    }
    std::uint32_t fullest = 0;
    for (std::uint32_t cell = 0, total = 0; cell < 1U << bits; ++cell) {
        const std::uint32_t count = ends[cell];
        fullest = std::max(fullest, count);
        ends[cell] = total;
        total += count;
    }
    for (std::size_t index = 0; index < spots.size(); ++index)
        sorted[ends[cells[index]]++] = spots[index];

    const bool refine = fullest > crowded_cell && fullest < spots.size();
    for (std::uint32_t cell = 0, first = 0; refine && cell < 1U << bits; ++cell) {
        const std::uint32_t count = ends_[base + cell] - first;
        if (count > crowded_cell) {
            sort_into(sorted.subspan(first, count), spots.subspan(first, count));
            std::ranges::copy(spots.subspan(first, count), sorted.begin() + first);
        }
        first += count;
    }
    ends_.resize(base);
}

template class HilbertOrder<2>;
template class HilbertOrder<3>;

} // namespace afterglow::geometry
