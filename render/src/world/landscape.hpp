// Draws the terrain, and the shadows that lie on it.
//
// Only tiles under the view are visited. Where the view is very long, rings of ever larger tiles
// surround a square of true ones, so the work grows with the logarithm of the range.
#pragma once

#include "world/projector.hpp"

namespace afterglow::render {

class Landscape {
public:
    Landscape(const geometry::Terrain& terrain, const Sight& sight, Projector& projector);

    void draw();

    /// Whether the shadow of a ball may be seen.
    bool sees_shadow(const glm::vec3& centre, float radius) const;
    /// Drops a triangle straight down. `darkness` runs from 0 to 1.
    void drape(const Polygon& triangle, float darkness);

private:
    struct Corner {
        glm::vec3 point;
        glm::vec3 view;
        unsigned outcode;
    };
    /// The square that tiles of one size cover, counted in those tiles.
    struct Ring {
        int size;
        glm::ivec2 low;
        glm::ivec2 high;
    };

    Ring ring(int size) const;
    std::pair<float, float> span_of_row(float from_z, float to_z) const;
    void draw_ring(const Ring& ring, const Ring& hole);
    void draw_row(const Ring& ring, int row, int first, int end);
    Corner corner(const Ring& ring, int column, int row) const;
    void draw_half(const Corner& start, const Corner& middle, const Corner& end, bool x_first,
                   const glm::ivec2& cell, bool at_edge);
    std::uint32_t shade(const glm::vec3& up, bool flooded, const glm::ivec2& cell, float depth,
                        float brightness) const;
    void drape_on_tile(const Polygon& piece, int x, int z, float darkness);

    const geometry::Terrain& terrain_;
    const Sight& sight_;
    Projector& projector_;
    geometry::Box<2> area_;      ///< The x and z that may be seen.
    geometry::Box<2> true_area_; ///< The part of it that is drawn tile for tile.
    glm::vec2 centre_;           ///< Of the rings.
    bool has_rings_;
};

} // namespace afterglow::render
