// A display of a test's own, under Xvfb: real key presses in, real pixels out.
#pragma once

#include "support/process.hpp"

#include <cstdint>
#include <memory>

namespace afterglow::test {

struct Screen {
    std::uint32_t width = 0;
    std::vector<std::uint32_t> pixels; ///< 0xRRGGBB, top row first.

    std::uint32_t at(std::uint32_t x, std::uint32_t y) const { return pixels.at(y * width + x); }
};

/// With no window manager, a window opens at the top left corner and has the keyboard.
class Display {
public:
    explicit Display(const std::string& size = "640x360");

    /// For a Process that is to use this display.
    Launch launch() const;
    /// Runs xdotool, and returns what it prints. Throws if it fails.
    std::string xdotool(Words arguments) const;
    Screen screen() const;

private:
    ScratchFolder scratch_;
    Process server_;
    std::string name_;
};

} // namespace afterglow::test
