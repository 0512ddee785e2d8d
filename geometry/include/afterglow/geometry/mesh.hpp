// A mesh: flat-coloured triangles, and the crash boxes that stand for them in collisions.
#pragma once

#include "afterglow/geometry/box.hpp"
#include "afterglow/geometry/color.hpp"

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace afterglow::geometry {

inline constexpr std::size_t max_mesh_triangles = 2'000'000;
inline constexpr std::size_t max_crash_boxes = 32;
inline constexpr float max_mesh_coordinate = 1e9F;

struct Paint {
    Color color = 0xffffff;
    bool colored = false; ///< If not, an item's `color` stands in.
    bool glows = false;   ///< Light does not shade it.
    bool two_sided = false;
};

struct Face {
    std::array<glm::vec3, 3> corners; ///< Anticlockwise, seen from the front.
    Paint paint;
    glm::vec3 normal{0}; ///< Set by Mesh. Zero if the face has no area.

    glm::vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3.0F; }
    Box<3> bounds() const {
        return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
                glm::max(glm::max(corners[0], corners[1]), corners[2])};
    }
};

struct CrashBox {
    Box<3> box;
    bool turns = true;
};

/// Three places in a list of points.
using Triangle = std::array<std::size_t, 3>;

/// Calls `add` for each triangle of a flat outline, which may be concave.
void cut_into_triangles(std::span<const glm::vec3> outline,
                        const std::function<void(const Triangle&)>& add);

/// What a mesh is made from.
struct MeshParts {
    std::vector<Face> faces;
    std::vector<CrashBox> boxes;
    /// With no faces: the side of a square that always faces the camera.
    float dot_size = 0;
    Paint dot_paint;

    /// Adds a flat outline, which may be concave, as triangles.
    void add_polygon(std::span<const glm::vec3> outline, const Paint& paint);
    /// Multiplies every corner of a face by `factors`, then adds `offset`.
    void transform(const glm::vec3& factors, const glm::vec3& offset);
};

class Mesh {
public:
    /// Throws an Error if `parts` has no faces, passes a limit, or has a corner that is no number.
    explicit Mesh(MeshParts parts);

    const MeshParts& parts() const { return parts_; }
    std::span<const Face> faces() const { return parts_.faces; }
    /// Those declared, or else the bounds.
    std::span<const CrashBox> crash_boxes() const;
    const Box<3>& bounds() const { return whole_.box; }
    /// Whether an item's colour replaces that of a face: if the face has none, or all have one.
    bool takes_tint(const Paint& paint) const { return !paint.colored || fully_colored_; }

    /// Holds the faces and crash boxes at any yaw.
    const Box<3>& upright_reach() const { return upright_reach_; }
    /// The distance from the origin that holds them however they turn.
    float reach() const { return reach_; }

private:
    void extend_reach(const Box<3>& box);

    MeshParts parts_;
    CrashBox whole_;
    Box<3> upright_reach_;
    float reach_ = 0;
    bool fully_colored_ = true;
};

/// `N triangles` and the bounds, as `afterglow check` prints them.
std::string describe(const Mesh& mesh);

} // namespace afterglow::geometry
