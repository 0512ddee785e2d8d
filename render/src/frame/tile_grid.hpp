// Square tiles over the scene, and which of them a circle touches.
#pragma once

#include "afterglow/core/state.hpp"
#include "afterglow/render/frame.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::render {

/// An item's, in pixels.
struct PixelCircle {
    float x;
    float y;
    float radius;
    Slot slot;
};

/// Columns and rows of tiles. The last of each is included.
struct TileBlock {
    int left;
    int right;
    int bottom;
    int top;

    std::size_t area() const {
        return static_cast<std::size_t>(right - left + 1) * (top - bottom + 1);
    }
};

class TileGrid {
public:
    TileGrid(Size size, int tile_shift)
        : shift(tile_shift), columns(static_cast<int>((size.width - 1) >> shift) + 1),
          rows(static_cast<int>((size.height - 1) >> shift) + 1),
          per_pixel_(std::ldexp(1.0F, -shift)), last_column_(static_cast<float>(columns - 1)),
          last_row_(static_cast<float>(rows - 1)) {}

    std::size_t tile_count() const { return static_cast<std::size_t>(columns) * rows; }

    TileBlock block_around(const PixelCircle& circle) const {
        return {column_at(circle.x - circle.radius), column_at(circle.x + circle.radius),
                row_at(circle.y - circle.radius), row_at(circle.y + circle.radius)};
    }

    /// Visits blocks that do not overlap, and together cover the circle inside `square`, which is
    /// `block_around` it or some rows of that.
    template <typename Visit>
    void for_each_block(const PixelCircle& circle, const TileBlock& square,
                        const Visit& visit) const {
        // The corners of its square are worth cutting off only for a large circle.
        if (circle.radius * per_pixel_ <= 2 || circle.radius >= 1e6F)
            return visit(square);
        const auto side = static_cast<float>(1 << shift);
        for (int row = square.bottom; row <= square.top; ++row) {
            const auto bottom = static_cast<float>(row << shift);
            const float gap = std::max({bottom - circle.y, circle.y - bottom - side, 0.0F});
            const float half =
                std::sqrt(std::max((circle.radius - gap) * (circle.radius + gap), 0.0F));
            visit(TileBlock{column_at(circle.x - half), column_at(circle.x + half), row, row});
        }
    }

    int shift;
    int columns;
    int rows;

private:
    int column_at(float x) const {
        return static_cast<int>(std::min(std::max(x * per_pixel_, 0.0F), last_column_));
    }
    int row_at(float y) const {
        return static_cast<int>(std::min(std::max(y * per_pixel_, 0.0F), last_row_));
    }

    float per_pixel_;
    float last_column_;
    float last_row_;
};

} // namespace afterglow::render
