// What a script says of the picture: the view, text, and whether to fill the screen.
#pragma once

#include "afterglow/render/frame_builder.hpp"
#include "afterglow/vm/program.hpp"

namespace afterglow::player {

inline constexpr std::size_t max_text_bytes = 200'000; ///< In one tick.

/// The text of one tick.
class TextList {
public:
    void clear();
    /// Throws an Error past `max_text_bytes`. The line's text is copied.
    void add(render::TextLine line);
    std::span<const render::TextLine> lines() const { return lines_; }

private:
    std::vector<char> letters_; ///< Reserved whole, so that the lines' views into it stay valid.
    std::vector<render::TextLine> lines_;
};

struct PictureOutput {
    TextList text;
    std::optional<bool> fullscreen; ///< What the script last asked for.
};

render::View view_of(const State& state);

} // namespace afterglow::player
