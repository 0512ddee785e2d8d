// What the engine's script functions reach, besides the state: the tick's input, its outputs, and
// caches. None of it may make one tick depend on another.
#pragma once

#include "afterglow/audio/commands.hpp"
#include "afterglow/core/input.hpp"
#include "afterglow/player/bindings/picture.hpp"
#include "afterglow/player/bindings/world.hpp"

namespace afterglow::player {

struct Services {
    Input input;
    audio::TickSound sound;
    PictureOutput picture;
    WorldServices world;
};

} // namespace afterglow::player
