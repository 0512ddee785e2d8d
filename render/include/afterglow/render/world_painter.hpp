// Turns a game's 3D world into finished triangles: culled, transformed, clipped and shaded flat.
#pragma once

#include "afterglow/render/frame_builder.hpp"

#include <vector>

namespace afterglow::geometry {
class World;
}

namespace afterglow::render {

/// A frame draws no more triangles than this, and looks at no more than four times as many.
inline constexpr std::size_t max_world_triangles = 2'000'000;
inline constexpr std::uint32_t max_minimap_side = 256;

/// Allocates only when a frame needs more than any before it.
class WorldPainter {
public:
    struct Wanted {
        bool triangles = true;
        bool minimap = false;
    };

    /// The layer refers to this painter until the next call.
    WorldLayer paint(geometry::World& world, const State& state, float aspect, Wanted wanted);

private:
    std::vector<WorldVertex> vertices_;
    std::vector<std::uint32_t> minimap_;
};

/// In the space of text: y runs from -1 to 1 and x from -aspect to aspect.
struct OutlineSegment {
    std::array<float, 2> from;
    std::array<float, 2> to;
};

inline constexpr std::size_t max_outline_segments = 60'000;

/// Appends the collision shapes of the items of `pool` that are in the picture: crash boxes as the
/// camera sees them, or circles as `view` does. Stops at `max_outline_segments`.
void outline_shapes(geometry::World& world, const State& state, const Pool& pool, float aspect,
                    const View& view, std::vector<OutlineSegment>& segments);

} // namespace afterglow::render
