// The fields of a pool that give its items a place and a shape. Drawing and collisions both read
// them through this, which is why they agree.
#pragma once

#include "afterglow/core/state.hpp"
#include "afterglow/geometry/mesh.hpp"

#include <glm/mat3x3.hpp>

#include <string_view>

namespace afterglow::geometry {

/// The fields that the indexes depend on. See Field::watched and Field::trace.
inline constexpr auto watched_fields =
    std::to_array<std::string_view>({"x", "y", "z", "radius", "scale", "mesh", "face"});
inline constexpr auto traced_fields = std::to_array<std::string_view>({"x", "y", "z"});

/// One field of every item, or one value for all where the pool lacks the field.
class Column {
public:
    enum class Missing { zero, one };

    Column() : Column(Missing::zero) {}
    explicit Column(Missing missing)
        : values_(missing == Missing::one ? ones.data() : zeros.data()) {}
    explicit Column(const float* values) : values_(values), slot_mask_(~Slot{0}) {}

    bool present() const { return slot_mask_ != 0; }
    float operator[](Slot slot) const { return *from(slot); }
    /// Where the values from `slot` on are, for reading four at once.
    const float* from(Slot slot) const { return values_ + (slot & slot_mask_); }

private:
    static constexpr std::array<float, 4> zeros{};
    static constexpr std::array<float, 4> ones{1, 1, 1, 1};

    const float* values_;
    Slot slot_mask_ =
        0; ///< 0 for a missing field, so that every slot reads the same with no branch.
};

/// A view of one pool in one state.
struct Items {
    Items() = default;
    Items(const State& state, const Pool& of);

    const Pool* pool = nullptr;
    const std::uint32_t* statuses = nullptr;
    std::array<Column, 3> position;
    std::array<Column, 3> start; ///< Where this tick's travel began.
    std::array<Column, 3> velocity;
    Column radius, yaw, pitch, roll, scale, mesh, face, color, shadow;

    bool alive(Slot slot) const { return statuses[slot] == alive_status; }
    template <int Axes = 3>
    Point<Axes> place(Slot slot) const {
        return Point<Axes>(glm::vec3(position[0][slot], position[1][slot], position[2][slot]));
    }
    /// Roll about z, then pitch about x, then yaw about y.
    glm::mat3 rotation(Slot slot) const;
};

/// What an item of a pool with a `mesh` field shows.
struct Body {
    /// From the fields `mesh`, `scale` and `face`.
    Body(const Mesh* shown, float factor, float face) : scale(factor) {
        if (shown == nullptr || !(scale > 0 && scale <= max_mesh_coordinate / 4))
            return;
        mesh = shown;
        faces = shown->faces();
        reach = shown->reach() * scale;
        if (face >= 1 && face < static_cast<float>(faces.size() + 1))
            keep_face(static_cast<std::size_t>(face) - 1);
    }

    const Mesh* mesh = nullptr;  ///< Null if it shows nothing.
    std::span<const Face> faces; ///< All of the mesh's, or the one of a shard.
    bool shard = false;
    glm::vec3 pivot{0}; ///< The point of the mesh that stands at the item's position.
    float scale;
    float reach = 0; ///< The distance from the item's position that holds it however it turns.

    /// Where a point of the mesh is, measured from the item's position.
    glm::vec3 offset(const glm::mat3& rotation, const glm::vec3& point) const {
        return rotation * ((point - pivot) * scale);
    }
    /// The colour of one of its faces, if the item's `color` field holds `tint`.
    Color color(const Paint& paint, Color tint) const {
        return tint != 0 && mesh->takes_tint(paint) ? tint : paint.color;
    }

private:
    void keep_face(std::size_t index);
};

/// An item's crash boxes as they are tested: axis-aligned, and measured from its position.
struct CrashBoxes {
    std::array<Box<3>, max_crash_boxes> storage;
    std::size_t count = 0;

    std::span<const Box<3>> all() const { return {storage.data(), count}; }
};

} // namespace afterglow::geometry
