// A true-colour terminal as a screen and a keyboard.
#pragma once

#include <afterglow/render/plugin.hpp>

#include <termios.h>

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace term {

using afterglow::render::Display;
using afterglow::render::Size;

/// Draws on standard error, since standard output is the script's.
class Terminal {
public:
    Terminal();
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    /// In pixels: two to a character, one above the other.
    static Size size();
    /// Shows an RGBA picture, shrunk to fit if need be.
    void show(const std::vector<std::uint8_t>& pixels, Size picture);
    Display poll();

private:
    using Clock = std::chrono::steady_clock;

    termios before_{};
    bool has_keyboard_ = false;
    std::map<std::string, Clock::time_point> held_until_;
    std::string keys_;
    std::string text_;
};

} // namespace term
