// Whatever is not given a value is zero, each time it is declared.
struct ray { vec3 from; float weights[2]; };
float global, table[3];
struct { int count; } tally;

void ignore(out ray ray, out float pair[2]) { pair[0] += ray.from.x + 1.; }
float unnamed() { ray ray; return ray.from.z; }
vec2 forget(float x) { if (x < 0.) return vec2(9); }

void mainImage(out vec4 color, in vec2 p) {
    for (float i; i++ < 3.;)
        for (float j, k = 1., l; j++ < 4.;) {
            mat2 m;
            ray r, rays[2];
            float[2] pair;
            m[1].x++, r.weights[1]++, rays[1].from.y++, pair[1]++;
            global += m[1].x * r.weights[1] * rays[1].from.y * pair[1] * k + l;
        }
    ray given = ray(vec3(5), float[](5., 5.));
    float pair[2] = given.weights;
    ignore(given, pair);
    color.g += float(global + table[2] == 12. && tally.count == 0 && given.from.x == 0. &&
                     pair[0] == 1. && pair[1] == 0. && forget(p.x) == vec2(unnamed()));
}
