// What follows from passes and frames whatever the API, worked out once for all plugins.
#pragma once

#include "afterglow/render/frame.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace afterglow::render {

/// A pass together with the lists that Pass only points to.
struct OwnedPass {
    std::string glsl;
    std::vector<std::uint32_t> spirv;
    std::vector<Input> inputs;
    std::uint32_t target = no_target;
    Precision precision = Precision::half;
    bool shows = false;
    Size group;

    operator Pass() const { return {glsl, spirv, inputs, target, precision, shows, group}; }
};

struct PassPlan : OwnedPass {
    bool reads_itself = false; ///< Its target needs a second image to write to.
    bool mipmapped = false;    ///< Some pass samples its target with Filter::mipmap.
};

/// A copy of a program's passes, with what they need of one another.
struct ProgramPlan {
    std::vector<PassPlan> passes;
    bool reads_world = false;

    explicit ProgramPlan(List<Pass> source) {
        for (const auto& [glsl, spirv, inputs, target, precision, shows, group] : source)
            passes.push_back({{{glsl.begin(), glsl.end()},
                               {spirv.begin(), spirv.end()},
                               {inputs.begin(), inputs.end()},
                               target,
                               precision,
                               shows,
                               group}});
        for (const PassPlan& reader : passes)
            for (const Input& input : reader.inputs)
                note(reader, input);
    }

    /// The pass that writes `target`, or null.
    const PassPlan* writer(std::uint32_t target) const {
        const auto found = std::ranges::find(passes, target, &PassPlan::target);
        return found == passes.end() ? nullptr : &*found;
    }

private:
    void note(const PassPlan& reader, const Input& input) {
        reads_world |= input.kind == InputKind::world_color || input.kind == InputKind::world_depth;
        for (PassPlan& pass : passes) {
            if (input.kind == InputKind::target && input.index == pass.target) {
                pass.reads_itself |= &pass == &reader;
                pass.mipmapped |= input.filter == Filter::mipmap;
            }
        }
    }
};

/// A number below 6 for each way to sample.
constexpr std::size_t sampler_index(Filter filter, Wrap wrap) {
    return static_cast<std::size_t>(filter) * 2 + static_cast<std::size_t>(wrap);
}

constexpr std::uint32_t texel_bytes(TexelFormat format) {
    constexpr std::uint32_t sizes[] = {4, 16, 8};
    return sizes[static_cast<std::size_t>(format)];
}

/// How many images a full chain of mipmaps has.
constexpr std::uint32_t level_count(Size size) {
    return std::bit_width(std::max(size.width, size.height));
}

constexpr Size level_size(Size size, std::uint32_t level) {
    return {std::max(size.width >> level, 1U), std::max(size.height >> level, 1U)};
}

/// The bytes before a level of a texture of TextureFormat::rgba_levels.
constexpr std::size_t level_offset(Size size, std::uint32_t level) {
    return level == 0 ? 0 : level_offset(size, level - 1) + level_size(size, level - 1).area() * 4;
}

/// How many levels come with a texture.
constexpr std::uint32_t given_levels(const Texture& texture) {
    return texture.format == TextureFormat::rgba_levels ? level_count(texture.size) : 1;
}

constexpr std::size_t byte_count(const Texture& texture) {
    return texture.format == TextureFormat::coverage
               ? texture.size.area()
               : level_offset(texture.size, given_levels(texture));
}

/// The part of `rectangle` that lies inside an output. It may be empty.
constexpr Rectangle clip(Rectangle rectangle, Size output) {
    const auto inside = [](std::int64_t place, std::int64_t limit) {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(place, 0, limit));
    };
    const std::int32_t left = inside(rectangle.x, output.width);
    const std::int32_t top = inside(rectangle.y, output.height);
    const auto right = inside(std::int64_t{rectangle.x} + rectangle.size.width, output.width);
    const auto bottom = inside(std::int64_t{rectangle.y} + rectangle.size.height, output.height);
    return {left,
            top,
            {static_cast<std::uint32_t>(right - left), static_cast<std::uint32_t>(bottom - top)}};
}

/// Whether a shown image of that size already is the whole output, with no scaling or overlay.
constexpr bool is_finished_picture(Size shown, const Frame& frame) {
    return shown == frame.output && frame.viewport == Rectangle{0, 0, shown} &&
           frame.overlay.batches.empty();
}

/// The size for a buffer that is refilled every frame, with room to grow. It is never a power of
/// two, because llvmpipe compiles a shader again when that changes for a buffer that it reads.
constexpr std::size_t roomy_capacity(std::size_t bytes) {
    return ((bytes + bytes / 2) / 512 + 1) * 512 + 256;
}

} // namespace afterglow::render
