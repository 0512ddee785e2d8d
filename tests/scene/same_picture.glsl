// Shows the last bits of each kind of arithmetic, a kind to a row, as a hash would.
void mainImage(out vec4 color, in vec2 p) {
    vec3 a = p.xyx * vec3(.0137, .071, .029) + .3, b = cos(a.yzx) + 1.4, c = sin(a.zxy * 3.);
    mat3 m = mat3(a, b, c);
    float nan = sqrt(-a.x);
    float results[] = float[](
        a.x * b.x + c.x, a.x / 3. * 2.1 * 3.3, dot(a, b), length(a), distance(a.xyzx, b.xyzz),
        normalize(a).y, reflect(a, b).x, mix(a, b, c).x, mod(a.x * 9., 1.3), (m * a).y, (a * m).y,
        refract(a, b, .3).x, (m * mat3(c, a, b))[1].y, (mat3x2(m) * mat2x3(b, c))[1].x,
        (m * m)[1].y, inverse(m)[0].x, asin(c.x), atan(c.x, c.y), tanh(a.x), pow(a.x, 3.),
        max(nan, a.x) + clamp(nan, 0., b.x) + step(nan, 0.), float((int(p.x) - 30) % 7) + a.x);
    color += float(floatBitsToUint(results[int(p.y) % results.length()]) & 255u) / 255.;
}
