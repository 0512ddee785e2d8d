// What `#include <afterglow.glsl>` brings. docs/shader.md describes each name. Every function
// runs for every pixel, often on a CPU, so none has a branch, and few have a sine or a power.

const float PI = 3.14159265;
const float TAU = 6.28318531;

// Space and time.

// The compiler knows these four by name. See spaces.hpp.
vec2 ag_in_game_space(vec2 p) { return p; }
vec2 ag_in_screen_space(vec2 p) { return p; }
vec2 ag_in_no_space(vec2 p) { return p; }
bool ag_is_on_screen(float value) { return false; }

float pixel = ag_in_game_space(vec2(ag.pixel)).x;
float screen_pixel = ag_in_screen_space(2. / ag.resolution).y;

// The side of a pixel, and its inverse, in the space that `value` is in.
float ag_pixel_for(float value) { return ag_is_on_screen(value) ? 2. / ag.resolution.y : ag.pixel; }
float ag_pixels_per_unit_for(float value) {
    return ag_is_on_screen(value) ? .5 * ag.resolution.y : ag.pixels_per_unit;
}

// Round numbers often put the edge between two tiles exactly on the centres of pixels, which would
// then belong to both. So with sprites a pixel looks a hair beside its centre.
vec2 ag_from_middle(vec2 fragCoord) {
#if AG_SPRITES
    return fragCoord - .5 * ag.resolution + 1. / 1024.;
#else
    return fragCoord - .5 * ag.resolution;
#endif
}

vec2 screen_point(vec2 fragCoord) {
    return ag_in_screen_space(2. * ag_from_middle(fragCoord) / ag.resolution.y);
}
vec2 game_point(vec2 fragCoord) {
    return ag_in_game_space(ag.view + ag_from_middle(fragCoord) * ag.pixel);
}
vec2 frag_point(vec2 p) {
    return ag_in_no_space((p - ag.view) * ag.pixels_per_unit - ag_from_middle(vec2(0)));
}

vec4 previous(vec2 fragCoord) { return textureLod(ag_previous, fragCoord / ag.resolution, 0.); }
float fade(float half_life) { return exp2(-ag.time_delta / max(half_life, 1e-9)); }

vec2 rotate(vec2 p, float angle) { return cos(angle) * p + sin(angle) * vec2(-p.y, p.x); }

// The script's arrays and pools, which `game.NAME[i]`, `each` and `all_of` are rewritten to use.

AG_INPUT AG_UINT_BUFFER ag_tiles;
AG_INPUT AG_FLOAT_BUFFER ag_items;
AG_INPUT AG_FLOAT_BUFFER ag_cells;

// `array` is its first cell, its width, its height and its size.
int ag_floor(float index) { return int(clamp(index, 0., 1e9)); }
float ag_element(ivec4 array, int index) {
    return AG_FETCH(ag_cells, array.x + clamp(index, 0, array.w - 1)).x;
}
float ag_element(ivec4 array, ivec2 cell) {
    cell = clamp(cell, ivec2(0), array.yz - 1);
    return AG_FETCH(ag_cells, array.x + cell.y * array.y + cell.x).x;
}
float ag_element(ivec4 array, float index) { return ag_element(array, ag_floor(index)); }
float ag_element(ivec4 array, int x, int y) { return ag_element(array, ivec2(x, y)); }
float ag_element(ivec4 array, float x, float y) {
    return ag_element(array, ivec2(ag_floor(x), ag_floor(y)));
}
float ag_element(ivec4 array, vec2 cell) { return ag_element(array, cell.x, cell.y); }

ivec2 ag_pixel_at(vec2 p) { return max(ivec2(frag_point(p)), 0); }

// `pool` is its first tile, its columns, its rows and the log of a tile's side in pixels.
// The result is where the list for a pixel begins and ends in ag_items.
ivec2 ag_list_at(ivec4 pool, ivec2 place) {
    ivec2 tile = min(place >> pool.w, pool.yz - 1);
    return ivec2(AG_FETCH(ag_tiles, pool.x + tile.y * pool.y + tile.x).xy);
}

bool ag_covers(vec2 offset, float radius) {
    radius += ag.pixel;
    return dot(offset, offset) <= radius * abs(radius);
}

// From distance to coverage.

float fill(float d) { return clamp(.5 - d * ag_pixels_per_unit_for(d), 0., 1.); }
float fill(float d, float blur) { return clamp(.5 - d / max(blur, ag_pixel_for(d)), 0., 1.); }
float stroke(float d, float width) {
    return clamp(.5 - (abs(d) - .5 * width) * ag_pixels_per_unit_for(d), 0., 1.);
}
float glow(float d, float reach) {
    float t = clamp(1. - d / reach, 0., 1.);
    return t * t * t;
}

// Distances from shapes at the origin: negative inside.

float sd_circle(vec2 p, float radius) { return length(p) - radius; }
float sd_ring(vec2 p, float radius, float width) { return abs(length(p) - radius) - .5 * width; }
float sd_ellipse(vec2 p, vec2 radii) { return (length(p / radii) - 1.) * min(radii.x, radii.y); }

float sd_box(vec2 p, vec2 half_size) {
    vec2 past = abs(p) - half_size;
    return length(max(past, 0.)) + min(max(past.x, past.y), 0.);
}
float sd_box(vec2 p, float half_size) { return sd_box(p, vec2(half_size)); }

float sd_segment(vec2 p, vec2 from, vec2 to) {
    vec2 along = to - from;
    p -= from;
    return length(p - along * clamp(dot(p, along) / max(dot(along, along), 1e-12), 0., 1.));
}

float sd_diamond(vec2 p, vec2 half_size) {
    return dot(abs(p) - vec2(half_size.x, 0), normalize(half_size.yx));
}
float sd_diamond(vec2 p, float half_size) { return sd_diamond(p, vec2(half_size)); }

float sd_triangle(vec2 p, float radius) {
    return max(abs(p.x) * .866025 + p.y * .5, -p.y) - .5 * radius;
}

float sd_hexagon(vec2 p, float radius) {
    p = abs(p);
    return max(p.x * .5 + p.y * .866025, p.x) - .866025 * radius;
}

float sd_cross(vec2 p, float half_size, float width) {
    p = abs(p);
    return sd_box(vec2(max(p.x, p.y), min(p.x, p.y)), vec2(half_size, .5 * width));
}

vec2 fold(vec2 p, float count) {
    float sector = TAU / count;
    p = rotate(p, round(atan(p.x, p.y + 1e-20) / sector) * sector);
    return vec2(abs(p.x), p.y);
}

float sd_polygon(vec2 p, float radius, float sides) {
    return dot(fold(p, sides) - vec2(0, radius), vec2(sin(PI / sides), cos(PI / sides)));
}

float sd_star(vec2 p, float radius, float points) {
    vec2 edge = .45 * vec2(sin(PI / points), cos(PI / points)) - vec2(0, 1);
    return dot(fold(p, points) - vec2(0, radius), normalize(vec2(-edge.y, edge.x)));
}

// Blends.

float smooth_min(float a, float b, float reach) {
    float overlap = max(reach - abs(a - b), 0.);
    return min(a, b) - overlap * overlap * .25 / max(reach, 1e-9);
}
float smooth_max(float a, float b, float reach) { return -smooth_min(-a, -b, reach); }
vec3 over(vec3 below, vec4 above) { return mix(below, above.rgb, above.a); }
vec3 lighten(vec3 a, vec3 b) { return a + b - a * b; }

// Noise, from 0 to 1. It is made of whole numbers, so that every device gives the same.

#define SCRAMBLE(T, U)                        \
    T ag_scramble(U bits) {                   \
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du; \
        return T(bits >> 8) / 16777216.;      \
    }
SCRAMBLE(float, uint)
SCRAMBLE(vec4, uvec4)
const uvec3 ag_strides = uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

uint ag_seed(vec2 p) {
    uvec2 bits = floatBitsToUint(p + .37);
    bits = (bits ^ bits >> 14) * ag_strides.xy;
    return bits.x + bits.y;
}
float hash(vec2 p) { return ag_scramble(ag_seed(p)); }
float hash(float x) { return hash(vec2(x, 0)); }
vec4 hash4(vec2 p) { return ag_scramble(ag_seed(p) * uvec4(1, ag_strides)); }

float ag_noise(vec2 p, uint layer) {
    uvec2 cell = uvec2(ivec2(floor(p))) * ag_strides.xy;
    vec4 corners = ag_scramble(cell.x + cell.y + layer +
                               uvec4(0, ag_strides.xy, ag_strides.x + ag_strides.y));
    vec2 t = smoothstep(0., 1., fract(p));
    vec2 sides = mix(corners.xz, corners.yw, t.x);
    return mix(sides.x, sides.y, t.y);
}
float noise(vec2 p) { return ag_noise(p, ag_strides.z); }
float noise(float x) { return noise(vec2(x, 0)); }
float noise(vec3 p) {
    uint layer = uint(int(floor(p.z))) * ag_strides.z;
    return mix(ag_noise(p.xy, layer), ag_noise(p.xy, layer + ag_strides.z),
               smoothstep(0., 1., fract(p.z)));
}

float fbm(vec2 p, int octaves) {
    float sum = 0.;
    float weights = 0.;
    for (int octave = 0; octave < octaves; ++octave) {
        sum = 2. * sum + noise(p);
        weights = 2. * weights + 1.;
        p = mat2(1.7, 1.1, -1.1, 1.7) * p + 5.3;
    }
    return sum / weights;
}
float fbm(vec2 p) { return fbm(p, 3); }

float stars(vec2 p, float density) {
    vec4 star = hash4(floor(p * density));
    vec2 offset = (fract(p * density) - .15 - .7 * star.xy) / density;
    float brightness = star.z * star.z * star.z;
    float size = max(.002 + .003 * brightness, 1.3 * ag_pixel_for(p.x));
    return brightness * max(1. - dot(offset, offset) / (size * size), 0.);
}

// Colours.

vec3 rgb(float hexadecimal) { return vec3(ivec3(hexadecimal) >> ivec3(16, 8, 0) & 255) / 255.; }

vec3 palette(float t) {
    vec3 wave = abs(2. * fract(t + vec3(0, .667, .333)) - 1.);
    return wave * wave * (3. - 2. * wave);
}
vec3 palette(float t, vec3 middle, vec3 swing, vec3 speed, vec3 phase) {
    return middle + swing * cos(TAU * (speed * t + phase));
}

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(6. * fract(hue + vec3(0, 2, 1) / 3.) - 3.) - 1., 0., 1.);
    return value * mix(vec3(1), pure, saturation);
}

vec3 heat(float t) { return vec3(2.2 * t, 1.3 * t * t, t * t * t); }

vec3 tone_map(vec3 color) {
    color += .25 * max(max(color.r, max(color.g, color.b)) - 1., 0.);
    return color * inversesqrt(sqrt(1. + color * color * color * color));
}

float vignette(vec2 fragCoord) {
    vec2 offset = fragCoord / ag.resolution - .5;
    return 1. - 1.2 * dot(offset, offset);
}

// Images.

// Exact at powers of two, and straight between them.
float ag_rough_log2(float x) { return float(floatBitsToInt(x) - 0x3f800000) / 8388608.; }

// At `place` in the frame `cell` of a sheet of `size` texels, from only the texels of a mipmap that
// lie wholly inside that frame. It takes the finer of the two levels around `blur`, which loses
// less than a pixel of the frame's rim, and none so small that there might be no such texel.
vec4 ag_filter_frame(sampler2D sheet, ivec2 size, vec2 frames, vec2 cell, vec2 place, float blur) {
    vec2 share = 1. / frames;
    vec2 widest = mix(vec2(max(size.x, size.y)), .5 * size / frames, greaterThan(frames, vec2(1)));
    int level = int(max(min(blur, ag_rough_log2(min(widest.x, widest.y))), 0.));
    vec2 texels = vec2(max(size >> level, 1));
    vec2 first = ceil((cell * texels - .5) * share) + .5;
    vec2 last = floor(((cell + 1.) * texels + .5) * share) - .5;
    vec2 texel = min(max((cell + place) * share * texels, first), last);
    return textureLod(sheet, texel / texels, float(level));
}

// The compiler fills in the first two arguments of each call. See sprite_sheets.hpp.
vec4 ag_sprite(sampler2D sheet, const bool is_smooth, vec2 p, float radius, vec2 frames,
               float frame) {
    ivec2 sheet_size = textureSize(sheet, 0);
    vec2 size = sheet_size / frames;
    float texels_per_unit = .5 * max(size.x, size.y) / radius;
    vec2 texel = p * texels_per_unit + .5 * size;
    frame = floor(frame) + .5;
    vec2 cell = floor(vec2(mod(frame, frames.x), frames.y - mod(frame / frames.x, frames.y)));
    vec2 outside = abs(p) - radius * (size / max(size.x, size.y));
    float past = max(outside.x, outside.y);
    float side = ag_pixel_for(p.x);

    // An edge that faded inside the outline would let the ground show between tiles. Only what is
    // opaque can overlap its neighbour unseen, so only that has a skirt past the outline: a smooth
    // image fades over half a pixel, and a sharp one bridges the rounding of positions.
    vec4 color;
    float skirt;
    if (is_smooth) {
        skirt = max(1. - past * max(2. * ag_pixels_per_unit_for(p.x), 1. / abs(radius)), 0.);
        vec2 place = texel / size;
        float blur = ag_rough_log2(side * texels_per_unit);
        color = frames == vec2(1) ? textureLod(sheet, place, blur)
                                  : ag_filter_frame(sheet, sheet_size, frames, cell, place, blur);
        color.rgb *= 1. / max(color.a, 1e-6);
    } else {
        float middle = ag_is_on_screen(p.x) ? 0. : max(abs(ag.view.x), abs(ag.view.y));
        skirt = step(past, 2.4e-7 * (middle + .5 * max(ag.resolution.x, ag.resolution.y) * side));
        texel = cell * size + clamp(texel, vec2(.5), size - .5);
        color = textureLod(sheet, texel / sheet_size, 0.);
    }
    return vec4(color.rgb, past <= 0. ? color.a : skirt * step(.999, color.a));
}
vec4 sprite(sampler2D image, vec2 p, float radius, vec2 frames, float frame) {
    return ag_sprite(image, false, p, radius, frames, frame);
}
vec4 sprite(sampler2D image, vec2 p, float radius) { return sprite(image, p, radius, vec2(1), 0.); }

// The 3D layer.

AG_INPUT sampler2D ag_world_color;
AG_INPUT sampler2D ag_world_depth;
AG_INPUT sampler2D ag_minimap;

vec3 world_eye = ag.eye;
vec2 world_size = ag.world_size;
float world_range = ag.range;

vec4 world(vec2 fragCoord) {
    vec2 uv = fragCoord / ag.resolution;
    float nearness = textureLod(ag_world_depth, uv, 0.).r;
    return vec4(textureLod(ag_world_color, uv, 0.).rgb, nearness > 0. ? ag.near / nearness : 1e9);
}

vec3 ag_ray(vec2 fragCoord) {
    vec2 p = ag_in_no_space(screen_point(fragCoord)) / ag.focal;
    return ag.forward + ag.right * p.x + ag.up * p.y;
}
vec3 world_ray(vec2 fragCoord) { return normalize(ag_ray(fragCoord)); }
vec3 world_point(vec2 fragCoord) { return ag.eye + ag_ray(fragCoord) * world(fragCoord).a; }

vec3 world_to_screen(vec3 point) {
    vec3 offset = point - ag.eye;
    offset.xz -= ag.wraps * ag.world_size * round(offset.xz / max(ag.world_size, 1.));
    float depth = dot(offset, ag.forward);
    return vec3(vec2(dot(offset, ag.right), dot(offset, ag.up)) * ag.focal / depth, depth);
}

vec4 minimap(vec2 uv) { return textureLod(ag_minimap, uv, 0.); }
