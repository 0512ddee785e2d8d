#include "textures.hpp"

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/llvmpipe.hpp"

#include <cstring>
#include <span>

namespace afterglow::render::vk {

Textures::Textures(const Gpu& gpu) {
    for (const Filter filter : {Filter::nearest, Filter::linear, Filter::mipmap}) {
        for (const Wrap wrap : {Wrap::clamp, Wrap::repeat}) {
            const VkFilter blend = filter == Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
            const auto edge = wrap == Wrap::clamp ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                                                  : VK_SAMPLER_ADDRESS_MODE_REPEAT;
            const bool mipmaps = filter == Filter::mipmap;
            samplers_[sampler_index(filter, wrap)] =
                gpu.make(gpu.vkCreateSampler, gpu.vkDestroySampler,
                         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .magFilter = blend,
                          .minFilter = blend,
                          .mipmapMode = mipmaps ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                          .addressModeU = edge,
                          .addressModeV = edge,
                          .addressModeW = edge,
                          .maxLod = mipmaps ? VK_LOD_CLAMP_NONE : 0});
        }
    }
}

void Textures::upload(FrameSlot& slot, Uploaded& uploaded, const ImageShape& shape,
                      List<std::byte> bytes, std::uint32_t levels) {
    constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    Commands& commands = slot.scene;
    if (ensure_shape(commands, uploaded.image, shape)) {
        auto staging = std::make_unique<Buffer>(commands.gpu, bytes.size, usage);
        std::memcpy(staging->bytes, bytes.data, bytes.size);
        uploaded.image->upload(commands, *staging, levels);
        commands.retire(staging);
    } else {
        // A texture that changes once may change for every frame, so it keeps its buffers.
        uploaded.image->upload(
            commands,
            uploaded.staging[slot.index].fill(commands.gpu, usage, bytes.data, bytes.size), levels);
    }
}

void Textures::update(FrameSlot& slot, const Frame& frame) {
    uploaded_.resize(std::max(uploaded_.size(), frame.textures.size));
    stamps_.resize(uploaded_.size());
    const auto renews = [](Uploaded& uploaded, const Texture& texture, const ImageShape& shape) {
        return std::exchange(uploaded.revision, texture.revision) != texture.revision ||
               uploaded.image->shape != shape;
    };
    for (std::size_t index = 0; index < frame.textures.size; ++index) {
        const Texture& texture = frame.textures[index];
        const bool rgba = texture.format != TextureFormat::coverage;
        const ImageShape shape{.size = texture.size,
                               .format = rgba ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8_UNORM,
                               .mipmapped = rgba};
        if (renews(uploaded_[index], texture, shape)) {
            upload(slot, uploaded_[index], shape,
                   std::as_bytes(std::span(texture.pixels, byte_count(texture))),
                   given_levels(texture));
        }
    }
    for (const OverlayBatch& batch : frame.present ? frame.overlay.batches : List<OverlayBatch>()) {
        const Texture& texture = frame.textures[batch.texture];
        const ImageShape shape{texture.size, screen_format};
        if (slot.scene.gpu.adapter.description.llvmpipe && llvmpipe::has_stamp(texture) &&
            renews(stamps_[batch.texture], texture, shape)) {
            const std::vector<std::uint32_t> stamp = llvmpipe::stamp_of(texture);
            upload(slot, stamps_[batch.texture], shape, std::as_bytes(std::span(stamp)));
        }
    }
}

VkDescriptorImageInfo Textures::sampled(const Image& image, Filter filter, Wrap wrap) const {
    return {samplers_[sampler_index(image.filterable ? filter : Filter::nearest, wrap)],
            image.sampled_view(), VK_IMAGE_LAYOUT_GENERAL};
}

} // namespace afterglow::render::vk
