// Long tables of every shape, constant or merely never changed, beside one that is changed.
#define EIGHT(x) x, x, x, x, x, x, x, x
#define MANY(x) EIGHT(EIGHT(x))
struct Ball { vec2 place; int kind; mat2 turn; };
const Ball BALLS[] = Ball[](EIGHT(Ball(vec2(0), 0, mat2(0))), Ball(vec2(1, 2), -3, mat2(4, 5, 6, 7)));
const uint FONT[] = uint[](MANY(1u), 0xffffffffu);
float curve[] = float[](MANY(1.), 2.5), changed[] = float[](MANY(1.), 2.5);
float passed[] = float[](MANY(1.), 2.5);

void double_up(inout float x) { x *= 2.; }

void mainImage(out vec4 color, in vec2 p) {
    int last = 100 + int(p.x), one = min(last, 1);
    changed[64] = 9.;
    double_up(passed[last]);
    Ball ball = BALLS[last];
    color.g = float(ball.place == vec2(1, 2) && ball.kind == -3 && BALLS[last].turn[one].x == 6. &&
                    FONT[last] == ~0u && FONT[-last] == 1u && curve[last] + curve[3] == 3.5 &&
                    changed[last] == 9. && passed[last] == 5.);
}
