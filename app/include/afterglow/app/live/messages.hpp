// What live coding writes over the game: errors at the top, and a line of status at the bottom.
#pragma once

#include "afterglow/player/painter.hpp"

namespace afterglow::app {

class Messages {
public:
    /// Returns whether they differ from what was shown.
    bool set(std::string_view errors, std::string_view status, const player::Framing& framing);
    std::span<const render::TextLine> lines() const { return lines_; }

private:
    std::string errors_;
    std::string status_;
    render::Size size_;
    std::string wrapped_;
    std::vector<render::TextLine> lines_;
};

} // namespace afterglow::app
