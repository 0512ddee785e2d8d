#include <afterglow.glsl>

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    color = .5 * previous(fragCoord) + .3 * world(fragCoord) + .1 * minimap(p);
    each(dust, d, p) color.b += .01;
    all_of(shots, s) color.r += fill(sd_circle(p - s.xy, s.radius));
    color.g += game.heights[p] + game.hits / 1e3;
}
