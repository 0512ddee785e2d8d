#include "check/infer/meanings.hpp"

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

void report_saved_mix(const std::vector<NameList>& lists, const syntax::Name& name, Holds set,
                      syntax::Reporter& reporter) {
    const std::uint32_t first = first_name_list(set);
    const Holds others = set & holds::any_name & ~holds::names(first);
    reporter.error(
        name.span(),
        fmt::format("`{}` is saved, and may be given both a {} and a {}, which a later version of "
                    "the game could not tell apart",
                    name.text, lists[first].kind,
                    others != 0 ? lists[first_name_list(others)].kind : "number"),
        "give each a variable, an array or a constant column of its own, and do not pass both "
        "through one function. For none, -1 will do");
}

} // namespace

Meaning record_meaning(Types& types, Holds set) {
    if ((set & holds::scenes) != 0) {
        types.program.oldest_hashes = 2;
        types.mixes_scenes |= is_in_doubt(set);
    }
    if (is_in_doubt(set))
        return {};
    return {(set & (holds::string | any_number | holds::any_name)) == holds::string,
            (set & holds::any_name) != 0 ? std::optional(first_name_list(set)) : std::nullopt};
}

void set_meanings(const Resolved& script, Types& types, syntax::Reporter& reporter) {
    Holders& holders = types.holders;
    for (const syntax::Storage& storage : script.tree.storage) {
        const auto meaning_of = [&](HolderId column) {
            const Holds set = holders[storage.name.symbol].holds | holders[column].holds;
            if (storage.lifetime == Lifetime::save && is_in_doubt(set))
                report_saved_mix(types.layout.name_lists, storage.name, set, reporter);
            return record_meaning(types, set);
        };
        Array& array = types.layout.arrays[script[storage.name].index];
        array.meaning = meaning_of(storage.name.symbol);
        for (const auto& [x, column] : holders.columns_of(storage.name.symbol))
            if (const Meaning own = meaning_of(column); own != array.meaning)
                array.column_meanings[x] = own;
    }
    for (const syntax::Pool& source : script.tree.pools) {
        Pool& pool = types.layout.pools[script[source.name].index];
        for (const syntax::Storage& field : source.fields) {
            pool.fields[script[field.name].index].meaning =
                record_meaning(types, holders[field.name.symbol].holds);
        }
    }
}

} // namespace afterglow::vm::check
