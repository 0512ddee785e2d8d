// What plain.glsl defines, for a device with the extension of llvmpipe.hpp.

#define AG_FLOAT_BUFFER samplerBuffer
#define AG_UINT_BUFFER usamplerBuffer
#define AG_FETCH(buffer, index) texelFetch(buffer, index)

// Packs numbers that half floats can hold, rounding towards zero as Mesa does when it stores them.
// packHalf2x16 takes four times as long there.
uvec2 ag_halves(vec4 color) {
    ivec4 normal = (floatBitsToInt(abs(color)) >> 13) - (112 << 10);
    ivec4 tiny = ivec4(min(abs(color) * 16777216., 1024.));
    uvec4 halves = uvec4(max(normal, tiny)) | (floatBitsToUint(color) >> 16 & 0x8000u);
    return halves.xz | halves.yw << 16;
}

#if AG_COMPUTE
#define AG_UNIFORM(index) ag_uniforms[index]
// lavapipe stores one pixel at a time, and would move the packing into that loop. The `max` changes
// nothing, but the driver cannot know that, and so packs eight pixels at once.
#define STORE(image, bits) imageStore(image, ag_pixel, max(bits, uint(min(ag_pixel.x, 0))))
layout(binding = 2, r32ui) writeonly uniform uimage2D ag_shown;
void ag_show(vec4 color) {
    uvec4 bytes = uvec4(ivec4(roundEven(clamp(color, 0., 1.) * 255.))) << uvec4(16, 8, 0, 24);
    STORE(ag_shown, uvec4(bytes.r | bytes.g | bytes.b | bytes.a));
}
#if AG_HALF
layout(binding = 1, rg32ui) writeonly uniform uimage2D ag_target;
void ag_keep(vec4 color) { STORE(ag_target, ag_halves(color).xyxy); }
#else
layout(binding = 1, rgba32f) writeonly uniform image2D ag_target;
void ag_keep(vec4 color) { imageStore(ag_target, ag_pixel, color); }
#endif
#else
// llvmpipe gathers each float of a uniform block anew for every eight pixels, with 25 instructions,
// where a flat input takes one. And for gl_FragCoord it looks up which way up the picture is.
layout(location = 0) flat in uvec4 ag_flat_uniforms[30];
layout(location = 30) noperspective in vec2 ag_place;
#define AG_UNIFORM(index) (index < 30 ? ag_flat_uniforms[index % 30] : ag_uniforms[index])
ivec2 ag_pixel = ivec2(ag_place * uintBitsToFloat(ag_flat_uniforms[0].xy));
layout(location = 1) out vec4 ag_shown;
void ag_show(vec4 color) { ag_shown = color; }
#if AG_HALF
layout(location = 0) out uvec2 ag_target;
void ag_keep(vec4 color) { ag_target = ag_halves(color); }
#else
layout(location = 0) out vec4 ag_target;
void ag_keep(vec4 color) { ag_target = color; }
#endif
#endif

#if AG_HALF
// A fetch through a sampler would look at the mipmap levels for each pixel.
layout(binding = 3, rg32ui) readonly uniform uimage2D ag_packed_previous;
vec4 ag_previous_here() {
    uvec4 bits = imageLoad(ag_packed_previous, ag_pixel);
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}
#else
vec4 ag_previous_here() { return AG_FETCH_PREVIOUS; }
#endif
