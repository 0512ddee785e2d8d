// Nova's picture, in four layers: the backdrop, light, ships, and bullets on top of everything.
// Only light is fed back, so flames and explosions leave trails while all else stays crisp.
#include <afterglow.glsl>
#include "art/backdrop.glsl"
#include "art/shapes.glsl"

// The bullet nearest to this pixel. It is found once, for both its glow and its body.
float bullet_away = 1.;  // as a share of its radius
float bullet_radius = 1.;
vec3 bullet_color;

void find_bullet(vec2 p) {
    float color = 0.;
    each(bullets, bullet, p) {
        vec2 across = vec2(bullet.across_x, bullet.across_y);
        float away = squeezed(p - bullet.xy, across) / bullet.radius;
        if (away < bullet_away) {
            bullet_away = away;
            bullet_radius = bullet.radius;
            color = bullet.color;
        }
    }
    bullet_color = rgb(color);
}

vec3 gather_light(vec2 p, float gust) {
    vec3 sum = vec3(0);
    each(lights, light, p) {
        vec2 across = vec2(light.across_x, light.across_y);
        float away = squeezed(p - light.xy, across) / light.radius;
        // The wind tears at a ball of fire, but not at a streak or a ring.
        away *= across == vec2(0) && light.hollow == 0. ? 1. + 1.3 * gust * gust : 1.;
        float strength = max(1. - abs(away - light.hollow) / (1. - light.hollow), 0.);
        sum += rgb(light.color) * (strength * strength * light.power);
    }
    return min(sum, 4.);
}

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    find_bullet(p);

    // The last picture is blown backwards by a gusty wind, and its colours deepen as they fade.
    float gust = noise(p * 13. + vec2(game.scroll * 9., 0));
    vec2 wind = vec2(.005, .008 * (gust - .5));
    vec3 trail = previous(fragCoord + wind / pixel).rgb;
    float peak = max(max(trail.r, trail.g), max(trail.b, 1e-3));
    trail *= fade(.04 + .09 * gust) * (.86 + .12 * trail / peak);

    vec3 shine = gather_light(p, gust) * (.75 + .5 * gust);
    color = vec4(max(trail, shine + .55 * bullet_color * min(4. - 4. * bullet_away, 1.)), 1);
}

vec3 add_plates(vec3 c, vec2 p, vec3 air, vec3 shine) {
    each(plates, plate, p) {
        vec2 along = vec2(plate.along_x, plate.along_y);
        vec2 size = vec2(plate.reach_along, plate.width);
        Surface surface = kite(p - plate.xy, along, size, plate.waist, plate.bulge);
        vec3 paint = shade(surface, rgb(plate.color), plate.glow, air) + plate.flash;
        c *= 1. - .7 * fill(surface.edge - .003, .008);
        c = mix(c, paint + shine * (.2 + .7 * shine), fill(surface.edge));
    }
    return c;
}

// A dark rim, a full colour and a white heart: one of the three stands out on any ground.
vec3 add_bullet(vec3 c) {
    float heart = smoothstep(.46, .2, bullet_away);
    c *= .2 + .8 * smoothstep(.6, 1., bullet_away);
    return mix(c, bullet_color + heart, fill((bullet_away - .62) * bullet_radius));
}

// The one spot of the player's ship that can be hit.
vec3 add_ship_core(vec3 c, vec2 p) {
    float edge = sd_circle(p - vec2(game.ship_x, game.ship_y), .009 + .004 * game.focus);
    c = mix(c, vec3(0, .05, .25), fill(edge - .007) * game.core_shown);
    return mix(c, vec3(.75, 1, 1), fill(edge) * game.core_shown);
}

void finish(inout vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 air = rgb(game.air_color);
    vec3 shine = tone_map(color.rgb);

    vec3 c = lighten(backdrop(p, air) * vignette(fragCoord), shine);
    c = add_plates(c, p, air, shine);
    c = add_bullet(c);
    c = add_ship_core(c, p);

    float curtain = min(.25 + game.scene_time * 3., 1.) * (1. - game.dimming);
    color = vec4((c + game.flash * (3. * c + .3 * air)) * curtain, 1);
}
