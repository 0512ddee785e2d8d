#include <afterglow.glsl>

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    float light = 0.;
    each(discs, d, p) {
        light += max(1. - length(p - vec2(d.x, d.y)) / d.radius, 0.);
    }
    color = vec4(previous(fragCoord).rgb * .9 + light * game.BRIGHTNESS * vec3(1, .5, .2), 1);
}
