#include "world/landscape.hpp"

namespace afterglow::render {
namespace {

constexpr int ring_tiles = 128;         ///< From the centre of a ring to its outer edge.
constexpr float widest_true_view = 640; ///< In tiles.
constexpr float farthest_tile = 8e6F;

int tile_below(float value) {
    return static_cast<int>(std::floor(value));
}

int tile_above(float value) {
    return static_cast<int>(std::ceil(value));
}

bool has_area(const geometry::Box<2>& area) {
    return area.low.x < area.high.x && area.low.y < area.high.y;
}

geometry::Box<2> shared_area(const geometry::Box<2>& first, const geometry::Box<2>& second) {
    return {glm::max(first.low, second.low), glm::min(first.high, second.high)};
}

/// Points up from the half of a tile whose corners run from `start` by `middle` to `end`.
glm::vec3 upward(const glm::vec3& start, const glm::vec3& middle, const glm::vec3& end,
                 bool x_first) {
    const glm::vec3 normal = cross(end - start, middle - start);
    return x_first ? normal : -normal;
}

} // namespace

Landscape::Landscape(const geometry::Terrain& terrain, const Sight& sight, Projector& projector)
    : terrain_(terrain), sight_(sight), projector_(projector) {
    const geometry::Box<2> land =
        terrain.wraps ? geometry::Box<2>{glm::vec2(-farthest_tile), glm::vec2(farthest_tile)}
                      : geometry::Box<2>{{0, 0}, {terrain.width - 1, terrain.depth - 1}};
    const geometry::Box<3>& seen = sight.bounds();
    area_ = shared_area(land, {{seen.low.x, seen.low.z}, {seen.high.x, seen.high.z}});
    const glm::vec3& eye = sight.camera().eye;
    const geometry::Box<2> drawn = shared_area(land, sight.patch());
    centre_ = glm::max(drawn.low, glm::min(drawn.high, {eye.x, eye.z}));

    // This must not depend on where the camera looks, or tiles would jump as it turns.
    const float across =
        std::min(2 * distance(eye, sight.pyramid()[1]), std::max(drawn.size().x, drawn.size().y));
    has_rings_ = across > widest_true_view && has_area(area_);
    true_area_ = has_rings_ ? shared_area(area_, {ring(1).low, ring(1).high}) : area_;
}

Landscape::Ring Landscape::ring(int size) const {
    if (!has_rings_)
        return {1, glm::floor(area_.low), glm::ceil(area_.high)};
    const glm::ivec2 centre = glm::floor(centre_ / static_cast<float>(2 * size)) * 2.0F;
    return {size, centre - ring_tiles, centre + ring_tiles};
}

void Landscape::draw() {
    Ring hole{1, {0, 0}, {0, 0}};
    for (int size = 1; has_area(area_); size *= 2) {
        const Ring next = ring(size);
        draw_ring(next, hole);
        if (shared_area(area_, {next.low * size, next.high * size}) == area_)
            return;
        hole = {size * 2, next.low / 2, next.high / 2};
    }
}

/// The least and greatest x of the view's pyramid between two values of z.
std::pair<float, float> Landscape::span_of_row(float from_z, float to_z) const {
    float least = geometry::infinity;
    float most = -geometry::infinity;
    const std::array<glm::vec3, 5>& corners = sight_.pyramid();
    for (std::size_t edge = 0; edge < 8; ++edge) {
        glm::vec3 low = corners[edge % 4 + 1];
        glm::vec3 high = corners[edge < 4 ? 0 : (edge + 1) % 4 + 1];
        if (low.z > high.z)
            std::swap(low, high);
        if (high.z < from_z || low.z > to_z)
            continue;
        const auto x_at = [&](float z) {
            return low.x + (high.x - low.x) * ((z - low.z) / (high.z - low.z));
        };
        const float entry = low.z >= from_z ? low.x : x_at(from_z);
        const float exit = high.z <= to_z ? high.x : x_at(to_z);
        least = std::min({least, entry, exit});
        most = std::max({most, entry, exit});
    }
    return {std::max(least, area_.low.x), std::min(most, area_.high.x)};
}

void Landscape::draw_ring(const Ring& ring, const Ring& hole) {
    const auto size = static_cast<float>(ring.size);
    const int end_row = std::min(ring.high.y, tile_above(area_.high.y / size));
    for (int row = std::max(ring.low.y, tile_below(area_.low.y / size)); row < end_row; ++row) {
        const auto [least, most] =
            span_of_row(static_cast<float>(row) * size, static_cast<float>(row + 1) * size);
        if (!(least < most))
            continue;
        const int first = std::max(ring.low.x, tile_below(least / size));
        const int end = std::min(ring.high.x, tile_above(most / size));
        if (row >= hole.low.y && row < hole.high.y) {
            draw_row(ring, row, first, std::min(end, hole.low.x));
            draw_row(ring, row, std::max(first, hole.high.x), end);
        } else {
            draw_row(ring, row, first, end);
        }
    }
}

Landscape::Corner Landscape::corner(const Ring& ring, int column, int row) const {
    const auto height = [&](int x, int z) {
        return terrain_.corner(terrain_.column(x * ring.size), terrain_.row(z * ring.size));
    };
    glm::vec3 point(column * ring.size, height(column, row), row * ring.size);
    if (has_rings_) {
        // On its outer edge a ring follows the next, which has only every other corner.
        if ((row == ring.low.y || row == ring.high.y) && column % 2 != 0)
            point.y = (height(column - 1, row) + height(column + 1, row)) / 2;
        if ((column == ring.low.x || column == ring.high.x) && row % 2 != 0)
            point.y = (height(column, row - 1) + height(column, row + 1)) / 2;
        if (!terrain_.wraps) {
            point.x = std::min(point.x, static_cast<float>(terrain_.width - 1));
            point.z = std::min(point.z, static_cast<float>(terrain_.depth - 1));
        }
    }
    const glm::vec3 view = sight_.view(point);
    return {point, view, projector_.outcode(view)};
}

void Landscape::draw_row(const Ring& ring, int row, int first, int end) {
    if (first >= end)
        return;
    const geometry::Box<2>& patch = sight_.patch();
    const int cell_row = terrain_.row(row * ring.size);
    Corner start = corner(ring, first, row);
    Corner below = corner(ring, first, row + 1);
    for (int column = first; column < end; ++column) {
        const Corner beside = corner(ring, column + 1, row);
        const Corner opposite = corner(ring, column + 1, row + 1);
        if ((start.outcode & below.outcode & beside.outcode & opposite.outcode &
             Projector::outside) == 0) {
            const glm::ivec2 cell(terrain_.column(column * ring.size), cell_row);
            const bool at_edge = start.point.x < patch.low.x || start.point.z < patch.low.y ||
                                 opposite.point.x > patch.high.x || opposite.point.z > patch.high.y;
            draw_half(start, beside, opposite, true, cell, at_edge);
            draw_half(start, below, opposite, false, cell, at_edge);
        }
        start = beside;
        below = opposite;
    }
}

std::uint32_t Landscape::shade(const glm::vec3& up, bool flooded, const glm::ivec2& cell,
                               float depth, float brightness) const {
    const float light = sight_.light(normalize(up)) * brightness;
    return sight_.shade(terrain_.color(cell.x, cell.y, flooded) * light, depth);
}

void Landscape::draw_half(const Corner& start, const Corner& middle, const Corner& end,
                          bool x_first, const glm::ivec2& cell, bool at_edge) {
    const glm::vec3 up = upward(start.point, middle.point, end.point, x_first);
    if (!(dot(up, sight_.camera().eye - start.point) > 0))
        return;
    const bool flooded =
        std::max({start.point.y, middle.point.y, end.point.y}) == terrain_.water.level;
    const std::uint32_t color = shade(up, flooded, cell, (start.view.z + end.view.z) / 2, 1);
    if (!at_edge) {
        return projector_.add(start.view, middle.view, end.view,
                              start.outcode | middle.outcode | end.outcode, color);
    }
    Polygon piece(start.point, middle.point, end.point);
    piece.cut(sight_.patch());
    for (glm::vec3& point : piece.corners())
        point = sight_.view(point);
    projector_.add(piece, color);
}

bool Landscape::sees_shadow(const glm::vec3& centre, float radius) const {
    const geometry::Surface ground = terrain_.surface(centre.x, centre.z);
    const float spread = radius * (2 + std::abs(ground.slope_x) + std::abs(ground.slope_z));
    return centre.y + radius > ground.height &&
           sight_.sees(sight_.view({centre.x, ground.height, centre.z}), spread);
}

void Landscape::drape(const Polygon& triangle, float darkness) {
    geometry::Box<2> covered;
    for (const glm::vec3& point : triangle.corners())
        covered.add(glm::vec2(point.x, point.z));
    const geometry::Box<2> area = shared_area(covered, true_area_);
    if (!has_area(area))
        return;
    const glm::ivec2 first(tile_below(area.low.x), tile_below(area.low.y));
    const glm::ivec2 end(tile_above(area.high.x), tile_above(area.high.y));
    for (int z = first.y; z < end.y && projector_.spend(2 * (end.x - first.x)); ++z) {
        for (int x = first.x; x < end.x; ++x) {
            Polygon piece = triangle;
            const geometry::Box<2> tile = shared_area(area, {{x, z}, {x + 1, z + 1}});
            if (tile != covered)
                piece.cut(tile);
            if (!piece.empty())
                drape_on_tile(piece, x, z, darkness);
        }
    }
}

// A shadow is the tile's own colour made darker, so shadows that overlap do not add up.
void Landscape::drape_on_tile(const Polygon& piece, int x, int z, float darkness) {
    constexpr float lift = 0.002F;
    const auto at = [&](int column, int row) {
        return glm::vec3(column, terrain_.corner(terrain_.column(column), terrain_.row(row)), row);
    };
    const glm::vec3 start = at(x, z);
    const glm::vec3 end = at(x + 1, z + 1);
    for (const bool x_first : {true, false}) {
        const glm::vec3 side = x_first ? glm::vec3(1, 0, -1) : glm::vec3(-1, 0, 1);
        Polygon half = piece;
        half.cut(side, dot(side, start));
        const glm::vec3 middle = x_first ? at(x + 1, z) : at(x, z + 1);
        const glm::vec3 up = upward(start, middle, end, x_first);
        if (half.empty() || !(dot(up, sight_.camera().eye - start) > 0))
            continue;
        for (glm::vec3& point : half.corners()) {
            point.y = start.y - up.x * (point.x - start.x) - up.z * (point.z - start.z);
            point = sight_.view(point);
        }
        const bool flooded = std::max({start.y, middle.y, end.y}) == terrain_.water.level;
        const float depth = sight_.view((start + end) / 2.0F).z;
        const glm::ivec2 cell(terrain_.column(x), terrain_.row(z));
        projector_.add(half, shade(up, flooded, cell, depth, 1 - 0.7F * darkness), lift);
    }
}

} // namespace afterglow::render
