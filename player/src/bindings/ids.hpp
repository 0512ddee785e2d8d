// The numbers by which cartridges name the engine's functions, iterators and asset kinds.
//
// These are a file format. A released id is never changed, and never given to anything else, even
// if its entry is withdrawn. A new entry takes the next free id of its group, and gets a line in
// host_ids_test.cpp. Each table counts its ids apart, and those under 128 are stored in one byte.
#pragma once

#include "afterglow/vm/host.hpp"

namespace afterglow::player {

namespace function_id {
enum : vm::HostId {
    // Input, the view and text: 0 to 31.
    down = 0,
    pressed = 1,
    released = 2,
    get_key = 3,
    pressed_key = 4,
    pointer_x = 5,
    pointer_y = 6,
    mouse_wheel = 7,
    stick_x = 8,
    stick_y = 9,
    aim_x = 10,
    aim_y = 11,
    left_trigger = 12,
    right_trigger = 13,
    view = 14,
    mouse_x = 15,
    mouse_y = 16,
    text = 17,
    text_width = 18,
    rgb = 19,
    fullscreen = 20,
    mix_colors = 21,
    key_name = 22,

    // Sound: 32 to 63.
    play = 32,
    music = 33,
    adjust = 34,
    stop = 35,
    release = 36,
    fade = 37,
    play_at = 38,
    place = 39,
    set_volume = 40,
    beat = 41,
    on_beat = 42,

    // Collisions and the 3D world: 64 to 111.
    nearest = 64,
    nearest_3d = 65,
    nearest_to = 66,
    look_at = 67,
    light = 68,
    fog = 69,
    patch = 70,
    water = 71,
    ground = 72,
    over_water = 73,
    slope_x = 74,
    slope_z = 75,
    shortest_x = 76,
    shortest_z = 77,
    screen_x = 78,
    screen_y = 79,
    screen_depth = 80,
    turned_x = 81,
    turned_y = 82,
    turned_z = 83,
    shatter = 84,
};
} // namespace function_id

namespace iterator_id {
enum : vm::HostId {
    collisions = 0,
    ground_collisions = 1,
    within = 2,
    within_3d = 3,
};
} // namespace iterator_id

namespace asset_kind_id {
enum : vm::HostId {
    image = 0,
    sound = 1,
    mesh = 2,
    terrain = 3,
};
} // namespace asset_kind_id

} // namespace afterglow::player
