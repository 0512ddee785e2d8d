#include "textures.hpp"

#include "afterglow/render/frame_plan.hpp"

#include <cstring>

namespace afterglow::render::vk {
namespace {

std::size_t sampler_place(Filter filter, Wrap wrap) {
    return static_cast<std::size_t>(filter) * 2 + static_cast<std::size_t>(wrap);
}

} // namespace

Textures::Textures(const Gpu& gpu) {
    for (const Filter filter : {Filter::nearest, Filter::linear, Filter::mipmap}) {
        for (const Wrap wrap : {Wrap::clamp, Wrap::repeat}) {
            const VkFilter blend = filter == Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
            const auto edge = wrap == Wrap::clamp ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                                                  : VK_SAMPLER_ADDRESS_MODE_REPEAT;
            const bool mipmaps = filter == Filter::mipmap;
            samplers_[sampler_place(filter, wrap)] =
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

void Textures::update(Flight& flight, List<Texture> textures) {
    Commands& commands = flight.scene;
    slots_.resize(std::max(slots_.size(), textures.size));
    for (std::size_t index = 0; index < textures.size; ++index) {
        const Texture& texture = textures[index];
        Slot& slot = slots_[index];
        const bool rgba = texture.format == TextureFormat::rgba;
        const ImageShape shape{.size = texture.size,
                               .format = rgba ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8_UNORM,
                               .mipmapped = rgba};
        const bool reshaped = ensure_shape(commands, slot.image, shape);
        if (!reshaped && slot.revision == texture.revision) {
            continue;
        }
        // A texture that changes once may change for every frame, and keeps its buffers.
        if (!reshaped) {
            slot.image->upload(commands, slot.staging[flight.index].fill(
                                             commands.gpu, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                             texture.pixels, byte_count(texture)));
        } else {
            auto staging = std::make_unique<Buffer>(commands.gpu, byte_count(texture),
                                                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
            std::memcpy(staging->bytes, texture.pixels, staging->capacity);
            slot.image->upload(commands, *staging);
            commands.retire(staging);
        }
        slot.revision = texture.revision;
    }
}

VkDescriptorImageInfo Textures::sampled(const Image& image, Filter filter, Wrap wrap) const {
    return {samplers_[sampler_place(image.filterable ? filter : Filter::nearest, wrap)],
            image.sampled_view(), VK_IMAGE_LAYOUT_GENERAL};
}

} // namespace afterglow::render::vk
