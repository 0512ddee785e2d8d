// The frame's textures on the device, and the samplers that read them and every other image.
#pragma once

#include "device/image.hpp"
#include "frame_slot.hpp"

#include <array>

namespace afterglow::render::vk {

class Textures {
public:
    explicit Textures(const Gpu& gpu);

    /// Uploads those that have changed.
    void update(FrameSlot& slot, const Frame& frame);
    /// Null unless the llvmpipe extension is in use, and the overlay may draw from it.
    const Image* stamp(std::size_t index) const { return stamps_[index].image.get(); }
    const Image& operator[](std::size_t index) const { return *uploaded_[index].image; }
    VkDescriptorImageInfo sampled(const Image& image, Filter filter, Wrap wrap) const;

private:
    struct Uploaded {
        std::unique_ptr<Image> image;
        std::uint64_t revision = 0;
        std::array<Stream, frames_in_flight> staging;
    };
    static void upload(FrameSlot& slot, Uploaded& uploaded, const ImageShape& shape,
                       List<std::byte> bytes, std::uint32_t levels = 1);

    std::vector<Uploaded> uploaded_;
    std::vector<Uploaded> stamps_;
    std::array<Owned<VkSampler>, 6> samplers_;
};

} // namespace afterglow::render::vk
