// Derivatives have the right signs up to the picture's odd edges, also in functions and loops.
float slope(vec3 v) { return fwidth(v).z; }

void mainImage(out vec4 color, in vec2 p) {
    bool right = dFdx(p) == vec2(1, 0) && dFdy(p) == vec2(0, 1);
    right = right && dFdx(p.x * p.y) == p.y && dFdy(-p.x * p.y) == -p.x;
    for (float k = 1.; k < 4.; k++)
        right = slope(vec3(0, 0, k * p.x - p.y)) == k + 1. && right;
    color = vec4(!right, right, 0, 1);
}
