// What to tell people who write what other engines have.
#include "afterglow/player/bindings/host.hpp"

namespace afterglow::player {

void add_hints(vm::Host& host) {
    host.hints = {
        {{"circle", "rect", "rectangle", "line", "sprite", "draw", "draw_circle", "draw_rect",
          "draw_line", "draw_sprite", "cls", "pset", "spr", "love"},
         "a script does not draw: keep places in a pool or variables, and draw them in scene.glsl"},
        {{"draw_text", "drawText"}, "write `text(x, y, \"…\")`"},
        {{"(color)", "WHITE", "BLACK", "GRAY", "GREY", "RED", "GREEN", "BLUE", "YELLOW", "ORANGE"},
         "a colour is a number such as `0xff8000`, or `rgb(1, 0.5, 0)`"},
        {{"(button)", "btn", "key_down", "key_pressed", "keydown", "is_down"},
         "write `down(LEFT)` for an action, or `pressed(KEY_SPACE)` for a key"},
        {{"KEY_SHIFT", "KEY_CTRL", "KEY_CONTROL", "KEY_ALT"},
         "there are two of it, such as `KEY_LEFT_SHIFT` and `KEY_RIGHT_CONTROL`"},
        {{"(sound)", "sfx", "play_sound"},
         "declare a sound, as in `sound boom = \"boom.wav\";`, and write `play(boom)`"},
        {{"aspect", "screen_width", "screen_height", "SCREEN_WIDTH", "SCREEN_HEIGHT"},
         "y runs from -1 to 1, and x from -16 / 9 to 16 / 9 unless `game { aspect = … }` is given"},
    };
}

} // namespace afterglow::player
