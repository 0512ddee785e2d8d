// Division by zero gives infinity, also where the driver can tell that the divisor is zero.
void mainImage(out vec4 color, in vec2 p) {
    vec2 sum = vec2(0);
    for (float turn = 0.; turn < 3.; ++turn) sum += tanh(vec2(p.x, -p.y) * 1e3 / turn);
    color.g = float(distance(sum, vec2(3, -3)) < 1e-3 && p.x / 0. > 1e38 && -p.y / 0. < -1e38 &&
                    smoothstep(9., 9., p.x) == step(9., p.x) &&
                    (vec2(p.x) / vec2(0, 2)).y == p.x * .5);
}
