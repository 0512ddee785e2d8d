#include "afterglow/geometry/mesh.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace afterglow::geometry {
namespace {

void check_corner(const glm::vec3& corner) {
    const glm::vec3 size = glm::abs(corner);
    constexpr float limit = max_mesh_coordinate;
    if (!(size.x <= limit && size.y <= limit && size.z <= limit)) {
        throw Error(
            fmt::format("the mesh has a corner at ({}, {}, {})", corner.x, corner.y, corner.z),
            fmt::format("each coordinate must be a number of at most {}", limit));
    }
}

/// Twice the area, along the normal. Doubles hold it for the smallest faces and the largest.
glm::dvec3 area_of(const glm::dvec3& first, const glm::dvec3& second, const glm::dvec3& third) {
    return cross(second - first, third - first);
}

} // namespace

void cut_into_triangles(std::span<const glm::vec3> outline,
                        const std::function<void(const Triangle&)>& add) {
    if (outline.size() == 3)
        return add({0, 1, 2});
    glm::dvec3 normal(0);
    for (std::size_t index = 2; index < outline.size(); ++index)
        normal += area_of(outline[0], outline[index - 1], outline[index]);
    const auto turns_left = [&](const glm::vec3& from, const glm::vec3& via, const glm::vec3& to) {
        return glm::dot(area_of(from, via, to), normal) > 0;
    };

    // Ear clipping: a corner is cut off if its triangle holds no other corner. An outline that
    // crosses itself may have no such ear, and after a whole round of refusals any corner will do.
    std::vector<std::size_t> rest(outline.size());
    std::iota(rest.begin(), rest.end(), 0);
    for (std::size_t index = 1, refused = 0; rest.size() >= 3; index %= rest.size()) {
        const Triangle corner{rest[(index + rest.size() - 1) % rest.size()], rest[index],
                              rest[(index + 1) % rest.size()]};
        const glm::vec3 from = outline[corner[0]];
        const glm::vec3 via = outline[corner[1]];
        const glm::vec3 to = outline[corner[2]];
        const auto inside = [&](std::size_t other) {
            const glm::vec3& point = outline[other];
            return point != from && point != via && point != to && !turns_left(via, from, point) &&
                   !turns_left(to, via, point) && !turns_left(from, to, point);
        };
        if (refused < rest.size() &&
            (!turns_left(from, via, to) || std::ranges::any_of(rest, inside))) {
            ++refused;
            ++index;
            continue;
        }
        add(corner);
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(index));
        refused = 0;
    }
}

void MeshParts::add_polygon(std::span<const glm::vec3> outline, const Paint& paint) {
    cut_into_triangles(
        outline,
        [&](const Triangle& corners) {
            faces.push_back(
                {{outline[corners[0]], outline[corners[1]], outline[corners[2]]}, paint});
        });
}

void MeshParts::transform(const glm::vec3& factors, const glm::vec3& offset) {
    const bool mirrors = factors.x * factors.y * factors.z < 0;
    for (Face& face : faces) {
        for (glm::vec3& corner : face.corners)
            corner = corner * factors + offset;
        if (mirrors)
            std::swap(face.corners[1], face.corners[2]);
    }
    dot_size *= std::abs(factors.x);
}

Mesh::Mesh(MeshParts parts) : parts_(std::move(parts)) {
    if (parts_.faces.empty() && parts_.dot_size == 0)
        throw Error("the mesh has no triangles");
    if (parts_.faces.size() > max_mesh_triangles)
        throw Error(fmt::format("the mesh has more than {} triangles", max_mesh_triangles));
    if (parts_.boxes.size() > max_crash_boxes)
        throw Error(fmt::format("the mesh has more than {} crash boxes", max_crash_boxes));

    for (Face& face : parts_.faces) {
        for (const glm::vec3& corner : face.corners)
            check_corner(corner);
        whole_.box.add(face.bounds());
        const glm::dvec3 area = area_of(face.corners[0], face.corners[1], face.corners[2]);
        face.normal = area != glm::dvec3(0) ? glm::vec3(normalize(area)) : glm::vec3(0);
        fully_colored_ = fully_colored_ && face.paint.colored;
    }
    if (parts_.faces.empty())
        whole_ = {{glm::vec3(-parts_.dot_size / 2), glm::vec3(parts_.dot_size / 2)}, false};
    extend_reach(whole_.box);
    for (const CrashBox& crash : parts_.boxes)
        extend_reach(crash.box);
}

void Mesh::extend_reach(const Box<3>& box) {
    check_corner(box.low);
    check_corner(box.high);
    const glm::vec3 far = box.farthest();
    const float around = length(glm::vec2(far.x, far.z));
    upright_reach_.add(Box<3>{{-around, box.low.y, -around}, {around, box.high.y, around}});
    reach_ = std::max(reach_, length(far));
}

std::span<const CrashBox> Mesh::crash_boxes() const {
    return parts_.boxes.empty() ? std::span(&whole_, 1) : std::span(parts_.boxes);
}

std::string describe(const Mesh& mesh) {
    // Adding 0 turns -0 into 0.
    const glm::vec3 low = mesh.bounds().low + 0.0F;
    const glm::vec3 high = mesh.bounds().high + 0.0F;
    return fmt::format("{} triangles, bounds ({}, {}, {}) to ({}, {}, {})", mesh.faces().size(),
                       low.x, low.y, low.z, high.x, high.y, high.z);
}

} // namespace afterglow::geometry
