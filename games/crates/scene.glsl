// Ice floes on a night sea. One unit is a tile, and tile (column, row) lies at (column, -row).
#include <afterglow.glsl>

const vec3 LANTERN = vec3(1, .62, .2);
const float THICKNESS = .2; // Of the ice, whose near side shows below each tile.

void paint(inout vec3 color, vec3 ink, float d) { color = mix(color, ink, fill(d)); }

float sd_rounded(vec2 p, vec2 half_size, float corner) {
    return sd_box(p, half_size - corner) - corner;
}

float clarity_at(vec2 p) {
    vec2 plot = floor(vec2(p.x + .5, .5 - p.y) / vec2(game.PLOT_WIDTH, game.PLOT_HEIGHT));
    return game.clarity[plot.y * game.PLOTS_ACROSS + plot.x];
}

// The northern lights, as the water mirrors them: broken up by its ripples.
vec3 aurora(vec2 screen, float ripple) {
    float curtain = screen.y + .35 * sin(screen.x * 1.3 + iTime * .15) + (ripple - .5) * .2;
    float rays = .45 + .55 * noise(screen.x * 7. + curtain * 1.5 + iTime * .25);
    return rays * (vec3(.04, .5, .34) * glow(abs(curtain - .45), .9) +
                   vec3(.27, .1, .44) * glow(abs(curtain + .55), 1.));
}

vec3 floes(vec3 color, vec2 p, float ripple, vec3 sky) {
    // Only the four nearest tiles can show here, with their sides and their foam.
    vec2 corner = floor(p + vec2(0, THICKNESS / 2.));
    float top = 1.;
    float body = 1.;
    float mark = 9.;
    for (int i = 0; i < 4; i++) {
        vec2 tile = corner + vec2(i & 1, i >> 1);
        float letter = game.chart[tile.x, -tile.y];
        vec2 q = letter == game.WATER ? vec2(9) : p - tile;
        mark = letter == game.MARK ? min(mark, dot(q, q)) : mark;
        top = min(top, sd_rounded(q, vec2(.492), .13));
        q.y += THICKNESS / 2.;
        body = min(body, sd_rounded(q, vec2(.5, .5 + THICKNESS / 2.), .14));
    }
    color += vec3(.04, .26, .32) * glow(body, .38);
    color += vec3(.3, .5, .55) * stroke(body - .05 - .1 * ripple, .025) * ripple;
    paint(color, mix(vec3(.13, .42, .62), vec3(.42, .65, .82), glow(top, .45)), body);

    vec2 q = p - round(p);
    float drift = noise(vec2(p.x + p.y, p.x * 2. - p.y * 3.) * .9);
    vec3 snow = vec3(.58, .71, .87) + sky * .25 + .035 * mod(round(p.x) + round(p.y), 2.);
    snow += vec3(.05, .04, .02) * (drift + fill(.55 - drift, .04) * .6);
    snow += (.3 * glow(-top, .12) + .05) * q.y;
    paint(color, snow, top);

    mark = sqrt(mark);
    float pulse = glow(fract(game.beat / 3.), 1.);
    paint(color, mix(snow, LANTERN, .3 + .2 * pulse), mark - .27);
    paint(color, vec3(.93, .45, .18), min(abs(mark - .27) - .028, mark - .07));
    return color;
}

// A wooden crate with a round window, behind which the lantern lights up on a mark.
void crate(inout vec3 color, vec2 q, float lit) {
    vec3 wood = mix(vec3(.72, .47, .29), vec3(1, .68, .26), lit);
    paint(color, wood * .5, sd_rounded(q + vec2(0, .06), vec2(.39, .37), .05));
    q.y -= .09;
    float lid = sd_rounded(q, vec2(.39, .35), .05);
    paint(color, wood * (1. + .25 * glow(-lid, .05)), lid);
    float planks = .74 - .16 * fill(abs(fract(q.y * 5.5) - .5) / 5.5 - .008);
    paint(color, wood * planks * (1. - .3 * glow(-lid - .08, .07)), lid + .08);
    paint(color, wood, max(lid + .05, abs(abs(q.x) * .9 - abs(q.y)) - .055));
    paint(color, vec3(.22, .17, .2), sd_circle(q, .16));
    vec3 glass = mix(vec3(.2, .3, .42) + q.y, vec3(1, .93, .6) + .3 * glow(length(q), .2), lit);
    paint(color, glass, sd_circle(q, .125));
}

void penguin(inout vec3 color, vec2 q) {
    vec2 face = vec2(game.face_x, game.face_y);
    q.y = (q.y + .25 - game.hop) * game.squash;
    q -= vec2(q.y * game.lean, .36);

    const vec3 COAT = vec3(.09, .13, .26);
    const vec3 ORANGE = vec3(1, .6, .15);
    const vec3 SCARF = vec3(.9, .22, .27);
    vec2 side = vec2(abs(q.x), q.y);
    paint(color, ORANGE, sd_ellipse(side - vec2(.12, -.38), vec2(.11, .055)));
    vec2 wing = side - vec2(.29 - (q.y + .08) * (.4 - game.hop * 5.), game.hop * .6 - .08);
    paint(color, COAT, sd_ellipse(wing, vec2(.075, .16)));
    float head = sd_circle(q - vec2(0, .19), .23);
    float body = smooth_min(sd_circle(q + vec2(0, .09), .28), head, .1);
    paint(color, COAT + vec3(.06, .12, .16) * glow(-body, .1) * (q.y + .4), body);

    // The face and the belly slide round the body as it turns, and hide when it walks away.
    float hidden = max(face.y, 0.);
    vec2 front = vec2(abs(q.x - face.x * .11), q.y);
    float belly = min(sd_ellipse(front + vec2(0, .15), vec2(.2)),
                      sd_circle(front - vec2(.075, .2), .115));
    paint(color, vec3(.97, .97, 1), max(belly, body + .015) + hidden);
    float blink = mod(iTime, 4.) < .12 ? .008 : .04;
    paint(color, COAT, sd_ellipse(front - vec2(.08, .22), vec2(.03, blink)) + hidden);
    paint(color, SCARF, max(abs(q.y - .03 - q.x * q.x * .8) - .042, body - .015));
    paint(color, SCARF * .85, sd_segment(q, vec2(.13, .02), vec2(.17, -.12)) - .04);
    paint(color, ORANGE, sd_ellipse(q - vec2(face.x * .19, .14), vec2(.065, .04)) + hidden);
}

// Crates and the penguin, with their shadows and their light.
vec3 pieces(vec3 color, vec2 p) {
    vec2 from_penguin = p - vec2(game.x, game.y);
    float shadow = sd_ellipse(from_penguin + vec2(0, .26), vec2(.33, .14));
    float light = 0.;
    vec2 nearest = vec2(9);
    float lit = 0.;
    each(crates, box, p) {
        vec2 q = p - box.xy - vec2(0, .04);
        light += box.glow * glow(length(q), box.radius - .04);
        // Crates never overlap, so only the nearest is drawn.
        if (dot(q, q) < dot(nearest, nearest)) {
            nearest = q;
            lit = box.glow;
        }
    }
    shadow = min(shadow, sd_rounded(nearest + vec2(0, .14), vec2(.43, .35), .1));
    color *= 1. - vec3(.36, .32, .22) * fill(shadow, .12);
    color += (vec3(.5, .05, -.9) * color.b + LANTERN * .9) * light;
    if (nearest.x < 1.) crate(color, nearest, lit);
    if (dot(from_penguin, from_penguin) < 1.) penguin(color, from_penguin);
    return color;
}

// One flake in each square of a grid.
float snowfall(vec2 p) {
    vec4 flake = hash4(floor(p * 5.));
    vec2 q = fract(p * 5.) - .1 - .8 * flake.xy;
    return .7 * flake.z * max(1. - dot(q, q) * (600. + 2500. * flake.w), 0.);
}

void mainImage(out vec4 result, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec2 screen = screen_point(fragCoord);
    float sway = sin(p.x * 1.7 + iTime * .8);
    float ripple = noise(vec2(p.x * .9 + iTime * .2, p.y * 4.5 + sway * .5));
    vec3 sky = aurora(screen, ripple);
    vec3 color = mix(vec3(.02, .06, .15), vec3(.03, .14, .24), screen.y * .4 + .5) + sky;
    color *= (1. + .3 * fill(.68 - ripple, .03)) * vignette(fragCoord);

    float clarity = clarity_at(p);
    if (clarity > .01) color = mix(color, pieces(floes(color, p, ripple, sky), p), clarity);

    each(sparks, spark, p) {
        vec2 q = abs(p - spark.xy) / spark.life;
        color += vec3(2, 1.3, .5) * glow(q.x + q.y + sqrt(q.x * q.y) * 2., spark.radius * 1.3);
    }
    color += snowfall(screen + iTime * vec2(.025, .09));
    result = vec4(color, 1);
}
