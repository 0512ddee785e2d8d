#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>

namespace term {
namespace {

constexpr char control_c = 3;

/// Takes one key from the front of what was typed. Gives its name, or "" for an unknown one.
std::string take_key(std::string_view& typed) {
    constexpr std::pair<std::string_view, const char*> named[] = {
        {"\33[A", "KEY_UP"},   {"\33[B", "KEY_DOWN"}, {"\33[C", "KEY_RIGHT"},
        {"\33[D", "KEY_LEFT"}, {" ", "KEY_SPACE"},    {"\n", "KEY_ENTER"}};
    for (const auto& [code, name] : named) {
        if (typed.starts_with(code)) {
            typed.remove_prefix(code.size());
            return name;
        }
    }
    const auto letter = static_cast<unsigned char>(typed.front());
    typed.remove_prefix(1);
    return std::isalnum(letter) ? std::string("KEY_") + static_cast<char>(std::toupper(letter))
                                : "";
}

} // namespace

Terminal::Terminal() : has_keyboard_(isatty(STDERR_FILENO) && !tcgetattr(STDIN_FILENO, &before_)) {
    if (has_keyboard_) {
        termios raw = before_;
        raw.c_lflag &= ~(ICANON | ECHO | ISIG);
        raw.c_cc[VMIN] = 0; // Reading never waits.
        raw.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
        std::fputs("\33[?1049h\33[?25l", stderr); // A screen of our own, with no cursor.
    }
}

Terminal::~Terminal() {
    if (has_keyboard_) {
        std::fputs("\33[?25h\33[?1049l", stderr);
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
    }
}

Size Terminal::size() {
    winsize window{};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return known ? Size{window.ws_col, window.ws_row * 2U} : Size{80, 48};
}

void Terminal::show(const std::vector<std::uint8_t>& pixels, Size picture) {
    const Size room = size();
    const float step = std::max({1.F, static_cast<float>(picture.width) / room.width,
                                 static_cast<float>(picture.height) / room.height});
    const auto color = [&](int column, int row) {
        const auto x = std::min<std::size_t>((column + 0.5F) * step, picture.width - 1);
        const auto y = std::min<std::size_t>((row + 0.5F) * step, picture.height - 1);
        const std::uint8_t* pixel = &pixels[(y * picture.width + x) * 4];
        return std::to_string(pixel[0]) + ';' + std::to_string(pixel[1]) + ';' +
               std::to_string(pixel[2]);
    };
    text_.clear();
    for (int row = 0; (row + 0.5F) * step < picture.height; row += 2) {
        text_ += "\33[" + std::to_string(row / 2 + 1) + "H";
        std::string current;
        for (int column = 0; (column + 0.5F) * step < picture.width; ++column) {
            std::string colors =
                "\33[38;2;" + color(column, row) + ";48;2;" + color(column, row + 1) + "m";
            if (colors != current) {
                text_ += colors;
                current = std::move(colors);
            }
            text_ += "▀";
        }
        text_ += "\33[0m";
    }
    std::fputs(text_.c_str(), stderr);
}

Display Terminal::poll() {
    char bytes[256];
    const ssize_t count = has_keyboard_ ? read(STDIN_FILENO, bytes, sizeof bytes) : 0;
    std::string_view typed(bytes, std::max<ssize_t>(count, 0));
    const bool closed = typed.find(control_c) != std::string_view::npos;
    // A terminal never says that a key went up, so it counts as held until it stops repeating.
    const Clock::time_point now = Clock::now();
    while (!typed.empty())
        held_until_[take_key(typed)] = now + std::chrono::milliseconds(150);
    keys_.clear();
    for (const auto& [name, until] : held_until_)
        if (now < until && !name.empty())
            keys_ += name + ' ';
    return {size(), keys_.c_str(), closed};
}

} // namespace term
