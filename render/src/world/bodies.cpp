#include "world/bodies.hpp"

#include <glm/matrix.hpp>

namespace afterglow::render {
namespace {

/// A body whose reach is a smaller share of the picture's height covers no pixel.
constexpr float least_visible_reach = 0.0002F;

bool shows_both_sides(const geometry::Body& body, const geometry::Face& face) {
    return body.shard || face.paint.two_sided;
}

void draw_faces(const geometry::Body& body, const glm::mat3& rotation, const glm::vec3& position,
                geometry::Color tint, const Sight& sight, Projector& projector) {
    const glm::vec3 centre = sight.view(position);
    const glm::mat3 to_view = sight.to_view() * rotation;
    // The eye is taken into the mesh's own space, so that a back face costs one product.
    const glm::vec3 eye =
        transpose(rotation) * (sight.camera().eye - position) / body.scale + body.pivot;
    const bool well_inside = sight.holds(centre, body.reach);
    for (const geometry::Face& face : body.faces) {
        const float facing = dot(face.normal, eye - face.corners[0]);
        if (!(facing > 0) && !(facing < 0 && shows_both_sides(body, face)))
            continue;
        const glm::vec3 first = centre + body.offset(to_view, face.corners[0]);
        const glm::vec3 second = centre + body.offset(to_view, face.corners[1]);
        const glm::vec3 third = centre + body.offset(to_view, face.corners[2]);
        unsigned sides = 0;
        if (!well_inside) {
            const glm::uvec3 each(projector.outcode(first), projector.outcode(second),
                                  projector.outcode(third));
            if ((each.x & each.y & each.z & Projector::outside) != 0)
                continue;
            sides = each.x | each.y | each.z;
        }
        const glm::vec3 normal = rotation * (facing > 0 ? face.normal : -face.normal);
        const glm::vec3 color = geometry::channels(body.color(face.paint, tint)) *
                                (face.paint.glows ? 1 : sight.light(normal));
        // Halfway between its nearest and farthest corners, the halves of a square mostly agree.
        const auto [nearest, farthest] = std::minmax({first.z, second.z, third.z});
        projector.add(first, second, third, sides, sight.shade(color, (nearest + farthest) / 2));
    }
}

void draw_body(const geometry::Items& items, Slot slot, const geometry::Body& body,
               const glm::vec3& position, const Sight& sight, Projector& projector) {
    const glm::vec3 centre = sight.view(position);
    if (!sight.sees(centre, body.reach) ||
        body.reach * sight.camera().focal < centre.z * least_visible_reach)
        return;
    const geometry::Color tint = geometry::to_color(items.color[slot]);
    if (body.faces.empty()) {
        const geometry::MeshParts& dot = body.mesh->parts();
        const glm::vec3 color = geometry::channels(body.color(dot.dot_paint, tint));
        projector.add_square(centre, sight.focal() * (dot.dot_size * body.scale / 2),
                             sight.shade(color, centre.z));
    } else if (projector.spend(body.faces.size())) {
        draw_faces(body, items.rotation(slot), position, tint, sight, projector);
    }
}

void draw_shadow(const geometry::Items& items, Slot slot, const geometry::Body& body,
                 const glm::vec3& position, Projector& projector, Landscape& landscape) {
    if (!landscape.sees_shadow(position, body.reach) || !projector.spend(body.faces.size()))
        return;
    const float darkness = std::min(items.shadow[slot], 1.0F);
    if (body.faces.empty()) {
        const float half = body.mesh->parts().dot_size * body.scale / 2;
        const glm::vec3 diagonal(half, 0, half);
        for (const float side : {-half, half}) {
            landscape.drape(
                {position - diagonal, position + glm::vec3(side, 0, -side), position + diagonal},
                darkness);
        }
        return;
    }
    const glm::mat3 rotation = items.rotation(slot);
    const glm::vec3 up(rotation[0].y, rotation[1].y, rotation[2].y);
    for (const geometry::Face& face : body.faces) {
        if (dot(face.normal, up) > 1e-4F || shows_both_sides(body, face)) {
            landscape.drape({position + body.offset(rotation, face.corners[0]),
                             position + body.offset(rotation, face.corners[1]),
                             position + body.offset(rotation, face.corners[2])},
                            darkness);
        }
    }
}

} // namespace

void draw_bodies(geometry::World& world, const State& state, const Pool& pool, const Sight& sight,
                 Projector& projector, Landscape* landscape) {
    const geometry::Items& items = world.items(state, pool);
    geometry::Box<3> region = sight.bounds();
    if (items.shadow.present())
        region.high.y = geometry::infinity;
    for (const Slot slot : world.bodies_near(state, pool, region)) {
        const geometry::Body body = world.body(items, slot);
        if (!projector.spend(0))
            return;
        if (body.mesh == nullptr || !geometry::in_range(items.place(slot)))
            continue;
        sight.each_copy(items.place(slot), body.reach, [&](const glm::vec3& position) {
            projector.spend(1);
            draw_body(items, slot, body, position, sight, projector);
            if (landscape != nullptr && items.shadow[slot] > 0)
                draw_shadow(items, slot, body, position, projector, *landscape);
        });
    }
}

} // namespace afterglow::render
