// Globals that are worked out when the shader runs, and constants that only WebGL works out.
float twice(float x) { return 2. * x; }
vec2 middle = iResolution.xy / 2., here = gl_FragCoord.xy;
float frames = twice(float(iFrame));
const mat2 TURN = mat2(0, 1, -1, 0), BACK = inverse(TURN);
const mat2 SAME = transpose(BACK);
const float ONE = tanh(0.) + uintBitsToFloat(0x3f800000u);
const int COUNT = 2 + int(sqrt(4.));
float first[COUNT];
const int AS_MANY = first.length();
float table[AS_MANY];

void mainImage(out vec4 color, in vec2 p) {
    const float ZERO = sinh(0.);
    color.g = float(middle == vec2(18.5, 10.5) && here == p && frames == 2. && SAME == TURN &&
                    ONE + ZERO == 1. && table.length() == 4);
}
