// Ice floes on a night sea. One unit is a tile, and tile (column, row) lies at (column, -row).
#include <afterglow.glsl>

const vec3 LANTERN = vec3(1, .62, .2);
const float THICKNESS = .2; // Of the ice, whose near side shows below each tile.

void paint(inout vec3 color, vec3 ink, float d) { color = mix(color, ink, fill(d)); }

float sd_rounded(vec2 p, vec2 half_size, float corner) {
    return sd_box(p, half_size - corner) - corner;
}

float tile_at(vec2 tile) { return game.chart[vec2(tile.x, -tile.y)]; }

float clarity_at(vec2 p) {
    vec2 plot = floor(vec2(p.x + .5, .5 - p.y) / vec2(game.PLOT_WIDTH, game.PLOT_HEIGHT));
    bool charted = plot.x >= 0. && plot.x < game.PLOTS_ACROSS && plot.y >= 0. && plot.y < 3.;
    return charted ? game.clarity[plot.y * game.PLOTS_ACROSS + plot.x] : 0.;
}

// Dark water, in which the northern lights are mirrored and broken up by ripples.
vec3 sea(vec2 p, vec2 screen, float ripple) {
    float curtain = screen.y + .35 * sin(screen.x * 1.3 + iTime * .15) + (ripple - .5) * .16;
    float rays = .45 + .55 * noise(screen.x * 7. + curtain * 1.5 + iTime * .25);
    vec3 color = mix(vec3(.02, .05, .12), vec3(.03, .13, .22), screen.y * .4 + .5);
    color += vec3(.03, .42, .3) * glow(abs(curtain - .45), .8) * rays;
    color += vec3(.2, .08, .36) * glow(abs(curtain + .55), .9) * rays;
    return color * (1. + .22 * fill(.68 - ripple, .03));
}

vec3 floes(vec3 color, vec2 p, float ripple) {
    // Only the four nearest tiles can show here, with their sides and their foam.
    vec2 corner = floor(p + vec2(0, THICKNESS / 2.));
    float top = 1.;
    float body = 1.;
    for (int i = 0; i < 4; i++) {
        vec2 tile = corner + vec2(i & 1, i >> 1);
        float absent = tile_at(tile) == 32. ? 1. : 0.;
        vec2 q = p - tile;
        top = min(top, sd_rounded(q, vec2(.49), .11) + absent * 9.);
        q.y += THICKNESS / 2.;
        body = min(body, sd_rounded(q, vec2(.5, .5 + THICKNESS / 2.), .12) + absent * 9.);
    }
    color += vec3(.03, .2, .26) * glow(body, .38);
    float foam = body - .07 - .08 * ripple;
    color += vec3(.2, .36, .42) * stroke(foam, .022) * ripple;

    vec2 tile = round(p);
    vec2 q = p - tile;
    paint(color, mix(vec3(.42, .62, .78), vec3(.12, .36, .55), fill(.02 - top, .2)), body);
    vec3 snow = vec3(.66, .79, .91) + .03 * mod(tile.x + tile.y, 2.) + .03 * hash(tile);
    snow += .22 * glow(-top, .1) * q.y + .04 * q.y;
    paint(color, snow, top);

    if (tile_at(tile) == 111.) { // 'o'
        float pulse = exp(-3. * fract(game.beat / 3.));
        paint(color, mix(snow, LANTERN, .25 + .15 * pulse), sd_circle(q, .27));
        paint(color, vec3(.92, .45, .2), min(sd_ring(q, .27, .055), sd_diamond(q, .1)));
    }
    return color;
}

// A wooden crate with a round window, behind which the lantern lights up on a mark.
void crate(inout vec3 color, vec2 q, float lit) {
    vec3 wood = mix(vec3(.6, .38, .24), vec3(.95, .62, .28), lit);
    paint(color, wood * .5, sd_rounded(q + vec2(0, .02), vec2(.39, .39), .05));
    q.y -= .14;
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
    float stride = length(vec2(game.x - game.column, game.y + game.row));
    float cheer = game.solved > .3 ? abs(sin((game.solved - .3) * 7.)) : 0.;
    q.y -= .3 * stride * (1. - stride) + .25 * cheer;
    q = rotate(q + vec2(0, .25), stride * (mod(game.moves, 2.) - .5) * .7) - vec2(0, .36);
    q.y *= 1. + .02 * sin(iTime * 3.);

    const vec3 COAT = vec3(.09, .13, .26);
    const vec3 ORANGE = vec3(1, .6, .15);
    const vec3 SCARF = vec3(.9, .22, .27);
    vec2 side = vec2(abs(q.x), q.y);
    paint(color, ORANGE, sd_ellipse(side - vec2(.12, -.38), vec2(.11, .055)));
    paint(color, COAT, sd_ellipse(rotate(side - vec2(.29, -.08), -.4 - cheer), vec2(.07, .17)));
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

// Crates and the penguin. Whatever stands lower in the picture is in front.
vec3 pieces(vec3 color, vec2 p) {
    vec2 from_penguin = p - vec2(game.x, game.y);
    bool near_penguin = dot(from_penguin, from_penguin) < 1.;
    float shadow = sd_ellipse(from_penguin + vec2(0, .26), vec2(.33, .14));
    float light = 0.;
    vec2 nearest = vec2(9);
    float lit = 0.;
    each(crates, box, p) {
        vec2 q = p - box.xy;
        light += box.glow * glow(length(q), box.radius);
        // Crates never overlap, so only the nearest is drawn.
        if (length(q - vec2(0, .04)) < length(nearest - vec2(0, .04))) {
            nearest = q;
            lit = box.glow;
        }
    }
    shadow = min(shadow, sd_rounded(nearest + vec2(0, .1), vec2(.43, .37), .1));
    color *= 1. - vec3(.36, .32, .22) * fill(shadow, .12);
    color += vec3(1, .35, -.35) * light * color.b + LANTERN * light * .5;
    if (nearest.x < 1.) crate(color, nearest, lit);
    if (near_penguin) penguin(color, from_penguin);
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
    vec3 color = sea(p, screen, ripple);

    float clarity = clarity_at(p);
    if (clarity > .01) color = mix(color, pieces(floes(color, p, ripple), p), clarity);

    each(sparks, spark, p) {
        vec2 q = abs(p - spark.xy) / spark.life;
        color += vec3(2, 1.3, .5) * glow(q.x + q.y + sqrt(q.x * q.y) * 2., spark.radius * 1.3);
    }
    color += snowfall(screen + vec2(.05 * sin(iTime * .6), iTime * .09));
    result = vec4(color * vignette(fragCoord), 1);
}
