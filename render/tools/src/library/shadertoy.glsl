// Shadertoy's names, and built-in functions that behave alike on every renderer. A shader's use
// of NAME means `ag_own_NAME` where there is one.

vec3 iResolution = vec3(ag.resolution, 1);
float iTime = ag.time;
float iTimeDelta = ag.time_delta;
float iFrameRate = ag.frame_rate;
int iFrame = ag.frame;
vec4 iMouse = ag.mouse;
vec4 iDate = ag.date;
float iSampleRate = 44100.;
float iChannelTime[4] = float[](0., 0., 0., 0.);
AG_INPUT sampler2D iChannel0;
AG_INPUT sampler2D iChannel1;
AG_INPUT sampler2D iChannel2;
AG_INPUT sampler2D iChannel3;
vec3 iChannelResolution[4] = vec3[](AG_CHANNEL_SIZES);

// What older shaders call them.
float iGlobalTime = ag.time;
float iGlobalDelta = ag.time_delta;
int iGlobalFrame = ag.frame;

void st_assert(bool condition) {}
void st_assert(bool condition, int color) {}

vec4 ag_own_gl_FragCoord = vec4(vec2(ag_pixel) + .5, .5, 1);
vec4 ag_own_gl_FragColor = vec4(0);
float ag_own_gl_FragDepth = 0.;
bool ag_own_gl_FrontFacing = true;

#define FOR_EACH_WIDTH(DEFINE) DEFINE(float) DEFINE(vec2) DEFINE(vec3) DEFINE(vec4)

// A negative number to a whole power is what arithmetic says, and to any other power 0.
float ag_own_pow(float x, float y) {
    float size = pow(abs(x), y);
    float turns = fract(y * .5);
    float if_negative = turns == .5 ? -size : 0.;
    return x < 0. && turns != 0. ? if_negative : size;
}
vec2 ag_own_pow(vec2 x, vec2 y) { return vec2(ag_own_pow(x.x, y.x), ag_own_pow(x.y, y.y)); }
vec3 ag_own_pow(vec3 x, vec3 y) { return vec3(ag_own_pow(x.xy, y.xy), ag_own_pow(x.z, y.z)); }
vec4 ag_own_pow(vec4 x, vec4 y) { return vec4(ag_own_pow(x.xy, y.xy), ag_own_pow(x.zw, y.zw)); }

// The formula itself, so edges may come in either order.
#define SMOOTHSTEP(EDGE, T)                               \
    T ag_own_smoothstep(EDGE from, EDGE to, T x) {        \
        T t = clamp((x - from) / (to - from), 0., 1.);    \
        return t * t * (3. - 2. * t);                     \
    }
#define SMOOTHSTEP_ALIKE(T) SMOOTHSTEP(T, T)
FOR_EACH_WIDTH(SMOOTHSTEP_ALIKE)
SMOOTHSTEP(float, vec2)
SMOOTHSTEP(float, vec3)
SMOOTHSTEP(float, vec4)

// With a NaN this is 1. OpenGL's own would be 0, and Vulkan's 1.
float ag_own_step(float edge, float x) { return x < edge ? 0. : 1.; }
#define STEP(EDGE, T) T ag_own_step(EDGE edge, T x) { return mix(T(1), T(0), lessThan(x, T(edge))); }
STEP(float, vec2) STEP(float, vec3) STEP(float, vec4)
STEP(vec2, vec2) STEP(vec3, vec3) STEP(vec4, vec4)

// Written out, so that its sum has the fixed order that `dot` is given.
#define REFRACT(T)                                                            \
    T ag_own_refract(T ray, T normal, float ratio) {                          \
        float along = dot(normal, ray);                                       \
        float k = 1. - ratio * ratio * (1. - along * along);                  \
        return k < 0. ? T(0) : ratio * ray - (ratio * along + sqrt(k)) * normal; \
    }
FOR_EACH_WIDTH(REFRACT)

// Written out, since OpenGL and Vulkan have different formulas for these.
mat2 ag_own_inverse(mat2 m) {
    return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[0].y * m[1].x);
}
mat3 ag_own_inverse(mat3 m) {
    mat3 rows = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) / dot(m[0], rows[0]);
}
mat4 ag_own_inverse(mat4 m) {
    vec3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;
    vec3 s = cross(a, b), t = cross(c, d), u = a * m[1].w - b * m[0].w, v = c * m[3].w - d * m[2].w;
    mat4 rows = mat4(cross(b, v) + t * m[1].w, -dot(b, t), cross(v, a) - t * m[0].w, dot(a, t),
                     cross(d, u) + s * m[3].w, -dot(d, s), cross(u, c) - s * m[2].w, dot(c, s));
    return transpose(rows) / (dot(s, v) + dot(t, u));
}

#if AG_ES
#define ALONG_X(v) dFdx(v)
#define ALONG_Y(v) dFdy(v)
#elif !AG_COMPUTE
#define ALONG_X(v) dFdxFine(v)
#define ALONG_Y(v) dFdyFine(v)
#elif AG_QUADS
#define ALONG_X(v) (subgroupQuadSwapHorizontal(v) - v) * float(1 - 2 * (ag_pixel.x & 1))
#define ALONG_Y(v) (subgroupQuadSwapVertical(v) - v) * float(1 - 2 * (ag_pixel.y & 1))
#else
#define ALONG_X(v) v * 0.
#define ALONG_Y(v) v * 0.
#endif
#define DERIVATIVES(T)                            \
    T ag_own_dFdx(T v) { return ALONG_X(v); }     \
    T ag_own_dFdy(T v) { return ALONG_Y(v); }     \
    T ag_own_fwidth(T v) { return abs(ag_own_dFdx(v)) + abs(ag_own_dFdy(v)); }
FOR_EACH_WIDTH(DERIVATIVES)

// A compute shader cannot pick a mipmap level by itself, so it is picked here for both stages.
vec4 ag_own_texture(sampler2D image, vec2 uv, float bias) {
#if AG_MIPMAPS
    return textureGrad(image, uv, ag_own_dFdx(uv) * exp2(bias), ag_own_dFdy(uv) * exp2(bias));
#else
    return textureLod(image, uv, 0.);
#endif
}
vec4 ag_own_texture(sampler2D image, vec2 uv) { return ag_own_texture(image, uv, 0.); }
vec4 ag_own_textureLod(sampler2D image, vec2 uv, float level) {
    return textureLod(image, uv, level);
}
vec4 ag_own_textureGrad(sampler2D image, vec2 uv, vec2 along_x, vec2 along_y) {
    return textureGrad(image, uv, along_x, along_y);
}
vec4 ag_own_texelFetch(sampler2D image, ivec2 texel, int level) {
#if !AG_ES // WebGL itself gives zeros for a level that the image lacks.
    level = level > 0 ? min(level, textureQueryLevels(image) - 1) : 0;
#endif
    ivec2 inside = clamp(texel, ivec2(0), textureSize(image, level) - 1);
    return texel == inside ? texelFetch(image, inside, level) : vec4(0);
}
vec4 ag_own_texelFetchOffset(sampler2D image, ivec2 texel, int level, ivec2 offset) {
    return ag_own_texelFetch(image, texel + offset, level);
}
vec4 ag_own_textureOffset(sampler2D image, vec2 uv, ivec2 offset, float bias) {
    return ag_own_texture(image, uv + vec2(offset) / vec2(textureSize(image, 0)), bias);
}
vec4 ag_own_textureOffset(sampler2D image, vec2 uv, ivec2 offset) {
    return ag_own_textureOffset(image, uv, offset, 0.);
}
#define PROJECTED(T, LAST)                                                             \
    vec4 ag_own_textureProj(sampler2D image, T p, float bias) {                        \
        return ag_own_texture(image, p.xy / p.LAST, bias);                             \
    }                                                                                  \
    vec4 ag_own_textureProj(sampler2D image, T p) {                                    \
        return ag_own_textureProj(image, p, 0.);                                       \
    }                                                                                  \
    vec4 ag_own_textureProjOffset(sampler2D image, T p, ivec2 offset, float bias) {    \
        return ag_own_textureOffset(image, p.xy / p.LAST, offset, bias);               \
    }                                                                                  \
    vec4 ag_own_textureProjOffset(sampler2D image, T p, ivec2 offset) {                \
        return ag_own_textureProjOffset(image, p, offset, 0.);                         \
    }
PROJECTED(vec3, z)
PROJECTED(vec4, w)
vec4 ag_own_texture2D(sampler2D image, vec2 uv) { return ag_own_texture(image, uv); }
vec4 ag_own_texture2D(sampler2D image, vec2 uv, float bias) {
    return ag_own_texture(image, uv, bias);
}

// Cube maps and volumes are never bound, and read as any channel does that has nothing.
const vec4 ag_unbound = vec4(0, 0, 0, 1);
vec4 ag_own_texture(sampler2D image, vec3 uvw) { return ag_unbound; }
vec4 ag_own_texture(sampler2D image, vec3 uvw, float bias) { return ag_unbound; }
vec4 ag_own_textureCube(sampler2D image, vec3 uvw) { return ag_unbound; }
vec4 ag_own_textureLod(sampler2D image, vec3 uvw, float level) { return ag_unbound; }
vec4 ag_own_textureGrad(sampler2D image, vec3 uvw, vec3 along_x, vec3 along_y) {
    return ag_unbound;
}
vec4 ag_own_texelFetch(sampler2D image, ivec3 texel, int level) { return ag_unbound; }
