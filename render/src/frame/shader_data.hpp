// The uniforms and buffers of a frame: all that its shader names, and nothing else.
#pragma once

#include "afterglow/render/frame_builder.hpp"
#include "frame/tile_bins.hpp"

namespace afterglow::render {

class ShaderData {
public:
    explicit ShaderData(const Device& device) : bins_(device) {}

    void fill(const FrameInput& input, const Needs& needs, const Wiring& wiring);

    List<std::byte> uniforms() const { return uniforms_.bytes(); }
    List<TexelBuffer> buffers() const { return buffers_; }

private:
    template <typename Value>
    void add_uniform(const Value& value);
    TexelBuffer add_arrays(const FrameInput& input, const Wiring& wiring);

    GrowingBuffer<std::byte> uniforms_;
    GrowingBuffer<float> cells_;
    TileBins bins_;
    std::array<TexelBuffer, max_buffers> buffers_; ///< In the order that compiled_shader.hpp gives.
};

} // namespace afterglow::render
