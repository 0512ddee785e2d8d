// A game in a scratch folder, running in a window on a display of its own.
#pragma once

#include "support/catch.hpp"
#include "support/display.hpp"

#include <csignal>

namespace afterglow::test {

class LiveGame {
public:
    ScratchFolder folder;
    Display display;

    /// Starts it in a window that fills the display.
    void start(const std::string& renderer, const Words& flags = {}) {
        Words words = {afterglow_program(), "run",  folder.path(), "--size", "640x360",
                       "--scale",           "0.25", "--renderer",  renderer};
        words.insert(words.end(), flags.begin(), flags.end());
        Launch launch = display.launch();
        launch.folder = folder.path();
        launch.environment["XDG_DATA_HOME"] = folder / "data";
        launch.environment["XDG_CONFIG_HOME"] = folder / "config";
        process_.emplace(words, launch);
        read_ = 0;
    }
    Outcome stop() {
        process_->signal(SIGTERM);
        return process_->wait();
    }
    Process& process() { return *process_; }

    void press(const std::string& key) const { display.xdotool({"key", key}); }
    /// As most editors save: by renaming.
    void save(const std::string& name, const std::string& text) const {
        std::filesystem::rename(folder.write(name + "~", text), folder / name);
    }

    /// Waits for the next line of output that begins so, and returns the rest of it.
    std::string await_line(const std::string& beginning) {
        std::string output;
        std::size_t found = 0;
        const bool came = eventually([&] {
            output = "\n" + process_->output();
            found = output.find("\n" + beginning, read_);
            return found != std::string::npos && output.ends_with('\n');
        });
        INFO("waiting for `" << beginning << "`\n" << output << process_->errors());
        REQUIRE(came);
        read_ = output.find('\n', found + 1);
        found += 1 + beginning.size();
        return output.substr(found, read_ - found);
    }
    void await_error(const std::string& part) {
        eventually([&] { return process_->errors().find(part) != std::string::npos; });
        REQUIRE_THAT(process_->errors(), ContainsSubstring(part));
    }
    void await_screen(const std::string& what, const std::function<bool(const Screen&)>& test) {
        const bool came = eventually([&] { return test(display.screen()); });
        INFO("waiting for " << what << "; the middle is " << std::hex
                            << display.screen().at(320, 180) << "\n"
                            << process_->errors());
        REQUIRE(came);
    }
    void await_color(std::uint32_t color, std::uint32_t x = 320, std::uint32_t y = 180) {
        await_screen(
            std::to_string(color), [=](const Screen& screen) { return screen.at(x, y) == color; });
    }

private:
    std::optional<Process> process_;
    std::size_t read_ = 0;
};

/// A shader that fills the picture with a `vec3` expression.
inline std::string shader_of(const std::string& color) {
    return "#include <afterglow.glsl>\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(" + color +
           ", 1); }\n";
}

} // namespace afterglow::test
