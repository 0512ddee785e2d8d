// How a pass writes its target (ag_keep) and the shown image (ag_show), in each way that frame.hpp
// allows, and how it reads its target at its own pixel.

layout(binding = ag_binding) uniform sampler2D ag_previous;

#if AG_PACKED
layout(binding = 6, rg32ui) uniform uimage2D ag_packed_target;

// Of numbers that half floats can hold, rounded towards zero as Mesa stores them. packHalf2x16
// takes four times as long there.
uvec2 ag_halves(vec4 color) {
    ivec4 normal = (floatBitsToInt(abs(color)) >> 13) - (112 << 10);
    ivec4 tiny = ivec4(min(abs(color) * 16777216., 1024.));
    uvec4 halves = uvec4(max(normal, tiny)) | (floatBitsToUint(color) >> 16 & 0x8000u);
    return halves.xz | halves.yw << 16;
}
#endif

#if AG_COMPUTE && AG_PACKED
// lavapipe stores one pixel at a time, and would pack them one at a time too, but for a last step
// that it cannot see through.
#define STORE(image, bits) imageStore(image, ag_pixel, max(bits, uint(min(ag_pixel.x, 0))))
layout(binding = 7, r32ui) writeonly uniform uimage2D ag_shown;
void ag_keep(vec4 color) { STORE(ag_packed_target, ag_halves(color).xyxy); }
void ag_show(vec4 color) {
    uvec4 bytes = uvec4(ivec4(roundEven(clamp(color, 0., 1.) * 255.))) << uvec4(16, 8, 0, 24);
    STORE(ag_shown, uvec4(bytes.r | bytes.g | bytes.b | bytes.a));
}
#elif AG_COMPUTE
layout(binding = 6, AG_TARGET_FORMAT) writeonly uniform image2D ag_target;
layout(binding = 7, rgba8) writeonly uniform image2D ag_shown;
void ag_keep(vec4 color) { imageStore(ag_target, ag_pixel, color); }
void ag_show(vec4 color) { imageStore(ag_shown, ag_pixel, color); }
#elif AG_PACKED
layout(location = 0) out uvec2 ag_target;
layout(location = 1) out vec4 ag_shown;
void ag_keep(vec4 color) { ag_target = ag_halves(color); }
void ag_show(vec4 color) { ag_shown = color; }
#else
layout(location = 0) out vec4 ag_target;
layout(location = 1) out vec4 ag_shown;
void ag_keep(vec4 color) { ag_target = color; }
void ag_show(vec4 color) { ag_shown = color; }
#endif

vec4 ag_previous_here() {
#if AG_PACKED && AG_IN_PLACE
    // A fetch through a sampler costs llvmpipe a look at the mipmap levels for each pixel.
    uvec4 bits = imageLoad(ag_packed_target, ag_pixel);
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
#else
    return texelFetch(ag_previous, min(ag_pixel, ivec2(ag.resolution) - 1), 0);
#endif
}
