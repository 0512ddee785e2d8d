#include <afterglow.glsl>

// What this draws is kept: it is the next frame's previous().
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    vec3 c = previous(fragCoord).rgb * fade(0.08);

    each(stars, star, p) {
        float d = sd_circle(p - vec2(star.x, star.y), star.radius);
        float halo = 1. - clamp(d / star.reach, 0., 1.);
        c = max(c, vec3(1, .75, .3) * (fill(d) + .4 * halo * halo));
    }
    c = max(c, vec3(.2, .7, 1) * fill(sd_circle(p - vec2(game.x, game.y - .03), .03)));
    color = vec4(c, 1);
}

// What this draws is only shown, so it leaves no trail.
void finish(inout vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    color.rgb += mix(vec3(.08, .03, .14), vec3(.01, .02, .06), p.y * .5 + .5);
    color.r += .4 * game.hurt;

    each(rocks, rock, p) {
        vec2 q = p - vec2(rock.x, rock.y);
        float bumps = .08 + .08 * sin(5. * (atan(q.y, q.x) + rock.spin));
        vec3 stone = vec3(.45, .35, .4) * (1. + .6 * (q.y - q.x) / rock.radius);
        color.rgb = mix(color.rgb, stone, fill(sd_circle(q, rock.radius * (1. - bumps))));
    }
    color.rgb = mix(color.rgb, vec3(1), fill(sd_triangle(p - vec2(game.x, game.y), .07)));
}
