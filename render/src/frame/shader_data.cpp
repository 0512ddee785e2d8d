#include "frame/shader_data.hpp"

#include <cmath>
#include <cstring>

namespace afterglow::render {
namespace {

using Floats2 = std::array<float, 2>;
using Floats3 = std::array<float, 3>;
using Floats4 = std::array<float, 4>;

/// `ag_fixed` in pass.glsl.
struct FixedUniforms {
    Floats2 resolution;
    float time;
    float time_delta;
    Floats4 mouse;
    Floats4 date;
    Floats2 view;
    float pixels_per_unit;
    float pixel;
    Floats3 eye;
    float near;
    Floats3 right;
    float focal;
    Floats3 up;
    float range;
    Floats3 forward;
    float wraps;
    Floats2 world_size;
    float frame_rate;
    std::uint32_t frame;
};
static_assert(sizeof(FixedUniforms) == fixed_uniform_vectors * 16);

PixelSpace pixel_space(const FrameInput& input) {
    const auto finite = [](float value) { return std::isfinite(value) ? value : 0; };
    const float zoom = input.view.zoom > 0 ? std::clamp(input.view.zoom, 1e-9F, 1e9F) : 1;
    return {input.scene, finite(input.view.x), finite(input.view.y),
            zoom * static_cast<float>(input.scene.height) / 2};
}

/// Shadertoy's: z is negative once the button is up, and w once the click is a frame old.
Floats4 shadertoy_mouse(const Mouse& mouse, Floats2 resolution) {
    const auto pixel = [&](const Floats2& share, std::size_t axis) {
        return std::floor(share[axis] * resolution[axis]);
    };
    return {pixel(mouse.position, 0), pixel(mouse.position, 1),
            pixel(mouse.click, 0) * (mouse.down ? 1.0F : -1.0F),
            pixel(mouse.click, 1) * (mouse.clicked ? 1.0F : -1.0F)};
}

FixedUniforms fixed_uniforms(const FrameInput& input, const PixelSpace& space) {
    const Floats2 resolution = {static_cast<float>(input.scene.width),
                                static_cast<float>(input.scene.height)};
    const auto ticks = static_cast<float>(input.ticks_passed);
    const WorldLayer& world = input.world;
    return {.resolution = resolution,
            .time = static_cast<float>(static_cast<double>(input.tick) / input.rate),
            .time_delta = ticks / input.rate,
            .mouse = shadertoy_mouse(input.mouse, resolution),
            .date = input.date,
            .view = {space.view_x, space.view_y},
            .pixels_per_unit = space.pixels_per_unit,
            .pixel = 1 / space.pixels_per_unit,
            .eye = world.eye,
            .near = world.near,
            .right = world.right,
            .focal = world.focal,
            .up = world.up,
            .range = world.range,
            .forward = world.forward,
            .wraps = world.wraps ? 1.0F : 0.0F,
            .world_size = world.size,
            .frame_rate = input.rate / std::max(ticks, 1.0F),
            .frame = input.picture_number};
}

float read_value(const ValueSource& source, const FrameInput& input) {
    switch (source.kind) {
    case ValueSource::Kind::cell:
        return input.state->cells()[source.index];
    case ValueSource::Kind::count:
        return static_cast<float>(
            input.state->header(input.state->layout().pools[source.index]).count);
    case ValueSource::Kind::engine:
        return source.index < input.engine_values.size() ? input.engine_values[source.index] : 0;
    case ValueSource::Kind::constant:
        break;
    }
    return source.constant;
}

} // namespace

template <typename Value>
void ShaderData::add_uniform(const Value& value) {
    std::memcpy(uniforms_.extend(sizeof value), &value, sizeof value);
}

void ShaderData::fill(const FrameInput& input, const Needs& needs, const Wiring& wiring) {
    const PixelSpace space = pixel_space(input);
    uniforms_.clear();
    add_uniform(fixed_uniforms(input, space));

    const TexelBuffer cells = add_arrays(input, wiring);

    bins_.begin(space);
    for (std::size_t index = 0; index < needs.pools.size(); ++index)
        add_uniform(bins_.add(*input.state, needs.pools[index], wiring.pools[index]));
    bins_.end();

    for (const ValueSource& source : wiring.values)
        add_uniform(read_value(source, input));
    buffers_ = {bins_.tiles(), bins_.items(), cells};
}

TexelBuffer ShaderData::add_arrays(const FrameInput& input, const Wiring& wiring) {
    cells_.clear();
    for (const Array* array : wiring.arrays) {
        add_uniform(std::array<std::uint32_t, 4>{static_cast<std::uint32_t>(cells_.size()),
                                                 array->width, array->height, array->size()});
        const std::span<const float> values = input.state->values(*array);
        if (wiring.arrays.size() == 1)
            return {TexelFormat::r32f, std::as_bytes(values)};
        std::ranges::copy(values, cells_.extend(values.size()));
    }
    return {TexelFormat::r32f, cells_.bytes()};
}

} // namespace afterglow::render
