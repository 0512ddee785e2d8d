#include "index/occupancy_grid.hpp"

#include "index/stream_compaction.hpp"

#include <algorithm>

namespace afterglow::geometry {
namespace {

/// Every so many octets, to give about eight.
std::size_t sampling_stride(std::span<const Octet<2>> boxes) {
    return boxes.size() / 8 + 1;
}

/// A size that most of the boxes are within.
float usual_size(std::span<const Octet<2>> boxes) {
    std::array<float, 8> largest{};
    for (std::size_t octet = 0, next = 0; octet < boxes.size(); octet += sampling_stride(boxes)) {
        const auto& [low, high] = boxes[boxes.size() - 1 - octet];
        Lanes sizes{};
        for (int part = 0; part < 4; ++part) {
            const int first = part % 2 * 4;
            sizes = greater(load_lanes(high[part / 2] + first) - load_lanes(low[part / 2] + first),
                            sizes);
        }
        largest[next++] = most_of(sizes);
    }
    std::ranges::sort(largest, std::greater());
    return largest[std::min<std::size_t>(boxes.size() / 4, 2)] * 1.05F;
}

} // namespace

bool OccupancyGrid::draw(std::span<const Octet<2>> boxes, std::span<const Octet<2>> others) {
    Box<2> bounds;
    for (const Octet<2>& octet : boxes)
        bounds.add(octet.bounds());
    if (bounds.empty() || others.size() < 8)
        return false;
    margin_ = usual_size(others);
    // About 64 cells for each box drawn, with a border of cells for all that lies outside.
    side_bits_ = std::clamp((static_cast<int>(std::bit_width(boxes.size())) + 9) / 2, 5, 9);
    const int side = 1 << side_bits_;
    last_cell_ = static_cast<float>(side - 1);
    const Point<2> size = glm::max(bounds.size() + margin_, 1e-20F);
    scale_ = static_cast<float>(side - 3) / size;
    origin_ = bounds.low - margin_ - 1.5F / scale_;

    marks_.assign(side * side + 8, 0);
    std::size_t area = 0;
    for (std::size_t first = 0; first < boxes.size() * 8; first += 4) {
        const auto corner = [&](const float(&row)[2][8], int axis, float shift) {
            return cell(load_lanes(row[axis] + first % 8) - shift, axis);
        };
        const Octet<2>& octet = boxes[first / 8];
        const WholeLanes left = corner(octet.low, 0, margin_);
        const WholeLanes width = corner(octet.high, 0, 0) - left + 1;
        const WholeLanes bottom = corner(octet.low, 1, margin_);
        const WholeLanes top = corner(octet.high, 1, 0);
        for (int lane = 0; lane < 4; ++lane) {
            for (int row = bottom[lane]; row <= top[lane]; ++row) {
                std::int8_t* marks = &marks_[row << side_bits_ | left[lane]];
                for (int done = 0; done < width[lane]; done += 8) {
                    const int bytes = std::min(width[lane] - done, 8);
                    store_lanes(marks + done, load_lanes<std::uint64_t>(marks + done) |
                                                  ~std::uint64_t{0} >> (64 - 8 * bytes));
                }
                area += width[lane];
            }
        }
        if (area > marks_.size() * 2)
            return false;
    }

    int passed = 0;
    int asked = 0;
    for (std::size_t octet = 0; octet < others.size(); octet += sampling_stride(others)) {
        passed += set_bits.counts[may_touch(others[octet])];
        asked += set_bits.counts[others[octet].occupied()];
    }
    return passed * 2 <= asked;
}

} // namespace afterglow::geometry
