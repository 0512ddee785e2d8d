// games/classic/game.glow, line for line, to be measured and never run. What is built into Glow is
// only declared here, so neither side counts the engine.
#include <cstdint>

struct Pool {
    int count;
    int capacity;
};
struct Shot {
    float x, y, radius;
};
struct Foe {
    float x, y, radius, kind, thrown;
};
struct Synth {
    std::uint8_t wave;
    float frequency, slide, volume, decay, lowpass, lowpass_sweep, duty, vibrato;
};
struct Track {
    const Synth* instrument;
    const char* notes;
};
enum class Key { left, right, up, down, fire };

extern "C" {
extern const float game_time, scene_time;
float down(Key key);
float clamp(float value, float low, float high);
float larger(float first, float second);
float sine(float angle);
float length(float x, float y);
float random_between(float low, float high);
int spawn(Pool& pool);
void remove_item(Pool& pool, int item);
int next_item(const Pool& pool, int after);
bool next_collision(const Pool& first, const Pool& second, int& first_item, int& second_item);
void text(float x, float y, float size, int color, int alignment, float opacity, const char* format,
          ...);
void view(float x, float y);
void play(const Synth& sound, float volume, float pitch, float pan = 0);
void music(const Track* tracks, int count, float echo);
void restart();
void tick();
}

namespace {

constexpr Synth zap = {1, 900, -9, 0.4F};
constexpr Synth boom = {4, 0, -5, 0, 1};
constexpr Synth kick = {3, 200, -15};
constexpr Synth snare = {4, 2000, 0, 0, 0.1F};
constexpr Synth bass = {1, 0, 0, 0, 0, 2000, -15};
constexpr Synth lead = {0, 0, 0, 0, 0, 2000, 0, 0.3F, 0.2F};
constexpr Track tune[] = {{&lead,
                           ".*64 (a-.E-.C. b.C.a.e. a-.E-.A. G.E.D.E. (f-.C-.a. g.a.C.a.)^0,1)*2 "
                           "(aCEA)*4^0,0,-2,-1"},
                          {&bass, "(a1aAa)*4^0,0,-2,-1"},
                          {&kick, "X..."},
                          {&snare, "v2 ..x. v7 X. v2 xx"}};

} // namespace

// The engine and the shader read these, so they cannot be optimized away.
float x = -1, y, lives = 3, score, best, cooldown, shield, blast_x, blast_y, blast = 9;
Pool shots = {0, 16}, foes = {0, 99};
Shot shot_items[16];
Foe foe_items[99];

namespace {

void hit(Foe& foe) {
    foe.thrown = 0.2F;
    blast_x = foe.x;
    blast_y = foe.y;
    blast = 0;
    play(boom, 1, 1, foe.x / 2);
}

void move(Foe& foe) {
    const float dx = x - foe.x;
    const float dy = y - foe.y;
    const float distance = length(dx, dy);
    if (foe.kind == 0) {
        foe.x += dx / 70;
        foe.y -= 0.01F;
    } else if (foe.kind == 1) {
        foe.x -= 0.01F;
        foe.y += (sine(foe.x * 3 + game_time) - foe.y) / 30;
    } else if (foe.kind == 2) {
        foe.x -= 0.02F;
        foe.y += dy / 70;
    } else {
        foe.x += dx / distance / 120;
        foe.y += dy / distance / 120;
    }
    foe.x += foe.thrown;
    if (foe.x > 2 || foe.x < -2)
        foe.x = 2;
    if (foe.y < -1.2F)
        foe.y = 1.2F;
    foe.thrown *= 0.95F;

    if (distance < 0.13F && lives > 0 && shield < 0) {
        hit(foe);
        lives -= 1;
        shield = 2;
        play(boom, 2, 0.3F);
    }
}

} // namespace

void tick() {
    music(tune, 4, 0.4F);
    cooldown -= 1.0F / 60;
    shield -= 1.0F / 60;
    blast += 1.0F / 60;
    view(0, random_between(-1, 1) * larger(0.3F - blast, 0) / 20);
    text(-1.7F, 0.9F, 0.08F, 0xffffff, 0, 1, "♥%d  %06d", static_cast<int>(lives),
         static_cast<int>(score));
    text(0, 0, 0.1F, 0xffffff, 1, 3 - game_time, "ARROWS fly, SPACE fires");

    if (lives > 0) {
        const float right = down(Key::right) - down(Key::left);
        const float up = down(Key::up) - down(Key::down);
        const float step = right != 0 && up != 0 ? 0.0141F : 0.02F;
        x = clamp(x + right * step, -1.7F, 1.7F);
        y = clamp(y + up * step, -0.9F, 0.9F);
        if (down(Key::fire) != 0 && cooldown < 0) {
            cooldown = 0.15F;
            shot_items[spawn(shots)] = {x, y, 0.03F};
            play(zap, 1, 1);
        }
    } else {
        best = larger(best, score);
        text(0, 0.2F, 0.15F, 0xffffff, 1, 1, "GAME OVER\n%d\nBEST %d", static_cast<int>(score),
             static_cast<int>(best));
        if (blast > 3)
            return restart();
    }

    for (int shot = -1; (shot = next_item(shots, shot)) >= 0;) {
        shot_items[shot].x += 0.07F;
        if (shot_items[shot].x > 1.7F)
            remove_item(shots, shot);
    }

    if (static_cast<float>(foes.count) < 2 + scene_time / 7) {
        Foe& foe = foe_items[spawn(foes)];
        foe = {2, random_between(-1, 1), 0.1F, static_cast<float>(foes.count % 4), 0};
    }

    for (int foe = -1; (foe = next_item(foes, foe)) >= 0;)
        move(foe_items[foe]);

    for (int shot = -1, foe = -1; next_collision(shots, foes, shot, foe);) {
        remove_item(shots, shot);
        hit(foe_items[foe]);
        score += 10;
    }
}
