#include "afterglow/geometry/items.hpp"

#include "afterglow/geometry/world.hpp"
#include "world/angles.hpp"

namespace afterglow::geometry {

Items::Items(const State& state, const Pool& of) : pool(&of), statuses(state.statuses(of)) {
    const auto find = [&](std::string_view name, Column::Missing missing = Column::Missing::zero) {
        const Field* field = pool->find_field(name);
        return field != nullptr ? Column(state.column(*field)) : Column(missing);
    };
    for (std::size_t axis = 0; axis < traced_fields.size(); ++axis) {
        position[axis] = start[axis] = find(traced_fields[axis]);
        const Field* field = pool->find_field(traced_fields[axis]);
        if (field != nullptr && field->trace)
            start[axis] = Column(state.column(pool->fields[*field->trace]));
    }
    velocity = {find("vx"), find("vy"), find("vz")};
    radius = find("radius");
    yaw = find("yaw");
    pitch = find("pitch");
    roll = find("roll");
    scale = find("scale", Column::Missing::one);
    mesh = find("mesh");
    face = find("face");
    color = find("color");
    shadow = find("shadow");
}

glm::mat3 Items::rotation(Slot slot) const {
    const Angle y(yaw[slot]);
    const Angle x(pitch[slot]);
    const Angle z(roll[slot]);
    const glm::vec3 side(y.cosine, 0, -y.sine);
    const glm::vec3 top(y.sine * x.sine, x.cosine, y.cosine * x.sine);
    const glm::vec3 front(y.sine * x.cosine, -x.sine, y.cosine * x.cosine);
    return {side * z.cosine + top * z.sine, top * z.cosine - side * z.sine, front};
}

void Body::keep_face(std::size_t index) {
    faces = faces.subspan(index, 1);
    shard = true;
    pivot = faces[0].centre();
    reach = length(faces[0].bounds().moved(-pivot).farthest()) * scale;
}

void World::crash_boxes(const Items& items, Slot slot, CrashBoxes& boxes) const {
    boxes.count = 0;
    if (!items.mesh.present()) {
        const float radius = items.radius[slot];
        if (radius >= 0 && in_range(radius))
            boxes.storage[boxes.count++] = {glm::vec3(-radius), glm::vec3(radius)};
        return;
    }
    const Body shown = body(items, slot);
    if (shown.mesh == nullptr)
        return;
    CrashBox of_face;
    std::span<const CrashBox> declared = shown.mesh->crash_boxes();
    if (shown.shard) {
        of_face.box = shown.faces[0].bounds();
        declared = {&of_face, 1};
    }

    const glm::mat3 turned = items.rotation(slot);
    for (const CrashBox& crash : declared) {
        const glm::mat3 rotation = crash.turns ? turned : glm::mat3(1);
        const glm::vec3 centre = shown.offset(rotation, crash.box.centre());
        const glm::vec3 half = crash.box.size() * (shown.scale / 2);
        const glm::vec3 extent = glm::abs(rotation[0]) * half.x + glm::abs(rotation[1]) * half.y +
                                 glm::abs(rotation[2]) * half.z;
        boxes.storage[boxes.count++] = {centre - extent, centre + extent};
    }
}

} // namespace afterglow::geometry
