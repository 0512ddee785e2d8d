// An index outside an array is clamped.
const float TABLE[] = float[](1., 2., 3.);
vec4 large[40];

void mainImage(out vec4 color, in vec2 p) {
    int far = int(p.x + 1.) * 1000000;
    large[far].x = 5.;
    large[-far][far] = 6.;
    mat2 m = mat2(1, 2, 3, 4);
    color.g = float(TABLE[far] == 3. && TABLE[-far] == 1. && large[39].x == 5. &&
                    large[0].w == 6. && m[far].x == 3.);
}
