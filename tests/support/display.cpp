#include "support/display.hpp"

#include <cstring>

namespace afterglow::test {

Display::Display(const std::string& size)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", size + "x24", "-fbdir", scratch_.path(),
               "-nolisten", "tcp", "-noreset", "-nocursor"}) {
    if (!eventually([&] { return server_.output().ends_with('\n') || !server_.is_running(); }) ||
        !server_.is_running())
        throw std::runtime_error("Xvfb did not start: " + server_.errors());
    name_ = ":" + server_.output();
    name_.pop_back();
}

Launch Display::launch() const {
    return {.environment = {{"DISPLAY", name_}}};
}

std::string Display::xdotool(Words arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = Process(arguments, launch()).wait();
    if (outcome.status != 0)
        throw std::runtime_error("xdotool " + arguments[1] + " failed: " + outcome.errors);
    return outcome.output;
}

Screen Display::screen() const {
    // Xvfb keeps its screen as an XWD file: big-endian header words, a colour map, then pixels.
    const std::string file = contents_of(scratch_ / "Xvfb_screen0");
    const auto header = [&](std::size_t index) {
        std::uint32_t word = 0;
        for (const char byte : file.substr(index * 4, 4))
            word = word << 8 | static_cast<unsigned char>(byte);
        return word;
    };
    Screen screen{header(4), std::vector<std::uint32_t>(std::size_t{header(4)} * header(5))};
    std::memcpy(screen.pixels.data(), file.data() + header(0) + header(19) * 12,
                screen.pixels.size() * 4);
    for (std::uint32_t& pixel : screen.pixels)
        pixel &= 0xffffff;
    return screen;
}

} // namespace afterglow::test
