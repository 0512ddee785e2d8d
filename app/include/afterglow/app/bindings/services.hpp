// What the engine's script functions reach, besides the state: the tick's input, its outputs, and
// caches. None of it may make one tick depend on another.
#pragma once

#include "afterglow/app/bindings/picture.hpp"
#include "afterglow/app/bindings/world.hpp"
#include "afterglow/audio/commands.hpp"
#include "afterglow/core/input.hpp"

namespace afterglow::app {

struct Services {
    Input input;
    audio::TickSound sound;
    PictureOutput picture;
    WorldServices world;
};

} // namespace afterglow::app
