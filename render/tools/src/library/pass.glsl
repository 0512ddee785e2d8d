// What every pass is made of: the engine's uniforms, and the entry point around mainImage.

// FixedUniforms, then a vector for each array, each pool loop and every four of the script's
// values. They are all read into globals as a pixel begins, since llvmpipe is slow to read a
// uniform inside a loop or a branch.
#define FLOATS(index) uintBitsToFloat(AG_UNIFORM(index))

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
                       FLOATS(7).xyz, FLOATS(7).w, FLOATS(8).xy, FLOATS(8).z,
                       int(AG_UNIFORM(8).w));

bool ag_discarded = false;

// The compiler knows this and ag_previous_here by name. See own_pixel.hpp.
vec2 ag_coordinate() { return vec2(ag_pixel) + .5; }

// The test is on the bits, since a driver may assume that floats are never NaN.
vec4 ag_without_nan(vec4 color) {
    uvec4 size = floatBitsToUint(color) & 0x7fffffffu;
    return mix(color, vec4(0), greaterThan(size, uvec4(0x7f800000u)));
}

void main() {
    vec4 color = vec4(0);
    vec2 place = ag_coordinate();
    user_mainImage(color, place);
#if AG_READS_ITSELF
    if (ag_discarded) color = ag_previous_here();
#endif
#if AG_SHOWS
    // A buffer is left as it is, since shaders pack bits into those.
    color = clamp(ag_without_nan(color), -65504., 65504.);
#endif
    vec4 kept = color;
#if AG_FINISHES
    vec2 same_place = ag_coordinate();
    user_finish(color, same_place);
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
