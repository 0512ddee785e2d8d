// Square tiles over the scene, and which of them a circle touches.
#pragma once

#include "afterglow/core/state.hpp"
#include "afterglow/render/frame.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace afterglow::render {

/// The circle that an item covers, in the scene's pixels.
struct PixelCircle {
    float x;
    float y;
    float radius;
    Slot slot;
};

/// Columns or rows of tiles. The last is included.
struct TileRange {
    int first;
    int last;

    std::size_t size() const { return last - first + 1; }
};

using Four = std::array<int, 4>;

/// Visits a range in fours, repeating its last number to fill them: 5 to 6 is {5, 6, 6, 6}. Most
/// ranges then take one turn, where the end of a plain loop would often be mispredicted.
template <typename Visit>
void for_each_four(TileRange range, const Visit& visit) {
    for (int first = range.first; first <= range.last; first += 4)
        visit(Four{first, std::min(first + 1, range.last), std::min(first + 2, range.last),
                   std::min(first + 3, range.last)});
}

class TileGrid {
public:
    /// With `only_centres`, a circle touches a tile only where it may cover a pixel's centre.
    TileGrid(Size size, int tile_shift, bool only_centres)
        : shift(tile_shift), columns(static_cast<int>((size.width - 1) >> shift) + 1),
          rows(static_cast<int>((size.height - 1) >> shift) + 1), side_(std::ldexp(1.0F, shift)),
          per_pixel_(1 / side_), inset_(only_centres ? 0.5F : 0), half_span_(side_ / 2 - inset_),
          last_column_(static_cast<float>(columns - 1)), last_row_(static_cast<float>(rows - 1)) {}

    std::size_t tile_count() const { return static_cast<std::size_t>(columns) * rows; }

    TileRange rows_of(const PixelCircle& circle) const {
        return around(circle.y, circle.radius, last_row_);
    }
    TileRange columns_of(const PixelCircle& circle) const {
        return around(circle.x, circle.radius, last_column_);
    }
    /// Those that it touches in one of its rows.
    TileRange columns_of(const PixelCircle& circle, int row) const {
        const float middle = (static_cast<float>(row) + 0.5F) * side_;
        const float gap = std::max(std::abs(circle.y - middle), half_span_) - half_span_;
        const float square = (circle.radius - std::min(gap, circle.radius)) * (circle.radius + gap);
        return around(circle.x, std::sqrt(square), last_column_);
    }

    int shift;
    int columns;
    int rows;

private:
    /// The tiles within `reach` of `place` along one axis. The bounds are variables, since a
    /// compiler turns `min` and `max` with a constant into branches.
    TileRange around(float place, float reach, float last) const {
        const auto tile_at = [&](float pixels) {
            return static_cast<int>(std::min(std::max(pixels, inset_) * per_pixel_, last));
        };
        reach = std::max(reach, inset_) - inset_;
        return {tile_at(place - reach), tile_at(place + reach)};
    }

    float side_;
    float per_pixel_;
    float inset_;     ///< From the edge of a tile to the first place in it that is asked about.
    float half_span_; ///< From there to its middle.
    float last_column_;
    float last_row_;
};

} // namespace afterglow::render
