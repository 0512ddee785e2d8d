// A shader's passes, and what they need of the script. Needs go by name, so that a changed script
// can be wired to the same passes.
#pragma once

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/shader.hpp"

#include <optional>

namespace afterglow::render {

/// One float of the uniforms.
struct ValueNeed {
    enum class Kind : std::uint8_t { number, element, count, scene };
    Kind kind = Kind::number;
    std::string name;
    std::uint32_t index = 0; ///< Of an element.

    bool operator==(const ValueNeed&) const = default;
};

struct ArrayNeed {
    std::string name;
    std::uint8_t rank = 1;

    bool operator==(const ArrayNeed&) const = default;
};

/// The lists of items that one kind of loop over a pool reads.
struct PoolNeed {
    std::string name;
    bool binned = false; ///< One list for each tile, as `each` reads, or one of all the items.
    float margin = 0;    ///< Added to the radius of every item.
    /// The floats of an entry, in order. If it is binned they begin with `circle_fields`.
    std::vector<std::string> fields;
    bool at_pixel = true; ///< Every loop asks about the centre of the pixel that is being drawn.

    std::uint32_t texels() const { return std::max<std::uint32_t>((fields.size() + 3) / 4, 1); }
};

struct ImageNeed {
    /// With no name, an image that the shader loaded itself. Otherwise it has no pixels here.
    NamedImage source;
    bool premultiplied = false; ///< What is needed is the copy that `sprite` reads.

    bool operator==(const ImageNeed&) const = default;
};

/// x and y, then whichever of radius and reach the pool has.
std::vector<std::string> circle_fields(const Pool& pool);

/// Frame::textures begins with these, which the shader's own follow.
inline constexpr std::uint32_t glyph_texture = 0;
inline constexpr std::uint32_t minimap_texture = 1;
inline constexpr std::uint32_t keyboard_texture = 2;
inline constexpr std::uint32_t first_image_texture = 3;

/// The vectors of Frame::uniforms that come before those of the needs. See pass.glsl.
inline constexpr std::size_t fixed_uniform_vectors = 9;

/// Frame::buffers.
inline constexpr std::uint32_t tile_buffer = 0;
inline constexpr std::uint32_t item_buffer = 1;
inline constexpr std::uint32_t cell_buffer = 2;

struct Needs {
    std::vector<ValueNeed> values;
    std::vector<ArrayNeed> arrays;
    std::vector<PoolNeed> pools;
    std::vector<ImageNeed> images;
    /// Constants that had to be written into the code, since one sizes an array, say.
    std::vector<NamedNumber> baked;
    bool derivatives = false; ///< Whether any pass takes one, or samples with mipmaps.
};

/// A shader variant: all that the code of a pass depends on of its device.
struct Form {
    Language language = Language::glsl;
    bool llvmpipe = false;
    bool quad_operations = false; ///< Whether it uses them.

    bool operator==(const Form&) const = default;
};

inline Form form_for(const Device& device, const Needs& needs) {
    return {device.language, device.llvmpipe, device.quad_operations && needs.derivatives};
}

struct CompiledShader {
    std::vector<OwnedPass> passes;
    Needs needs;
    std::optional<std::string> default_source; ///< If it is the default shader.
};

} // namespace afterglow::render
