#include "afterglow/app/live/messages.hpp"

#include <algorithm>

namespace afterglow::app {
namespace {

std::string wrap(std::string_view text, std::size_t columns, std::size_t rows) {
    std::string wrapped;
    std::size_t column = 0;
    while (!text.empty()) {
        const std::string_view character = text.substr(0, render::first_character(text).bytes);
        text.remove_prefix(character.size());
        if (character == "\n" || column == columns) {
            if (--rows == 0)
                return wrapped + "\n(more in the terminal)";
            wrapped += '\n';
            column = 0;
        }
        if (character != "\n") {
            wrapped += character;
            ++column;
        }
    }
    if (wrapped.ends_with('\n'))
        wrapped.pop_back();
    return wrapped;
}

} // namespace

bool Messages::set(std::string_view errors, std::string_view status,
                   const player::Framing& framing) {
    if (errors == errors_ && status == status_ && framing.viewport.size == size_)
        return false;
    errors_ = errors;
    status_ = status;
    size_ = framing.viewport.size;

    const auto height = static_cast<float>(size_.height);
    const float half_width = static_cast<float>(size_.width) / height;
    const float size = std::clamp(24 / height, 0.045F, 0.1F); // Readable in a small window too.
    const float columns = (2 * half_width - 2 * size) / (size * render::character_advance);
    const float rows = 1.5F / (size * render::line_spacing);
    wrapped_ = wrap(errors_, static_cast<std::size_t>(std::max(columns, 20.0F)),
                    static_cast<std::size_t>(rows));
    lines_.clear();
    if (!errors_.empty()) {
        lines_.push_back({.text = wrapped_,
                          .x = size - half_width,
                          .y = 1 - 1.5F * size,
                          .size = size,
                          .color = 0xffe0d8,
                          .backing_color = 0x400808,
                          .backing_opacity = 0.9F});
    }
    if (!status_.empty()) {
        lines_.push_back({.text = status_,
                          .y = 1.5F * size - 1,
                          .size = size,
                          .color = 0xd8e8ff,
                          .alignment = render::Alignment::center,
                          .backing_color = 0x081020,
                          .backing_opacity = 0.8F});
    }
    return true;
}

} // namespace afterglow::app
