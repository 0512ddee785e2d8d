// What every pass is made of: the engine's uniforms, and the entry point around mainImage.
// A definition here, in shadertoy.glsl or in afterglow.glsl is compiled only if it is used.
// Each `ag_binding` becomes the binding of the pass's next input.

// Mirrored by FixedUniforms, after which come the three arrays.
layout(binding = 0, std140) uniform Engine {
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
    ivec4 arrays[AG_ARRAYS];
    ivec4 pools[AG_POOLS];
    vec4 values[AG_VALUES];
} ag;

layout(binding = ag_binding) uniform sampler2D ag_previous;

#if AG_COMPUTE
layout(local_size_x = 8, local_size_y = 8) in;
#if AG_QUADS
// Four lanes in a row make a square of pixels, as derivatives need.
uint ag_lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
ivec2 ag_pixel = ivec2(gl_WorkGroupID.xy * 8u + uvec2((ag_lane & 1u) | (ag_lane >> 1 & 6u),
                                                      (ag_lane >> 1 & 1u) | (ag_lane >> 3 & 6u)));
#else
ivec2 ag_pixel = ivec2(gl_GlobalInvocationID.xy);
#endif
layout(binding = 6, AG_TARGET_FORMAT) writeonly uniform image2D ag_target;
layout(binding = 7, rgba8) writeonly uniform image2D ag_shown;
#define STORE(image, color) \
    if (all(lessThan(ag_pixel, ivec2(ag.resolution)))) imageStore(image, ag_pixel, color)
#else
ivec2 ag_pixel = ivec2(gl_FragCoord.xy);
layout(location = 0) out vec4 ag_target;
layout(location = 1) out vec4 ag_shown;
#define STORE(image, color) image = color
#endif

bool ag_discarded = false;

vec4 ag_previous_here() {
    return texelFetch(ag_previous, min(ag_pixel, ivec2(ag.resolution) - 1), 0);
}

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
#if AG_KEEPS
    STORE(ag_target, color);
#endif
#if AG_FINISHES
    place = vec2(ag_pixel) + .5;
    user_finish(color, place);
    color = ag_without_nan(color);
#endif
#if AG_SHOWS
    STORE(ag_shown, vec4(clamp(color.rgb, 0., 1.), 1));
#endif
}
