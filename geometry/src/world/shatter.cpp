#include "afterglow/geometry/world.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/random.hpp"
#include "afterglow/core/tiny_numbers.hpp"

#include <fmt/core.h>

namespace afterglow::geometry {

std::uint32_t World::shatter(State& state, const Pool& pool, Slot slot, const Pool& shards,
                             float speed) {
    if (shards.find_field("mesh") == nullptr || shards.find_field("face") == nullptr) {
        throw Error(
            fmt::format("`{}` needs the fields `mesh` and `face` to hold shards", shards.name),
            "declare it like `pool shards[2000] { x, y, z, vx, vy, vz, yaw, pitch, roll, "
            "scale, mesh, face }`");
    }
    const Items& whole = items(state, pool);
    const Body shown = body(whole, slot);
    const glm::mat3 rotation = whole.rotation(slot);
    std::uint32_t count = 0;
    for (const Face& face : shown.faces) {
        if (state.header(shards).room == 0)
            break;
        const Slot shard = state.spawn(shards);
        ++count;
        const auto set = [&](std::string_view name, float value) {
            if (const Field* field = shards.find_field(name)) {
                state.column(*field)[shard] = flush_tiny(value);
                if (field->trace)
                    state.column(shards.fields[*field->trace])[shard] = flush_tiny(value);
            }
        };
        const glm::vec3 place = whole.place(slot) + shown.offset(rotation, face.centre());
        const glm::vec3 thrown =
            rotation * face.normal * (speed * (0.5F + next_random(state.header().random)));
        for (int axis = 0; axis < 3; ++axis) {
            set(traced_fields[axis], place[axis]);
            set(std::array{"vx", "vy", "vz"}[axis], whole.velocity[axis][slot] + thrown[axis]);
        }
        set("yaw", whole.yaw[slot]);
        set("pitch", whole.pitch[slot]);
        set("roll", whole.roll[slot]);
        set("scale", shown.scale);
        set("color", whole.color[slot]);
        set("mesh", whole.mesh[slot]);
        set("face", static_cast<float>(&face - shown.mesh->faces().data() + 1));
    }
    return count;
}

} // namespace afterglow::geometry
