#include "loader/validation.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <bitset>

namespace afterglow::render {
namespace {

constexpr std::uint32_t spirv_magic = 0x07230203;

void require_drawable(bool holds, const char* what) {
    if (!holds)
        throw Error(fmt::format("the renderer was given {}", what));
}

void validate_size(const char* what, Size size, const Device& device) {
    if (std::max(size.width, size.height) > device.max_image_side) {
        throw Error(fmt::format("{} is {}x{} pixels, but {} allows at most {} a side", what,
                                size.width, size.height, device.name, device.max_image_side));
    }
}

void validate_scene(const Frame& frame, const ProgramPlan& plan, const Device& device) {
    validate_size("the scene", frame.scene, device);
    require_drawable(frame.triangles.size % 3 == 0, "part of a triangle");
    require_drawable(frame.uniforms.size <= max_uniform_bytes, "too many uniforms");
    require_drawable(frame.buffers.size <= max_buffers, "too many buffers");
    for (const TexelBuffer& buffer : frame.buffers) {
        const std::size_t texels = buffer.bytes.size / texel_bytes(buffer.format);
        if (texels > device.max_buffer_texels) {
            throw Error(fmt::format("the shader reads a buffer of {} values, but {} allows {}",
                                    texels, device.name, device.max_buffer_texels));
        }
    }
    for (const PassPlan& pass : plan.passes) {
        for (const Input& input : pass.inputs) {
            require_drawable(input.kind != InputKind::texture ||
                                 (input.index < frame.textures.size &&
                                  frame.textures[input.index].format != TextureFormat::coverage),
                             "a pass that samples a texture which the frame lacks");
            require_drawable(input.kind != InputKind::buffer || input.index < frame.buffers.size,
                             "a pass that reads a buffer which the frame lacks");
        }
    }
}

void validate_overlay(const Overlay& overlay, std::size_t texture_count) {
    std::size_t vertices_used = 0;
    for (const std::size_t index : overlay.indices)
        vertices_used = std::max(vertices_used, index + 1);
    require_drawable(vertices_used <= overlay.vertices.size, "an overlay that lacks a vertex");
    for (const OverlayBatch& batch : overlay.batches) {
        require_drawable(batch.texture < texture_count, "an overlay that lacks a texture");
        require_drawable(std::size_t{batch.first_index} + batch.index_count <= overlay.indices.size,
                         "an overlay that lacks an index");
    }
}

} // namespace

void validate_passes(List<Pass> passes, const Device& device) {
    require_drawable(std::ranges::count(passes, true, &Pass::shows) == 1,
                     "a program in which not exactly one pass is shown");
    std::bitset<max_targets> written;
    for (const Pass& pass : passes) {
        const bool spirv = device.language == Language::spirv;
        require_drawable(spirv || !pass.glsl.empty(), "a pass that has no GLSL");
        require_drawable(!spirv || (!pass.spirv.empty() && pass.spirv[0] == spirv_magic),
                         "a pass that is not SPIR-V");
        require_drawable(!spirv || !pass.group.empty(), "a pass with an empty workgroup");
        require_drawable(pass.inputs.size <= max_inputs, "a pass with too many inputs");
        if (pass.inputs.size > device.max_pass_inputs) {
            throw Error(
                fmt::format("a pass of the shader reads {} images and buffers, but {} allows {}",
                            pass.inputs.size, device.name, device.max_pass_inputs),
                "put sprites on one sheet; `previous`, the 3D layer, pools and arrays count too");
        }
        for (const Input& input : pass.inputs) {
            require_drawable(input.kind != InputKind::target || input.index < max_targets,
                             "an input that is not a target");
        }
        if (pass.target == no_target) {
            require_drawable(pass.shows, "a pass that writes nothing");
            continue;
        }
        require_drawable(pass.target < max_targets && !written[pass.target],
                         "a pass without a target of its own");
        written[pass.target] = true;
    }
}

void validate_frame(const Frame& frame, const ProgramPlan* plan, const Device& device) {
    for (const Texture& texture : frame.textures) {
        require_drawable(texture.revision != 0 && !texture.size.empty() &&
                             texture.pixels != nullptr,
                         "a texture with no pixels or no revision");
        validate_size("an image", texture.size, device);
    }
    if (plan != nullptr)
        validate_scene(frame, *plan, device);
    if (frame.present) {
        validate_size("the picture", frame.output, device);
        validate_overlay(frame.overlay, frame.textures.size);
    }
}

} // namespace afterglow::render
