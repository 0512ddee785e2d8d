// The shapes that everything is made of, and how metal is lit.

// The distance from the origin, grown along `across`, which makes a disc into a streak.
float squeezed(vec2 p, vec2 across) { return length(vec3(p, dot(p, across))); }

struct Surface {
    float edge;    // the distance to the outline, negative inside
    float middle;  // 1 at the centre, 0 at the outline
    vec2 slope;    // which way it faces, on the screen
};

// `size` is half its length and width, and it is widest at `waist` from its middle. `bulge` blends
// the distance of a diamond, which has four flat facets, into that of a disc, which is a dome.
Surface kite(vec2 p, vec2 along, vec2 size, float waist, float bulge) {
    vec2 across = vec2(-along.y, along.x);
    vec2 local = vec2(dot(p, along) - waist, dot(p, across));
    vec2 scale = 1. / vec2(size.x + (local.x > 0. ? -waist : waist), size.y);
    vec2 unit = local * scale;
    vec2 facet = clamp(local * (2. / pixel), -1., 1.);
    float radius = length(unit) + 1e-5;

    float away = mix(abs(unit.x) + abs(unit.y), radius, bulge);
    vec2 gradient = mix(vec2(1), abs(unit) / radius, bulge) * scale;
    vec2 slope = mix(facet * vec2(.3, .6), unit, min(bulge, 1.));
    return Surface((away - 1.) * inversesqrt(dot(gradient, gradient) + 1e-5), 1. - away,
                   along * slope.x + across * slope.y);
}

// Sunlight from above, the stage's own light from below, and a glint. Lamps need neither.
vec3 shade(Surface surface, vec3 paint, float glows, vec3 air) {
    float sun = dot(surface.slope, vec2(.35, .94));
    vec2 off_glint = surface.slope - vec2(.2, .5);
    float glint = max(1. - 7. * dot(off_glint, off_glint), 0.);
    vec3 metal = paint * (.72 + .5 * sun) + air * (.22 * max(-sun, 0.)) + .22 * glint * glint;
    vec3 lamp = paint * (.85 + surface.middle) + .7 * surface.middle * surface.middle;
    return mix(metal, lamp, glows);
}
