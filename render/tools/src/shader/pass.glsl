// What every pass is made of: the engine's uniforms, and the entry point around mainImage.
// A definition here, or in the other GLSL files of this folder, is compiled only if it is used.
// Each `ag_binding` becomes the binding of the pass's next input.

// FixedUniforms, then a vector for each array, each pool loop and every four of the script's
// values. They are all read into globals as a pixel begins, since llvmpipe is slow to read a
// uniform inside a loop or a branch.
layout(binding = 0, std140) uniform Engine { uvec4 ag_uniforms[AG_UNIFORMS]; };
#if AG_FLAT_UNIFORMS
layout(location = 0) flat in uvec4 ag_flat_uniforms[AG_FLAT_UNIFORMS];
layout(location = AG_FLAT_UNIFORMS) noperspective in vec2 ag_place;
#define BITS(index) ag_flat_uniforms[index]
#else
#define BITS(index) ag_uniforms[index]
#endif
#define FLOATS(index) uintBitsToFloat(BITS(index))

struct ag_fixed {
    vec2 resolution;
    float time;
    float time_delta;
    vec4 mouse;
    vec4 date;
    vec2 view;
    float pixels_per_unit;
    float pixel;
    vec3 eye;
    float near;
    vec3 right;
    float focal;
    vec3 up;
    float range;
    vec3 forward;
    float wraps;
    vec2 world_size;
    float frame_rate;
    int frame;
};
ag_fixed ag = ag_fixed(FLOATS(0).xy, FLOATS(0).z, FLOATS(0).w, FLOATS(1), FLOATS(2),
                       FLOATS(3).xy, FLOATS(3).z, FLOATS(3).w, FLOATS(4).xyz, FLOATS(4).w,
                       FLOATS(5).xyz, FLOATS(5).w, FLOATS(6).xyz, FLOATS(6).w,
                       FLOATS(7).xyz, FLOATS(7).w, FLOATS(8).xy, FLOATS(8).z, int(BITS(8).w));

#if AG_COMPUTE
layout(local_size_x = AG_GROUP_WIDTH, local_size_y = AG_GROUP_HEIGHT) in;
#if AG_QUADS
uint ag_lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
#else
uint ag_lane = gl_LocalInvocationIndex;
#endif
// Four lanes in a row make a square of pixels, as derivatives need, and eight lie in one tile.
ivec2 ag_pixel = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy +
                       uvec2((ag_lane & 1u) | (ag_lane >> 1 & gl_WorkGroupSize.x - 2u),
                             (ag_lane >> 1 & 1u) | (ag_lane / gl_WorkGroupSize.x & ~1u)));
#elif AG_FLAT_UNIFORMS
// gl_FragCoord costs llvmpipe a look at which way up the picture is.
ivec2 ag_pixel = ivec2(ag_place * ag.resolution);
#else
ivec2 ag_pixel = ivec2(gl_FragCoord.xy);
#endif

bool ag_discarded = false;

// The test is on the bits, since a driver may assume that floats are never NaN.
vec4 ag_without_nan(vec4 color) {
    uvec4 size = floatBitsToUint(color) & 0x7fffffffu;
    return mix(color, vec4(0), greaterThan(size, uvec4(0x7f800000u)));
}

void main() {
    vec4 color = vec4(0);
    vec2 place = vec2(ag_pixel) + .5;
    user_mainImage(color, place);
#if AG_DISCARDS
    if (ag_discarded) color = ag_previous_here();
#endif
#if AG_SHOWS
    // A buffer is left as it is, since shaders pack bits into those.
    color = clamp(ag_without_nan(color), -65504., 65504.);
#endif
    vec4 kept = color;
#if AG_FINISHES
    place = vec2(ag_pixel) + .5;
    user_finish(color, place);
    color = ag_without_nan(color);
#endif
#if AG_SHOWS
    ag_show(vec4(color.rgb, 1));
#endif
#if AG_KEEPS
    // This comes last, since the target may be the image that ag_previous_here reads.
    ag_keep(kept);
#endif
}
