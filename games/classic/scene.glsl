#include <afterglow.glsl>

vec4 solid; // Ships and shots, which `finish` lays sharp over their own trails.

// Paints the shape at distance `d` with a bright rim, and gives its glow.
vec3 paint(float d, vec3 tint) {
    solid = mix(solid, vec4(tint * (glow(-d, .02) * 2. + .3), 1), fill(d));
    return tint * glow(d, .05) * .2;
}

// What this gives is fed back, so it leaves a trail.
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);

    // The last picture drifts astern on a gusty wind, and cools as it goes.
    float gust = noise(p * 20. + iTime * 9.);
    vec3 light = previous(frag_point(p + vec2(gust * .03, gust * .02 - .01))).rgb;
    light *= vec3(fade(.06), fade(.06), fade(.04));

    // The explosion is a ragged ring that slows and dims as it grows.
    vec2 q = p - vec2(game.blast_x, game.blast_y);
    light += heat(glow(abs(length(q) - sqrt(game.blast) * gust * .8), .2) * glow(game.blast, .8));

    each(shots, shot, p, .1) {
        light += paint(sd_diamond(p - shot.xy, vec2(.08, .01)), vec3(.5, 2, 4));
    }

    // An enemy is an eye in a wheel of hooked blades. Its kind gives their number and colour.
    each(foes, foe, p, .1) {
        q = p - foe.xy;
        float d = length(q);
        q = fold(rotate(q, iTime * 5. - d * 12.), foe.kind + 3.);
        vec3 tint = palette(foe.kind * .17 - .1);
        light += paint(min(d - .05, sd_diamond(q, vec2(.05, .12))), tint);
        light += paint(d - .02, vec3(2)) + tint * glow(d, .2) * foe.thrown * 20.;
    }

    // The ship is a flame, a shield, swept wings, a hull and a cockpit, mirrored about its axis.
    if (game.lives > 0.) {
        q = p - vec2(game.x, game.y);
        q.y = abs(q.y);
        light += heat(glow(length(q + vec2(.1, 0)), .1) * gust * 2.);
        light += vec3(.2, .5, 2) * glow(abs(length(q) - .15), .02) * max(game.shield, 0.);
        paint(sd_diamond(rotate(q + vec2(.04, -.04), .9), vec2(.08, .03)), vec3(.2, .5, 2));
        paint(sd_diamond(q, vec2(.12, .04)), vec3(2));
        light += paint(sd_diamond(q, vec2(.05, .02)), vec3(.2, .5, 2));
    }
    color.rgb = light;
}

// The sky is added afterwards, so it does not smear.
void finish(inout vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec2 drift = vec2(iTime * .1, 0);
    float cloud = fbm(p * 2. + drift + noise(p * 3.) * .5);
    vec3 sky = (palette(p.y * .1 + cloud * .5 + .4) + cloud * .5) * glow(1. - cloud, 1.) * .6;
    sky += stars(p + drift, 12.) + stars(p + drift * 5., 4.);

    // A planet, lit from behind, hides the stars.
    float d = length(p - vec2(1, -3)) - 2.6;
    sky = sky * fill(-d) + vec3(.1, .3, .7) * (glow(abs(d), .05) + glow(-d, cloud) * fill(d) * 2.);
    color.rgb = tone_map(over(color.rgb + sky, solid));
}
