// The whole shader is one macro.
#define mainImage(O, U) \
    vec2 color = U / iResolution.xy; O.g += ceil(color.x)
