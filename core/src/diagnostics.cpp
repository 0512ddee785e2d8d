#include "afterglow/core/diagnostics.hpp"

#include "afterglow/core/letter_case.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow {
namespace {

bool begins_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

std::uint32_t count_characters(std::string_view text) {
    return static_cast<std::uint32_t>(std::ranges::count_if(text, begins_character));
}

/// Control characters from a stranger's file would otherwise be obeyed by the terminal.
std::string printable(std::string_view text) {
    std::string shown(text);
    for (char& byte : shown)
        if ((static_cast<unsigned char>(byte) < ' ' && byte != '\n') || byte == '\x7f')
            byte = byte == '\t' ? ' ' : '?';
    return shown;
}

/// The source line and its caret. Of a very long line, only the part around the caret.
std::string excerpt(const Location& location, const std::string& margin) {
    constexpr std::uint32_t widest = 160;
    const std::uint32_t column = std::max(location.column, 1U) - 1;
    const std::uint32_t first = column < widest - 20 ? 0 : column - widest / 2;
    std::string line;
    std::uint32_t seen = 0;
    for (const char byte : location.source_line) {
        seen += begins_character(byte) ? 1 : 0;
        if (seen > first && seen <= first + widest)
            line += byte;
    }
    std::string text = fmt::format(" {} | {}\n", location.line, line);
    if (location.column > 0) {
        const std::uint32_t indent = column - first;
        text += fmt::format(" {} | {}{}\n", margin, std::string(indent, ' '),
                            std::string(std::clamp(location.length, 1U, widest - indent), '^'));
    }
    return text;
}

/// Edits from one name to the other, ignoring case; a swap of neighbours counts as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return lower_case(from[i - 1]) == lower_case(to[j - 1]);
    };
    const std::size_t width = to.size() + 1;
    std::vector<std::size_t> table((from.size() + 1) * width);
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            std::size_t& cell = table[i * width + j];
            if (i == 0 || j == 0) {
                cell = i + j;
                continue;
            }
            cell = std::min({table[(i - 1) * width + j] + 1, table[i * width + j - 1] + 1,
                             table[(i - 1) * width + j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                cell = std::min(cell, table[(i - 2) * width + j - 2] + 1);
        }
    }
    return table.back();
}

} // namespace

Location locate(std::string_view file, std::string_view text, std::size_t offset,
                std::size_t length) {
    offset = std::min(offset, text.size());
    const std::string_view before = text.substr(0, offset);
    const std::size_t begin = before.rfind('\n') + 1;
    const std::size_t end = std::min(text.find('\n', offset), text.size());
    return {.file = std::string(file),
            .line = static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
            .column = count_characters(before.substr(begin)) + 1,
            .length = count_characters(text.substr(offset, std::min(length, end - offset))),
            .source_line = std::string(text.substr(begin, end - begin))};
}

std::string describe(const Diagnostic& diagnostic) {
    const Location& location = diagnostic.location;
    std::string text = location.file.empty() ? "afterglow" : location.file;
    if (location.line > 0)
        text += fmt::format(":{}:{}", location.line, std::max(location.column, 1U));
    constexpr const char* severities[] = {"error", "warning", "note"};
    text += fmt::format(": {}: {}\n", severities[static_cast<int>(diagnostic.severity)],
                        diagnostic.message);
    const std::string margin(std::to_string(location.line).size(), ' ');
    if (location.line > 0 && !location.source_line.empty())
        text += excerpt(location, margin);
    for (const std::string& note : diagnostic.notes)
        text += fmt::format(" {} = {}\n", margin, note);
    if (!diagnostic.hint.empty())
        text += fmt::format(" {} = hint: {}\n", margin, diagnostic.hint);
    return printable(text);
}

void Diagnostics::add(Diagnostic diagnostic) {
    error_count_ += diagnostic.severity == Severity::error ? 1 : 0;
    all_.push_back(std::move(diagnostic));
}

void Diagnostics::error(Location location, std::string message, std::string hint) {
    add({std::move(location), std::move(message), std::move(hint)});
}

void Diagnostics::warning(Location location, std::string message, std::string hint) {
    add({std::move(location), std::move(message), std::move(hint), {}, Severity::warning});
}

std::string describe(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all())
        text += describe(diagnostic);
    return text;
}

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(diagnostic.message), diagnostic_(std::move(diagnostic)) {}

Error::Error(std::string message, std::string hint)
    : Error(Location{}, std::move(message), std::move(hint)) {}

Error::Error(Location location, std::string message, std::string hint)
    : Error(Diagnostic{std::move(location), std::move(message), std::move(hint)}) {}

Diagnostic Error::at(const Location& cause) const {
    Diagnostic placed = diagnostic_;
    if (placed.location.line == 0)
        placed.location = cause;
    return placed;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t longest = 64;
    if (name.size() > longest)
        return {};
    std::size_t limit = (name.size() + 1) / 3 + 1;
    const std::string* best = nullptr;
    for (const std::string& candidate : candidates) {
        const std::size_t gap =
            std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
        if (gap >= limit || candidate == name)
            continue;
        if (const std::size_t distance = edit_distance(name, candidate); distance < limit) {
            limit = distance;
            best = &candidate;
        }
    }
    return best != nullptr ? fmt::format("did you mean `{}`?", *best) : std::string();
}

} // namespace afterglow
