#include "index/hilbert_order.hpp"

#include "index/counting_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace afterglow::geometry {
namespace {

constexpr unsigned curve_bits = 12;
constexpr int crowded_cell = 24;

/// The place of each cell on the curve, and one more place past its end.
using Curve = std::array<std::uint16_t, (1 << curve_bits) + 1>;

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
    for (unsigned bit = top; bit > 0; bit /= 2)
        for (const unsigned coordinate : cell)
            distance = distance << 1 | ((distance & 1) ^ ((coordinate & bit) != 0 ? 1 : 0));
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
        distances.back() = 1 << curve_bits;
        return distances;
    }();
    return table;
}

/// Twice the centres of four boxes along an axis. NaN for an empty box.
template <int Axes>
Lanes doubled_centres(const Octet<Axes>& octet, int axis, int first) {
    return load_lanes(octet.low[axis] + first) + load_lanes(octet.high[axis] + first);
}

/// Square or cubic cells over the centres of some boxes, numbered along the curve.
template <int Axes>
class CurveGrid {
public:
    explicit CurveGrid(std::span<const Octet<Axes>> boxes) {
        std::array<float, 3> size{};
        for (int axis = 0; axis < Axes; ++axis) {
            Lanes low = all_lanes(infinity);
            Lanes high = -low;
            for (const Octet<Axes>& octet : boxes) {
                const Lanes first = doubled_centres(octet, axis, 0);
                const Lanes second = doubled_centres(octet, axis, 4);
                low = lesser(lesser(first, lesser(second, all_lanes(infinity))), low);
                high = greater(greater(first, greater(second, all_lanes(-infinity))), high);
            }
            low_[axis] = least_of(low);
            size[axis] = most_of(high) - low_[axis];
        }
        const float widest = std::ranges::max(size);
        const auto thinnest = Axes == 2 ? 2 : std::ranges::min_element(size) - size.begin();
        // Most 3D worlds are flat, and a curve that wanders above the ground serves them badly.
        const bool flat = Axes == 2 || size[thinnest] * 4 < widest;
        const int bits = flat ? curve_bits / 2 : curve_bits / 3;
        table_ = flat ? curve<2>().data() : curve<3>().data();
        const float scale = widest > 1e-30F ? (static_cast<float>(1 << bits) - 0.01F) / widest : 0;
        for (int axis = 0, shift = 0; axis < Axes; ++axis) {
            const bool used = !flat || axis != thinnest;
            scales_[axis] = used ? scale : 0;
            shifts_[axis] = shift;
            shift += used ? bits : 0;
        }
    }

    /// Writes the cells of four boxes, on a curve of 2^bits cells. An empty box gets the next.
    void find_cells(const Octet<Axes>& octet, int first, unsigned bits,
                    std::uint16_t* cells) const {
        WholeLanes index{};
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            const Lanes along = (doubled_centres(octet, axis, first) - low_[axis]) * scales_[axis];
            index |= __builtin_convertvector(greater(along, Lanes{}), WholeLanes) << shifts_[axis];
        }
        const LaneMask empty = load_lanes(octet.low[0] + first) > load_lanes(octet.high[0] + first);
        index = empty ? WholeLanes{} + (1 << curve_bits) : index;
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; ++lane)
            cells[lane] = static_cast<std::uint16_t>(table_[index[lane]] >> (curve_bits - bits));
    }

private:
    std::array<float, Axes> low_;
    std::array<float, Axes> scales_;
    std::array<int, Axes> shifts_;
    const std::uint16_t* table_;
};

template <typename Item>
Item* at_least(std::vector<Item>& items, std::size_t count) {
    if (items.size() < count)
        items.resize(count);
    return items.data();
}

} // namespace

template <int Axes>
std::span<const std::uint32_t> HilbertOrder<Axes>::sort(std::span<const Octet<Axes>> boxes,
                                                        std::size_t depth) {
    if (depth == workspaces_.size())
        workspaces_.emplace_back();
    Workspace& work = workspaces_[depth];
    const std::size_t count = boxes.size() * 8;
    // A long list goes into few cells, each worth sorting again, rather than into many full ones.
    const auto needed = static_cast<unsigned>(std::bit_width(count | 16)) - 1;
    const unsigned bits = needed > curve_bits + 3 ? 8 : std::min(needed, curve_bits);
    const std::uint32_t cell_count = 1U << bits;

    const CurveGrid<Axes> grid(boxes);
    std::uint16_t* const cells = at_least(work.cells, count);
    for (std::size_t first = 0; first < count; first += 4)
        grid.find_cells(boxes[first / 8], first % 8, bits, cells + first);

    // Where each cell begins is where the one before it ends.
    work.starts.assign(cell_count + 2, 0);
    std::uint32_t* const sorted = at_least(work.sorted, count);
    counting_sort(
        count, [cells](std::size_t position) { return cells[position]; },
        [](std::size_t position) { return static_cast<std::uint32_t>(position); },
        std::span(work.starts).subspan(1), sorted);

    const std::uint32_t* const starts = work.starts.data();
    const std::uint32_t total = starts[cell_count];
    for (std::uint32_t first = 0; first < cell_count; first += 4) {
        const auto sizes =
            load_lanes<WholeLanes>(starts + first + 1) - load_lanes<WholeLanes>(starts + first);
        for (unsigned lanes = lane_bits(sizes > crowded_cell); lanes != 0; lanes &= lanes - 1) {
            const std::uint32_t cell = first + std::countr_zero(lanes);
            const std::span<std::uint32_t> crowd(sorted + starts[cell], sorted + starts[cell + 1]);
            if (crowd.size() < total)
                sort_crowd(boxes, crowd, depth);
        }
    }
    return {sorted, total};
}

template <int Axes>
void HilbertOrder<Axes>::sort_crowd(std::span<const Octet<Axes>> boxes,
                                    std::span<std::uint32_t> crowd, std::size_t depth) {
    Workspace& work = workspaces_[depth];
    const std::span<Octet<Axes>> gathered(at_least(work.crowd, (crowd.size() + 7) / 8),
                                          (crowd.size() + 7) / 8);
    gather_boxes<Axes>(boxes, crowd, gathered);
    work.crowd_positions.assign(crowd.begin(), crowd.end());
    std::ranges::transform(sort(gathered, depth + 1), crowd.begin(),
                           [&](std::uint32_t place) { return work.crowd_positions[place]; });
}

template class HilbertOrder<2>;
template class HilbertOrder<3>;

} // namespace afterglow::geometry
