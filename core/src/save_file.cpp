#include "afterglow/core/save_file.hpp"

#include "afterglow/core/percent_escapes.hpp"
#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

namespace afterglow {
namespace {

std::string name_word(const Name& name) {
    if (!name.kind.empty())
        return name.kind + ':' + name.text;
    std::string word = "\"";
    for (const char letter : name.text) {
        // A space would end the word, and `#` or `//` the line.
        const bool plain = letter > ' ' && letter < '\x7f' &&
                           std::string_view("%\"#/").find(letter) == std::string_view::npos;
        word += plain ? std::string(1, letter)
                      : fmt::format("%{:02x}", static_cast<unsigned char>(letter));
    }
    return word + '"';
}

Name read_name(WordReader& reader) {
    const std::string_view word = reader.word({});
    if (word[0] != '"') {
        const std::size_t colon = word.find(':');
        if (colon == 0 || colon + 1 == word.size())
            reader.fail_expecting("a name, such as `scene:cave`");
        return {std::string(word.substr(0, colon)), std::string(word.substr(colon + 1))};
    }
    if (word.size() < 2 || word.back() != '"')
        reader.fail_expecting("a string that ends in `\"`", "a space in it is written `%20`");
    PercentDecoded string = percent_decoded(word.substr(1, word.size() - 2));
    if (string.has_stray_percent)
        reader.fail_expecting("two hex digits after each `%`");
    if (!utf8::is_valid(string.bytes))
        reader.fail("this string is not UTF-8");
    return {.text = std::move(string.bytes)};
}

} // namespace

std::string write_saved_lines(const SavedValues& saved, std::string_view prefix) {
    std::string text;
    for (const auto& [name, array] : saved) {
        text += fmt::format("{}{} {} {} {}", prefix, array.numbers_strings ? "numbered" : "saved",
                            name, array.width, array.height);
        std::span<const float> cells = array.cells;
        while (!cells.empty() && std::bit_cast<std::uint32_t>(cells.back()) == 0)
            cells = cells.first(cells.size() - 1);
        auto named = array.names.begin();
        for (std::size_t index = 0; index < cells.size() || named != array.names.end(); ++index)
            if (named != array.names.end() && named->first == index)
                text += ' ' + name_word((named++)->second);
            else
                text += fmt::format(" {}", index < cells.size() ? cells[index] : 0);
        text += '\n';
    }
    return text;
}

bool read_saved_line(std::string_view word, std::uint32_t version, WordReader& reader,
                     SavedValues& saved) {
    if (word != "saved" && word != "numbered")
        return false;
    const std::string name(reader.word("the name of a saved value"));
    SavedArray array{.numbers_strings = version == 1 || word == "numbered"};
    array.width = reader.number<std::uint32_t>("a width");
    array.height = reader.number<std::uint32_t>("a height");
    const std::uint64_t size = std::uint64_t{array.width} * array.height;
    if (size == 0 || size > max_state_cells)
        reader.fail(fmt::format("a saved value has from 1 to {} cells", max_state_cells));
    while (!reader.at_line_end() && array.cells.size() < size) {
        const std::string_view next = reader.peek();
        const bool is_name = next[0] == '"' || next.find(':') != std::string_view::npos;
        if (is_name)
            array.names.emplace_hint(array.names.end(), array.cells.size(), read_name(reader));
        array.cells.push_back(is_name ? 0 : reader.number<float>("a number"));
    }
    saved[name] = std::move(array);
    return true;
}

std::uint32_t read_format_line(WordReader& reader, std::string_view kind,
                               std::uint32_t newest_version) {
    if (reader.word(kind) != kind)
        reader.fail_expecting(fmt::format("`{}`", kind));
    const auto version = reader.number<std::uint32_t>("a version");
    if (version > newest_version) {
        throw NewerFormat(reader.place(),
                          fmt::format("this {} is of version {}, and this Afterglow reads up to {}",
                                      kind, version, newest_version),
                          "use a later Afterglow");
    }
    return version;
}

std::string write_save(const SavedValues& saved) {
    const std::string text =
        fmt::format("afterglow save {}\n", save_version) + write_saved_lines(saved);
    return text + fmt::format("checksum {:016x}\n", XXH3_64bits(text.data(), text.size()));
}

SavedValues read_save(std::string bytes, std::string_view file) {
    const std::string text = clean_text(std::move(bytes), file);
    WordReader reader(file, text);
    reader.next_line();
    if (reader.word("`afterglow`") != "afterglow")
        reader.fail("this is not a save file");
    const std::uint32_t version = read_format_line(reader, "save", save_version);
    SavedValues saved;
    while (reader.next_line()) {
        const std::string_view word = reader.word({});
        if (read_saved_line(word, version, reader, saved))
            continue;
        if (word != "checksum")
            reader.fail_expecting("`saved` or `checksum`");
        const auto length = static_cast<std::size_t>(word.data() - text.data());
        if (reader.number<std::uint64_t>("a checksum", 16) != XXH3_64bits(text.data(), length))
            reader.fail("the checksum does not match");
        return saved;
    }
    reader.fail("the file ends early");
}

} // namespace afterglow
