#include <afterglow.glsl>

// The engine draws the triangles. This adds the night around them, the cliff under them, their
// lights and the map. On a CPU every pixel pays for every line, so each part is brief, and reads
// as little of the game as it can.

const vec3 DARK = vec3(.008, .008, .025);

vec3 night(vec2 p) {
    vec3 haze = DARK + rgb(game.sky_color) * glow(abs(p.y - .2) + .08 * p.x * p.x, 1.7);

    // The moon is lit like a ball, and striped by its latitude.
    vec2 disc = (p - vec2(.98, .66)) / .17;
    float inside = 1. - dot(disc, disc);
    float day = max(dot(vec3(disc, sqrt(max(inside, 0.))), vec3(-.8, .45, .3)), 0.);
    float stripes = .65 + .35 * abs(fract(disc.y * 2.2 + disc.x * .7 + inside * .5) - .5);
    vec3 moon = rgb(game.moon_color) * day * stripes;
    return haze + mix(vec3(stars(p, 12.)), moon, fill(-inside * .08));
}

// The cut face under the patch's near edge, at a point measured from the focus. Alpha covers.
vec4 cliff(vec2 point) {
    float land = game.rim[(point.x / game.PATCH_WIDTH + .5) * game.RIM_STEPS];
    float below = max(land, 0.) - point.y;
    float strata = step(.5, fract((point.y - .6 * land) * 1.3));
    bool is_sea = land < min(point.y, 0.);
    vec3 face = is_sea ? rgb(game.sea_color) * .6 : vec3(.4, .26, .22) - .05 * strata;
    float cover = step(-.03, below) * step(abs(point.x), .5 * game.PATCH_WIDTH);
    return vec4(DARK + face * glow(below, 5.), cover);
}

vec3 landscape(vec2 p, vec2 fragCoord) {
    vec4 solid = world(fragCoord);
    vec3 eye = vec3(0, world_eye.y, game.eye_back);
    vec3 ray = world_point(fragCoord) - world_eye;
    vec3 point = eye + ray;

    vec3 to_fire = point - vec3(game.fire_x, game.fire_y, game.fire_z);
    float warmth = glow(dot(to_fire, to_fire), 1. + 60. * game.fire_light) * game.fire_light;
    float spotlight = 1.1 - .0016 * point.x * point.x;
    vec3 lit = solid.rgb * spotlight + (solid.rgb + .15) * warmth * vec3(1, .45, .1);
    vec3 color = solid.a < world_range ? lit : night(p);

    // The cliff shows where the ray reaches the near edge before it hits anything.
    float to_edge = (game.PATCH_FRONT - eye.z) / ray.z;
    vec4 face = cliff(eye.xy + ray.xy * to_edge);
    return mix(color, face.rgb, face.a * step(to_edge, 1.));
}

vec3 draw_map(vec3 below, vec2 p) {
    vec2 q = p - vec2(game.MAP_X, game.MAP_Y);
    vec2 tiles = vec2(q.x, -q.y) * (game.MAP_RANGE / game.MAP_RADIUS);
    vec3 land = minimap((vec2(game.focus_x, game.focus_z) + tiles) / game.SIZE).rgb;
    float sickness = clamp(4. * (land.r - 2. * land.g), 0., 1.);
    float edge = length(q) - game.MAP_RADIUS;
    vec3 map = mix(land * (.55 + .6 * sickness), vec3(.45, .58, .8), fill(-edge));
    return mix(below, map, fill(edge - .007) * game.shows_map);
}

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 picture = landscape(p, fragCoord);
    picture.r += game.pain * .15 * dot(p, p);
    picture *= 1. - game.lesson_shade * smoothstep(-.35, -.6, p.y);
    picture = draw_map(picture, p);
    each(glows, lamp, p) {
        picture += 2.5 * rgb(lamp.color) * glow(length(p - lamp.xy), lamp.radius);
    }
    color = vec4(picture * game.curtain, 1);
}
