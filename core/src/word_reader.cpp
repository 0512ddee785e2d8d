#include "afterglow/core/word_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow {
namespace {

bool ends_words(std::string_view text) {
    return text.empty() || text[0] == '\n' || text[0] == '#' || text.starts_with("//");
}

} // namespace

std::size_t WordReader::blank_length(std::string_view text) const {
    constexpr std::string_view no_break_space = "\xc2\xa0";
    if (text.starts_with(no_break_space))
        return no_break_space.size();
    const bool blank = !text.empty() && (text[0] == ' ' || text[0] == '\t' ||
                                         separators_.find(text[0]) != std::string_view::npos);
    return blank ? 1 : 0;
}

bool WordReader::at_line_end() {
    while (const std::size_t length = blank_length(text_.substr(at_)))
        at_ += length;
    return ends_words(text_.substr(at_));
}

bool WordReader::next_line() {
    if (begun_ && !at_line_end()) {
        word({});
        fail_expecting("the end of the line");
    }
    begun_ = true;
    while (at_line_end()) {
        const std::size_t line_end = text_.find('\n', at_);
        if (line_end == std::string_view::npos)
            return false;
        at_ = line_end + 1;
    }
    return true;
}

std::string_view WordReader::peek() {
    at_line_end();
    std::size_t end = at_;
    while (!ends_words(text_.substr(end)) && blank_length(text_.substr(end)) == 0)
        ++end;
    return text_.substr(at_, end - at_);
}

std::string_view WordReader::word(std::string_view what) {
    const std::string_view found = peek();
    word_begin_ = at_;
    at_ += found.size();
    if (found.empty())
        fail_expecting(what);
    return found;
}

void WordReader::fail(std::string message, std::string hint) const {
    throw Error(place(), std::move(message), std::move(hint));
}

void WordReader::fail_expecting(std::string_view what, std::string hint) const {
    const std::string_view found = text_.substr(word_begin_, at_ - word_begin_).substr(0, 40);
    if (hint.empty() && std::ranges::any_of(found, [](unsigned char byte) { return byte > 127; }))
        hint = "it has a character outside ASCII, such as a word processor's dash: type it again";
    fail(found.empty() ? fmt::format("expected {} before the end of the line", what)
                       : fmt::format("expected {}, found `{}`", what, found),
         std::move(hint));
}

} // namespace afterglow
