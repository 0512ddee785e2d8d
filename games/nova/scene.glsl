// Nova's picture, in four layers: the backdrop, light, ships, and bullets on top of everything.
// Only light is fed back, so flames and explosions leave trails while all else stays crisp.
#include <afterglow.glsl>
#include "art/backdrop.glsl"
#include "art/shapes.glsl"

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);

    // The last picture is blown backwards by a gusty wind, and its colours deepen as they fade.
    float gust = noise(p * 13. + vec2(game.scroll * 9., 0));
    vec2 wind = vec2(.007, .007 * (gust - .5));
    vec3 trail = previous(fragCoord + wind / pixel).rgb;
    float peak = max(max(trail.r, trail.g), max(trail.b, 1e-3));
    trail *= fade(.035 + .06 * gust) * (.88 + .12 * trail / peak);

    vec3 shine = vec3(0);
    each(lights, light, p) {
        float away = squeezed(p - light.xy, vec2(light.across_x, light.across_y)) / light.radius;
        float strength = max(1. - abs(away - light.hollow) / (1. - light.hollow), 0.);
        shine += rgb(light.color) * (strength * strength * light.power);
    }
    color = vec4(max(trail * .98, min(shine, 4.) * (.75 + .5 * gust)), 1);
}

void finish(inout vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 shine = tone_map(color.rgb);
    vec3 air = rgb(game.air_color);
    vec3 c = lighten(backdrop(p, air) * vignette(fragCoord), shine);

    each(plates, plate, p) {
        vec2 along = vec2(plate.along_x, plate.along_y);
        Surface surface = kite(p - plate.xy, along, vec3(plate.front, plate.back, plate.width), plate.bulge);
        vec3 paint = shade(surface, rgb(plate.color), plate.glow, air) + plate.flash;
        c *= 1. - .7 * fill(surface.edge - .003, .008);
        c = mix(c, paint + .45 * shine, fill(surface.edge));
    }

    // A dark rim, a full colour and a white heart: one of the three stands out on any ground.
    each(bullets, bullet, p) {
        float away = squeezed(p - bullet.xy, vec2(bullet.across_x, bullet.across_y));
        c *= smoothstep(.55, 1.05, away / bullet.radius) * .8 + .2;
        vec3 paint = mix(rgb(bullet.color), vec3(1), fill(away - .3 * bullet.radius, .25 * bullet.radius));
        c = mix(c, paint, fill(away - .62 * bullet.radius));
    }

    // The one spot of the ship that can be hit.
    float core = length(p - vec2(game.ship_x, game.ship_y)) - .006 - .005 * game.focus;
    c = mix(c, vec3(0, .1, .3), fill(core - .006) * game.core_shown);
    c = mix(c, vec3(1), fill(core) * game.core_shown);

    float curtain = min(game.scene_time * 3., 1.) * (1. - game.dimming);
    color = vec4((c + game.flash) * curtain, 1);
}
