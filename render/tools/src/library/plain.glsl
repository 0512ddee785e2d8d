// How a pass reads its uniforms and buffers, writes its target (ag_keep) and the shown image
// (ag_show), and reads its target at its own pixel, all as frame.hpp has it.

#define AG_UNIFORM(index) ag_uniforms[index]

#if AG_COMPUTE
#define AG_FLOAT_BUFFER samplerBuffer
#define AG_UINT_BUFFER usamplerBuffer
#define AG_FETCH(buffer, index) texelFetch(buffer, index)
#if AG_HALF
layout(binding = 1, rgba16f) writeonly uniform image2D ag_target;
#else
layout(binding = 1, rgba32f) writeonly uniform image2D ag_target;
#endif
layout(binding = 2, rgba8) writeonly uniform image2D ag_shown;
void ag_keep(vec4 color) { imageStore(ag_target, ag_pixel, color); }
void ag_show(vec4 color) { imageStore(ag_shown, ag_pixel, color); }
#else
ivec2 ag_in_rows(uint index) { return ivec2(index % AG_ROW_TEXELS, index / AG_ROW_TEXELS); }
#define AG_FLOAT_BUFFER sampler2D
#define AG_UINT_BUFFER usampler2D
#define AG_FETCH(buffer, index) texelFetch(buffer, ag_in_rows(uint(index)), 0)
ivec2 ag_pixel = ivec2(gl_FragCoord.xy);
layout(location = 0) out vec4 ag_target;
layout(location = 1) out vec4 ag_shown;
void ag_keep(vec4 color) { ag_target = color; }
void ag_show(vec4 color) { ag_shown = color; }
#endif

vec4 ag_previous_here() { return AG_FETCH_PREVIOUS; }
