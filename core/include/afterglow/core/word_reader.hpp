// Reads the text formats, such as saves and recordings: lines of words, with `#` or `//` comments.
#pragma once

#include "afterglow/core/diagnostics.hpp"

#include <charconv>
#include <string_view>

namespace afterglow {

/// Every mistake throws an Error with the place of the last word read.
class WordReader {
public:
    /// `text` has been through clean_text. `separators` part words as spaces do. All three must
    /// outlive the reader.
    WordReader(std::string_view file, std::string_view text, std::string_view separators = {})
        : file_(file), text_(text), separators_(separators) {}

    /// Moves to the next line that has a word. The line before must have been read to its end.
    bool next_line();
    bool at_line_end();
    /// The next word of the line, without moving past it. Empty at the line's end.
    std::string_view peek();
    /// The next word. `what` is what it should be, for the error if there is none.
    std::string_view word(std::string_view what);

    template <typename Number, typename... Base>
    Number number(std::string_view what, Base... base) {
        const std::string_view digits = word(what);
        const char* end = digits.data() + digits.size();
        Number value{};
        const auto result = std::from_chars(digits.data(), end, value, base...);
        if (result.ec != std::errc() || result.ptr != end)
            fail_expecting(what);
        return value;
    }

    Location place() const { return locate(file_, text_, word_begin_, at_ - word_begin_); }
    [[noreturn]] void fail(std::string message, std::string hint = {}) const;
    [[noreturn]] void fail_expecting(std::string_view what, std::string hint = {}) const;

private:
    /// The length of the blank that `text` begins with, or 0.
    std::size_t blank_length(std::string_view text) const;

    std::string_view file_;
    std::string_view text_;
    std::string_view separators_;
    std::size_t at_ = 0;
    std::size_t word_begin_ = 0;
    bool begun_ = false;
};

} // namespace afterglow
