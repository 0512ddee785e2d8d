// One backdrop serves all five stages; art/backdrops.glow has the settings. A CPU pays for both
// sides of a branch, so five backdrops to choose from would cost five times as much.

const vec3 SUN = vec3(.62, .66, .42);

// A zigzag from 0 to 1, far cheaper than a sine.
float zigzag(float x) { return abs(2. * fract(x) - 1.); }

float clouds(vec2 p) {
    float broad = noise(p);
    float middling = noise(p * 2.3 + broad * 1.6);
    return .5 * broad + .32 * middling + .18 * noise(p * 5.9 + middling * 2.);
}

vec3 add_rings(vec3 c, vec2 on_globe, float covered, vec3 air) {
    vec2 tilted = mat2(.96, -.28, .28, .96) * on_globe;
    float out_from = length(tilted * vec2(1, 4.2));
    float grooves = .3 + .45 * zigzag(out_from * 1.3) + .25 * zigzag(out_from * 5.7);
    float band = clamp((.75 - abs(out_from - 2.1)) * 14., 0., 1.);
    band *= clamp(abs(out_from - 2.35) * 25. - .7, 0., 1.) * (1. - covered * step(0., tilted.y));
    return mix(c, air * grooves * (.58 + .12 * tilted.x), band * .85 * game.ring_strength);
}

// `nearness` is from 0 to 1. Peaks are zigzags, and towers are steps of random height.
vec3 add_hills(vec3 c, vec2 p, float nearness, vec3 haze, vec3 air) {
    float x = p.x * (2.2 - 1.2 * nearness) + game.scroll * (.22 + .5 * nearness) + 7. * nearness;
    x += 3.3 * game.hill_ceiling * step(0., p.y);
    float spike = zigzag(x * 1.9);
    float peaks = .45 * zigzag(x * .37) + .4 * spike * zigzag(x * .23) + .15 * zigzag(x * 4.3);
    float tower = hash(floor(x * 3.));
    float height = game.hill_height * (1.15 - .65 * nearness);
    height *= .45 + mix(peaks * 1.1, tower * .6, game.hill_towers);
    float depth = height - 1. - mix(p.y, -abs(p.y), game.hill_ceiling);

    vec2 window = vec2(x * 15., depth * (46. - 20. * nearness));
    float lit = step(.72, hash(floor(window)));
    lit *= step(.45, fract(window.x)) * step(.55, fract(window.y));
    float facet = .5 * step(.5, fract(x * 1.9 + depth)) + fract(x * .8 - depth * 2.5);
    facet *= .2 * max(1. - depth * (2. + 2. * nearness), 0.);
    float gleam = mix(facet, lit * .5, game.hill_towers) + .45 * max(1. - depth * 70., 0.);
    return mix(c, haze * (.62 - .52 * nearness) * (1. + depth) + air * gleam, fill(-depth));
}

vec3 backdrop(vec2 p, vec3 air) {
    vec2 on_globe = (p - vec2(game.globe_x, game.globe_y)) / game.globe_radius;
    float altitude = (length(on_globe) - 1.) * game.globe_radius;
    vec3 normal = vec3(on_globe, sqrt(max(1. - dot(on_globe, on_globe), 0.)));
    float covered = fill(altitude);

    // A pixel shows the sky or the globe, so the same clouds can be spent on either.
    vec2 ground = mat2(.96, -.28, .28, .96) * on_globe / (normal.z + .7);
    ground *= game.globe_grain * vec2(1, game.globe_bands) * 1.6;
    float cloud = clouds((altitude < 0. ? ground : p * vec2(1, 1.5)) + vec2(game.scroll * .13, 9));

    vec3 haze = rgb(game.cloud_color);
    float thick = cloud * cloud * cloud;
    vec3 c = rgb(game.sky_color) + thick * (2.1 * haze + .3 * air * thick);
    c += stars(p + vec2(game.scroll * .03, 0), 11.) * vec3(.7, .75, .9);

    float daylight = mix(smoothstep(-.15, .95, dot(normal, SUN)), 1., game.globe_fire);
    vec3 surface = mix(rgb(game.sea_color), rgb(game.land_color), smoothstep(.38, .8, cloud));
    c = mix(c, surface * (.1 + daylight), covered);

    float thickness = .018 * (1. + game.globe_radius) * (1. + 5. * game.globe_fire * cloud);
    float rim = thickness / (thickness + abs(altitude));
    float sunward = mix(clamp(.45 + .7 * dot(on_globe, SUN.xy), .08, 1.), .9, game.globe_fire);
    c += (air * .75 + .3 * rim * rim * rim) * rim * sqrt(rim) * sunward;

    c = add_rings(c, on_globe, covered, air);
    c = add_hills(c, p, 0., haze, air);
    return add_hills(c, p, 1., haze, air);
}
