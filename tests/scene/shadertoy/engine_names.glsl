// Without the include, the engine's names are the shader's to use.
struct Game { float score; } game = Game(2.);
#define each(a, b) a + b
float previous(float x) { return x; }
float fill, world = 1.;
void finish(inout vec4 color, in vec2 p) { color = vec4(1, 0, 0, 1); }

void mainImage(out vec4 color, in vec2 p) {
    float iTime = 9.;
    color.g = float(each(game.score, previous(world)) + fill + iTime == 12.);
}
