// What a renderer is given to draw: passes, which change when a shader does, and a Frame for each
// picture. All of it is plain data that the renderer reads during the call and does not keep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace afterglow::render {

/// Items that someone else owns. Unlike std::span, its layout is the same for every compiler.
template <typename Item>
struct List {
    const Item* data = nullptr;
    std::size_t size = 0;

    constexpr List() = default;
    constexpr List(const Item* first, std::size_t count) : data(first), size(count) {}
    template <typename Range>
    requires requires(const Range& range, const Item* item) { item = std::data(range); }
    constexpr List(const Range& range) : data(std::data(range)), size(std::size(range)) {}

    constexpr const Item* begin() const { return data; }
    constexpr const Item* end() const { return data + size; }
    constexpr const Item& operator[](std::size_t index) const { return data[index]; }
    constexpr bool empty() const { return size == 0; }
    constexpr std::size_t bytes() const { return size * sizeof(Item); }
};

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    constexpr bool empty() const { return width == 0 || height == 0; }
    constexpr std::size_t area() const { return std::size_t{width} * height; }
    bool operator==(const Size&) const = default;
};

/// Pixels of the output, counted from its top left corner.
struct Rectangle {
    std::int32_t x = 0;
    std::int32_t y = 0;
    Size size;

    bool operator==(const Rectangle&) const = default;
};

/// What a renderer takes its passes in. In each of them, row 0 of an image of the scene is its
/// bottom row, and a pass declares nothing but what is listed here.
///
/// In either GLSL, a pass is the whole text of a fragment shader that writes every pixel:
///
///     layout(std140) uniform Block { ... };       Frame::uniforms, under any name
///     uniform sampler2D afterglow_input_N;        Pass::inputs[N]; usampler2D for whole numbers
///     layout(location = 0) out vec4 target;       to be ignored unless Pass::target is set
///     layout(location = 1) out vec4 shown;        to be ignored unless Pass::shows
///
/// In SPIR-V, it is a compute shader `main` whose stores may fall outside the scene, to no effect:
///
///     layout(binding = 0, std140) uniform Block { ... };
///     layout(binding = 1, rgba16f) writeonly uniform image2D target;   rgba32f if Precision::full
///     layout(binding = 2, rgba8) writeonly uniform image2D shown;
///     layout(binding = 4 + N) uniform sampler2D input;     a texel buffer for InputKind::buffer
enum class Language : std::uint32_t {
    glsl,    ///< For OpenGL 3.3.
    glsl_es, ///< Version 3.00, for OpenGL ES 3.0 and WebGL 2.
    spirv,   ///< Version 1.3, for Vulkan 1.1.
};

constexpr const char* input_name_prefix = "afterglow_input_";
constexpr std::uint32_t uniform_binding = 0;
constexpr std::uint32_t target_binding = 1;
constexpr std::uint32_t shown_binding = 2;
constexpr std::uint32_t first_input_binding = 4;

constexpr std::uint32_t max_uniform_bytes = 16384;
constexpr std::uint32_t max_buffers = 3;
/// A pass has only the inputs that it reads. Its device may allow fewer: WebGL 2 promises 16.
constexpr std::uint32_t max_inputs = 28;
constexpr std::uint32_t max_targets = 8;
constexpr std::uint32_t no_target = ~0U;
/// GLSL reads a buffer from a texture that has this many of its texels in each row.
constexpr std::uint32_t buffer_row_texels = 4096;

enum class Precision : std::uint32_t { half, full };
enum class Filter : std::uint32_t { nearest, linear, mipmap };
enum class Wrap : std::uint32_t { clamp, repeat };

/// A layer that the renderer rasterizes, as the 3D world is, has a list in Frame and a kind of
/// input for each of its images. It need be drawn only if a pass has such an input.
enum class InputKind : std::uint32_t {
    nothing,     ///< One texel of opaque black.
    target,      ///< Target `index` as last written, in this frame or before. At first, zeros.
    texture,     ///< Frame::textures[index], which is not one of coverage.
    buffer,      ///< Frame::buffers[index]. Never filtered.
    world_color, ///< The triangles' colour; zeros where there is none.
    world_depth, ///< Their depth, in red; 0 where there is none. Never filtered.
};

struct Input {
    InputKind kind = InputKind::nothing;
    std::uint32_t index = 0;
    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
};

/// One shader run over every pixel of the scene. Targets are float images that belong to the
/// renderer: each lasts for as long as the programs drawn write to it, and is resampled when its
/// size or precision changes. A pass that samples its own target sees the frame before.
struct Pass {
    List<char> glsl; ///< Of these two, only that of the device's Language is set.
    List<std::uint32_t> spirv;
    List<Input> inputs;
    std::uint32_t target = no_target; ///< Below max_targets. No two passes of a program share one.
    Precision precision = Precision::half;
    bool shows = false; ///< Writes the 8-bit image that is presented. One pass does.
    Size group;         ///< In SPIR-V, the pixels that one workgroup covers.
};

/// Each texel is one, two or four 32-bit values.
enum class TexelFormat : std::uint32_t { r32f, rgba32f, rg32ui };

struct TexelBuffer {
    TexelFormat format = TexelFormat::r32f;
    List<std::byte> bytes; ///< May be empty.
};

enum class TextureFormat : std::uint32_t {
    rgba,     ///< Four bytes a pixel. The renderer makes its mipmaps.
    coverage, ///< One byte a pixel, which the overlay takes as the alpha of white.
    /// As `rgba`, followed by all its mipmaps. Each has half the sides of the one before, rounded
    /// down but at least 1.
    rgba_levels,
};

struct Texture {
    /// The pixels are uploaded only when this differs from what the same place in Frame::textures
    /// last held. Never 0.
    std::uint64_t revision = 0;
    Size size;
    TextureFormat format = TextureFormat::rgba;
    const std::uint8_t* pixels = nullptr; ///< Rows without padding. The first is at v = 0.
};

/// A corner of a triangle of the 3D layer. No face is culled and nothing is blended.
struct WorldVertex {
    float x = 0; ///< From -1 at the left of the scene to 1; may lie outside.
    float y = 0; ///< From -1 at the bottom to 1.
    /// From 0 (far) to 1 (near) and linear on the screen, as near / distance is. Of two at one
    /// depth, the later is drawn.
    float depth = 0;
    std::uint32_t color = 0; ///< 0xAABBGGRR, the same for all three corners.
};

/// Laid out as Dear ImGui's ImDrawVert.
struct OverlayVertex {
    float x = 0; ///< Pixels of the output, from its top left corner.
    float y = 0;
    float u = 0;
    float v = 0;
    std::uint32_t color = 0; ///< 0xAABBGGRR, not premultiplied.
};

/// Triangles whose colour times a linearly filtered texture is blended over the picture.
struct OverlayBatch {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t texture = 0; ///< In Frame::textures.
    Rectangle scissor;         ///< May reach outside the output.
};

struct Overlay {
    List<OverlayVertex> vertices;
    List<std::uint32_t> indices;
    List<OverlayBatch> batches;
};

struct Frame {
    bool clear_targets = false; ///< First set every target to zeros.
    bool run_passes = true;     ///< If not, the last shown image stands, at the size that it has.
    bool present = true;        ///< If not, nothing reaches the output.

    Size scene;                  ///< Of the 3D layer, the targets and the shown image.
    List<WorldVertex> triangles; ///< Three corners each.
    List<std::byte> uniforms;
    List<TexelBuffer> buffers;
    List<Texture> textures; ///< For the passes and for the overlay.

    Size output;        ///< The window's size in pixels. Empty while it is minimized.
    Rectangle viewport; ///< The shown image is stretched over this, opaque; the rest is black.
    Overlay overlay;
};

} // namespace afterglow::render
