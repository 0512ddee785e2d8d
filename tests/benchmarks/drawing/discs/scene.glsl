#include <afterglow.glsl>

void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 c = previous(fragCoord).rgb * .9;
    each(discs, d, p) {
        float light = max(1. - length(p - vec2(d.x, d.y)) / d.radius, 0.);
        c += light * game.BRIGHTNESS * vec3(1, .5, .2);
    }
    color = vec4(c, 1);
}
