#include <afterglow.glsl>

// The engine draws the triangles. This adds the night around them, the cliff under them, their
// lights and the instruments. On a CPU every pixel pays for every line, so each part is brief.

// Only the glows are kept from frame to frame, so only they leave trails.
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 light = vec3(0);
    each(glows, lamp, p) {
        float d = length(p - lamp.xy) / lamp.radius;
        float core = clamp((lamp.core - d) * lamp.radius / pixel, 0., 1.);
        light += vec3(lamp.red, lamp.green, lamp.blue) * max(glow(d, 1.), core);
    }
    color = vec4(max(light, previous(fragCoord).rgb * fade(.025)), 1);
}

vec3 night(vec2 p) {
    float haze = glow(abs(p.y - .15) + .08 * p.x * p.x, 1.7);
    vec3 sky = vec3(.008, .008, .025) + rgb(game.sky_color) * haze + stars(p, 14.);

    // The moon is lit like a ball, and striped by its latitude.
    vec2 disc = (p - vec2(.86, .56)) / .2;
    float inside = 1. - dot(disc, disc);
    float day = max(dot(vec3(disc, sqrt(max(inside, 0.))), vec3(-.8, .45, .3)), 0.);
    float stripes = .8 + .4 * abs(fract(disc.y * 2.2 + disc.x * .7 + inside * .5) - .5);
    vec3 moon = rgb(game.sky_color) * haze * .8 + rgb(game.moon_color) * day * stripes * .8;
    return mix(sky, moon, fill(-inside * .1));
}

// The cut face under the patch's near edge, at a point measured from the focus. Alpha covers.
vec4 cliff(vec2 point) {
    float along = (point.x / game.PATCH_WIDTH + .5) * 128.;
    float land = mix(game.rim[along], game.rim[along + 1.], fract(along));
    float below = max(land, 0.) - point.y;
    float strata = step(.5, fract((point.y - .6 * land) * 1.3));
    vec3 face = point.y > land ? rgb(game.sea_color) * .55 : vec3(.3, .2, .19) - .04 * strata;
    float cover = step(-.02, below) * step(abs(point.x), .5 * game.PATCH_WIDTH);
    return vec4(face * glow(below, 5.5) + vec3(.008, .008, .025), cover);
}

float lamplight(vec3 point, vec4 lamp, float reach) {
    vec3 offset = (point - lamp.xyz) / reach;
    float near = max(1. - dot(offset, offset), 0.);
    return lamp.w * near * near;
}

vec3 landscape(vec2 p, vec2 fragCoord) {
    vec4 solid = world(fragCoord);
    vec3 eye = vec3(0, world_eye.y, game.eye_back);
    vec3 point = world_point(fragCoord) - world_eye + eye;

    vec4 engine = vec4(game.engine_x, game.engine_y, game.engine_z, game.engine_light);
    vec4 blast = vec4(game.flash_x, game.flash_y, game.flash_z, game.blast);
    float warmth = .7 * lamplight(point, engine, 4.) + 1.2 * lamplight(point, blast, 8.);
    float spotlight = 1.05 - .0016 * point.x * point.x;
    vec3 lit = solid.rgb * spotlight + (solid.rgb + .2) * warmth * vec3(1, .5, .15);
    vec3 color = solid.a < 1e8 ? lit : night(p);

    vec3 ray = point - eye;
    float to_edge = (game.PATCH_FRONT - eye.z) / ray.z;
    vec4 face = cliff(eye.xy + ray.xy * to_edge);
    return mix(color, face.rgb, face.a * step(to_edge, 1.));
}

// The rows are folded on to one bar, so that four cost what one does.
vec3 draw_gauges(vec3 below, vec2 p) {
    float row = clamp(round((game.GAUGE_Y - p.y) / game.GAUGE_SPACING), 0., 3.);
    vec2 q = p - vec2(game.GAUGE_X, game.GAUGE_Y - row * game.GAUGE_SPACING);
    float share = q.x / game.GAUGE_WIDTH;
    float bar = fill(max(abs(q.y) - .016, (abs(share - .5) - .5) * game.GAUGE_WIDTH));
    vec3 tint = row < 1. ? vec3(1, .75, .25)
              : row < 2. ? vec3(.3, 1, .75)
              : row < 3. ? vec3(.35, .7, 1)
                         : vec3(1, .2, .3);
    float level = share < game.gauges[row] ? 1. + 12. * q.y : .2;
    return mix(below, tint * level, bar * game.instruments);
}

vec3 draw_map(vec3 below, vec2 p) {
    vec2 q = p - vec2(game.MAP_X, game.MAP_Y);
    vec2 tiles = vec2(q.x, -q.y) * (game.MAP_RANGE / game.MAP_RADIUS);
    vec3 land = minimap((vec2(game.focus_x, game.focus_z) + tiles) / world_size).rgb;
    float sickness = clamp(4. * (land.r - 2. * land.g), 0., 1.);
    float edge = length(q) - game.MAP_RADIUS;
    vec3 map = mix(land * (.5 + .6 * sickness), vec3(.45, .58, .8), fill(-edge));
    return mix(below, map, fill(edge - .007) * game.instruments);
}

void finish(inout vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 picture = landscape(p, fragCoord);
    picture.r += game.pain * .15 * dot(p, p);
    picture *= 1. - game.lesson_shade * smoothstep(-.35, -.6, p.y);
    picture = draw_map(draw_gauges(picture, p), p);
    color.rgb = (picture + color.rgb) * game.curtain;
}
