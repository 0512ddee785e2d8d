#include "bytecode/source_map.hpp"

#include "bytecode/characters.hpp"

#include <algorithm>

namespace afterglow::vm {
namespace {

// Places in a longer line get no source text, and columns in bytes, so that finding one is cheap.
constexpr std::size_t longest_shown_line = 2000;

} // namespace

const SourceMap::File& SourceMap::add(std::string name, std::string text) {
    auto file = std::make_shared<File>(File{std::move(name), std::move(text), next_, {0}});
    for (std::size_t at = file->text.find('\n'); at != std::string::npos;
         at = file->text.find('\n', at + 1))
        file->line_starts.push_back(static_cast<std::uint32_t>(at + 1));
    next_ += static_cast<Place>(file->text.size() + 1);
    return *files_.emplace_back(std::move(file));
}

const SourceMap::File* SourceMap::find(std::string_view name) const {
    const auto found = std::ranges::find(files_, name, &File::name);
    return found == files_.end() ? nullptr : found->get();
}

Location SourceMap::locate(Place place, std::uint32_t length) const {
    if (place == 0 || place >= next_)
        return {};
    const File& file =
        **(std::ranges::upper_bound(files_, place, {}, [](auto& each) { return each->first; }) - 1);
    const std::uint32_t offset = place - file.first;
    const auto next_line = std::ranges::upper_bound(file.line_starts, offset);
    const std::uint32_t start = *(next_line - 1);
    const std::size_t end = next_line == file.line_starts.end() ? file.text.size() : *next_line - 1;
    const std::string_view line = std::string_view(file.text).substr(start, end - start);
    const std::size_t column = offset - start;

    Location location{file.name, 0, static_cast<std::uint32_t>(column + 1)};
    if (line.size() <= longest_shown_line) {
        if (length == 0)
            while (column + length < line.size() && is_word_character(line[column + length]))
                ++length;
        location = afterglow::locate(file.name, line, column, std::max(length, 1U));
    }
    location.line = static_cast<std::uint32_t>(next_line - file.line_starts.begin());
    return location;
}

} // namespace afterglow::vm
