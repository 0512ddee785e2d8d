#include "afterglow/core/saved_values.hpp"

#include "afterglow/core/carry_over.hpp"
#include "afterglow/core/tiny_numbers.hpp"
#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace afterglow {

void apply_saved(const SavedValues& saved, State& state) {
    for (const Array& array : state.layout().arrays) {
        const auto found = saved.find(array.name);
        if (array.lifetime != Lifetime::save || found == saved.end())
            continue;
        const SavedArray& stored = found->second;
        const std::span<float> values = state.values(array);
        for (std::uint32_t row = 0; row < std::min(stored.height, array.height); ++row)
            std::fill_n(&values[row * array.width], std::min(stored.width, array.width), 0.0F);
        copy_overlap(stored.cells, stored.width, values, array.width);
        flush_tiny(values);
    }
}

bool update_saved(SavedValues& saved, const State& state) {
    bool changed = false;
    for (const Array& array : state.layout().arrays) {
        if (array.lifetime != Lifetime::save)
            continue;
        const std::span<const float> values = state.values(array);
        SavedArray& stored = saved[array.name];
        if (stored.width == array.width && stored.height == array.height &&
            stored.cells.size() == values.size() &&
            std::memcmp(stored.cells.data(), values.data(), values.size_bytes()) == 0)
            continue;
        stored.width = array.width;
        stored.height = array.height;
        stored.cells.assign(values.begin(), values.end());
        changed = true;
    }
    return changed;
}

std::string write_saved_lines(const SavedValues& saved) {
    std::string text;
    for (const auto& [name, array] : saved) {
        text += fmt::format("saved {} {} {}", name, array.width, array.height);
        std::span<const float> cells = array.cells;
        while (!cells.empty() && std::bit_cast<std::uint32_t>(cells.back()) == 0)
            cells = cells.first(cells.size() - 1);
        for (const float cell : cells)
            text += fmt::format(" {}", cell);
        text += '\n';
    }
    return text;
}

void read_saved_line(WordReader& reader, SavedValues& saved) {
    const std::string name(reader.word("the name of a saved value"));
    SavedArray array;
    array.width = reader.number<std::uint32_t>("a width");
    array.height = reader.number<std::uint32_t>("a height");
    const std::uint64_t size = std::uint64_t{array.width} * array.height;
    if (size == 0 || size > max_state_cells)
        reader.fail(fmt::format("a saved value has from 1 to {} cells", max_state_cells));
    while (!reader.at_line_end() && array.cells.size() < size)
        array.cells.push_back(reader.number<float>("a number"));
    saved[name] = std::move(array);
}

void read_format_line(WordReader& reader, std::string_view kind, std::uint32_t newest_version) {
    if (reader.word(kind) != kind)
        reader.fail_expecting(fmt::format("`{}`", kind));
    const auto version = reader.number<std::uint32_t>("a version");
    if (version > newest_version) {
        throw NewerFormat(reader.place(),
                          fmt::format("this {} is of version {}, and this Afterglow reads up to {}",
                                      kind, version, newest_version),
                          "use a later Afterglow");
    }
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
    read_format_line(reader, "save", save_version);
    SavedValues saved;
    while (reader.next_line()) {
        const std::string_view word = reader.word({});
        if (word == "saved") {
            read_saved_line(reader, saved);
            continue;
        }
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
