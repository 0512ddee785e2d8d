#include "check/meanings.hpp"

#include <fmt/core.h>

#include <bit>

namespace afterglow::vm::check {
namespace {

constexpr Holds any_number = holds::number | holds::stepped;

bool is_in_doubt(Holds set) {
    const Holds names = set & holds::any_name;
    return names != 0 && (!std::has_single_bit(names) || (set & any_number) != 0);
}

std::uint32_t first_name_list(Holds set) {
    return static_cast<std::uint32_t>(std::countr_zero(set >> holds::first_name_bit));
}

void report_saved_mix(Compilation& compilation, const syntax::Name& name, Holds set) {
    const std::vector<NameList>& lists = compilation.layout.name_lists;
    const std::uint32_t first = first_name_list(set);
    const Holds others = set & holds::any_name & ~holds::names(first);
    compilation.reporter.error(
        name.span(),
        fmt::format("`{}` is saved, and may be given both a {} and a {}, which a later version of "
                    "the game could not tell apart",
                    name.text, lists[first].kind,
                    others != 0 ? lists[first_name_list(others)].kind : "number"),
        "give each a variable, an array or a constant column of its own, and do not pass both "
        "through one function. For none, -1 will do");
}

} // namespace

void set_meanings(Compilation& compilation) {
    const Contents& contents = compilation.inference.contents();
    for (const auto& entry : compilation.holders) {
        // Clang 14 lets no lambda capture a structured binding.
        const auto& cell = entry.first;
        const Holder& holder = entry.second;
        Array* array = cell.pool ? nullptr : &compilation.layout.arrays[cell.index];
        const auto meaning_of = [&](Holds set) -> Meaning {
            const bool has_scenes = (set & holds::names(scene_list)) != 0;
            if (has_scenes)
                compilation.program.oldest_hashes = 2;
            if (!is_in_doubt(set))
                return {(set & (holds::string | any_number | holds::any_name)) == holds::string,
                        (set & holds::any_name) != 0 ? std::optional(first_name_list(set))
                                                     : std::nullopt};
            compilation.lineage.mixes_scenes |= has_scenes;
            if (array != nullptr && array->lifetime == Lifetime::save)
                report_saved_mix(compilation, compilation.storage_of(cell.index).name, set);
            return {};
        };
        const Meaning meaning = meaning_of(contents.stored_in(holder));
        if (array == nullptr) {
            compilation.layout.pools[*cell.pool].fields[cell.index].meaning = meaning;
            continue;
        }
        array->meaning = meaning;
        for (const auto& [column, set] : contents.columns_of(holder.place))
            if (const Meaning own = meaning_of(set); own != meaning)
                array->column_meanings[column] = own;
    }
}

} // namespace afterglow::vm::check
