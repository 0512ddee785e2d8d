// The preprocessor is WebGL 2's.
#if __VERSION__ == 300 && defined GL_ES && HW_PERFORMANCE == 1 && !defined(GL_core_profile)
#  define SETTINGS 1.
#elif 1 / 0
#  error it's never read
#else
    nor is this: @ "
#endif
#if (1 << 3) + 010 - 0x10 || UNSET || -1 > 0
#error arithmetic
#endif
#define LONG 1. + \
    2.
// A comment goes on as well \
#error continued
#define GLUE(a, b) a##b
#define SELF SELF
#define CALL twice
#define twice(x) (2. * (x))
#define AGAIN 1.
#define AGAIN 2.
#define GONE
#undef GONE
#

void mainImage(out vec4 color, in vec2 p) {
    float SELF = 1., GONE = 1., spl\
it = GLUE(1, .5), twice = twice(twice(
#ifdef SETTINGS
        SETTINGS
#endif
    ));
    color.g = float(LONG == 3. && split == 1.5 && CALL(SELF) == AGAIN * GONE && twice == 4.);
}
