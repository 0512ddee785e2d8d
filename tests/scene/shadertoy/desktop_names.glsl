// Names that GLSL ES leaves free and desktop GLSL or Vulkan takes.
struct buffer { float shared, patch, length, step; };
const float precise = 1., subroutine = 2., double__underscore = 0.;
float noise2(vec2 p) { return 3.; }
vec2 noise1(float x) { return vec2(4); }
float fma(float a, float b, float c) { return 5.; }
int bitCount(int x) { return 6; }
float sample(float texture2D, float sampler) { return texture2D + sampler; }
float main(float image2D) { return image2D; }
float round(float x) { return 7.; }
float max(vec2 v) { return max(v.x, v.y); }
int mod(int a, int b) { return int(mod(float(a), float(b))); }

void mainImage(out vec4 color, in vec2 p) {
    buffer input = buffer(1., 2., 3., 4.);
    float length = length(vec2(3, 4)), half = .5, filter = 1., barrier = 0., ag_pixel = 0.;
    color.g = float(input.shared + input.patch + input.length + input.step == 10. &&
                    noise2(p) + noise1(0.).x + fma(p.x, 0., 0.) == 12. && bitCount(0) == 6 &&
                    sample(precise, subroutine) == 3. && main(length) * half * filter == 2.5 &&
                    round(p.x) == 7. && max(vec2(1, 2)) == 2. && mod(5, 3) == 2 &&
                    barrier == ag_pixel);
}
