// What GLSL leaves undefined has one result.
const float EIGHT = pow(2., 3.), HALF = smoothstep(0., 2., 1.);
#define IS(a, b) (distance(a, b) < 1e-3)

void mainImage(out vec4 color, in vec2 p) {
    float one = sign(p.x);
    int zero = int(one) - 1;
    float sized[int(pow(2., 2.))];
    color.g = float(IS(smoothstep(1., 0., .25 * one), .84375) && EIGHT * HALF == 4. &&
                    smoothstep(one, -one, vec2(-2, 2)) == vec2(1, 0) && sized.length() == 4 &&
                    IS(pow(vec4(-2. * one), vec4(2, 3, .5, -1) * one), vec4(4, -8, 0, -.5)) &&
                    IS(pow(-3. * one, 2.), 9.) && pow(one - 1., 2. * one) == 0.);
    color.r = sqrt(-one);
    color.b = float(7 / zero + 7 % zero) * 0. - 1. / float(zero);
}
