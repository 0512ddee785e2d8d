// Functions and operators that the engine writes out, since drivers differ on them.
const float ONE = step(0., 2.);

void mainImage(out vec4 color, in vec2 p) {
    int minus_three = int(sign(p.x)) - 4;
    int four = 4;
    mat4 m = mat4(2, 1, 0, 3, -1, 4, 2, 1, 5, 0, 3, -2, 1, 2, -3, minus_three);
    vec4 v = vec4(1, 2, 3, 4);
    color.g = float(distance(inverse(m) * (m * v), v) < 1e-3 &&
                    distance(inverse(mat3(m)) * (mat3(m) * v.xyz), v.xyz) < 1e-3 &&
                    distance(inverse(mat2(m)) * (mat2(m) * v.xy), v.xy) < 1e-3 &&
                    minus_three % 7 == -3 && minus_three % four == 1 &&
                    minus_three % ivec2(4, 7) == ivec2(1, -3) &&
                    minus_three % ivec2(7, 4) == ivec2(-3, 1) && step(2, v) == vec4(0, ONE, 1, 1) &&
                    step(v.yx, v.xy) == vec2(0, 1));
}
