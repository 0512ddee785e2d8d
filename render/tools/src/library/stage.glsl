// What comes before plain.glsl or llvmpipe.glsl in every pass. The linker defines the AG_ macros.
// A definition in any file of this folder is compiled only if it is used.

layout(binding = 0, std140) uniform Engine { uvec4 ag_uniforms[AG_UNIFORMS]; };

// Those that the pass reads get their true bindings later. See inputs.hpp.
#define AG_INPUT layout(binding = AG_INPUT_BINDING) uniform
AG_INPUT sampler2D ag_previous;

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
#endif

#define AG_FETCH_PREVIOUS texelFetch(ag_previous, min(ag_pixel, textureSize(ag_previous, 0) - 1), 0)
