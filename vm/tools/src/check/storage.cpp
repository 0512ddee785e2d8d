#include "bytecode/emit.hpp"
#include "bytecode/text.hpp"
#include "check/compilation.hpp"
#include "verify/implied_state.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

/// Whether an initializer is written row by row.
bool has_rows(const syntax::Expression& initial) {
    return initial.kind == ExpressionKind::rows ||
           (!initial.operands.empty() && initial.operands[0].kind == ExpressionKind::list);
}

std::u32string art_row(const syntax::Tree& tree, const syntax::Expression& row) {
    return utf8::utf8to32(tree.texts[row.text].front().text);
}

} // namespace

void Compilation::declare_storage() {
    if (tree.pools.size() > bytecode::max_pools) {
        reporter.abandon(tree.pools[bytecode::max_pools].name.span(),
                         fmt::format("a script may have {} pools", bytecode::max_pools));
    }
    layout.arrays = bytecode::host_arrays(host);
    array_progress_.assign(layout.arrays.size(), Progress::done);
    for (const syntax::Storage& source : tree.storage) {
        layout.arrays.push_back({.name = std::string(source.name.text),
                                 .rank = static_cast<std::uint8_t>(source.is_array ? 1 : 0),
                                 .lifetime = source.lifetime,
                                 .refers_to = marked_pool(source)});
        array_progress_.push_back(source.is_array ? Progress::waiting : Progress::done);
    }
    for (const syntax::Pool& source : tree.pools) {
        Pool pool{.name = std::string(source.name.text), .lifetime = source.lifetime};
        if (source.lifetime == Lifetime::save) {
            reporter.error(source.name.span(), "a pool cannot be saved",
                           "`save` is for variables and arrays; `keep` outlives a scene");
        }
        for (const syntax::Storage& field : source.fields) {
            if (pool.fields.size() == bytecode::max_fields) {
                reporter.abandon(field.name.span(),
                                 fmt::format("a pool may have {} fields", bytecode::max_fields));
            }
            if (pool.find_field(field.name.text) != nullptr) {
                reporter.error(field.name.span(),
                               fmt::format("field `{}` is declared twice", field.name.text));
            }
            pool.fields.push_back(
                {.name = std::string(field.name.text), .refers_to = marked_pool(field)});
        }
        layout.pools.push_back(std::move(pool));
    }
    pool_progress_.resize(layout.pools.size());
}

std::optional<std::uint32_t> Compilation::marked_pool(const syntax::Storage& storage) {
    if (storage.mark.text.empty())
        return std::nullopt;
    if (storage.lifetime == Lifetime::save) {
        reporter.error(storage.mark.span(), "an item cannot be saved",
                       "pools do not live on disk: save the item's fields");
    }
    return pool_named(storage.mark);
}

std::optional<std::uint32_t> Compilation::pool_named(const syntax::Name& mark) {
    const Global* global = find_own(mark.text);
    if (global != nullptr && global->what == Global::What::pool)
        return global->index;
    if (tree.doubtful.contains(mark.text))
        throw syntax::Abandoned{};
    if (reporter.would_drop(mark.place))
        return std::nullopt;
    std::vector<std::string> pools;
    pools.reserve(tree.pools.size());
    for (const syntax::Pool& pool : tree.pools)
        pools.emplace_back(pool.name.text);
    const std::string hint = did_you_mean(mark.text, pools);
    reporter.error(mark.span(), fmt::format("there is no pool `{}`", mark.text),
                   hint.empty() ? "`: name` marks an item of a pool; a number needs no mark"
                                : hint);
    return std::nullopt;
}

bool Compilation::begin_sizing(Progress& progress, const syntax::Name& name) {
    if (progress == Progress::working)
        reporter.error(name.span(), fmt::format("the size of `{}` depends on itself", name.text));
    const bool waiting = progress == Progress::waiting;
    progress = waiting ? Progress::working : progress;
    return waiting;
}

std::uint32_t Compilation::whole_size(const syntax::Expression& size, std::uint32_t most) {
    const std::optional<float> value = constant_number(size, "a size");
    if (!value)
        return 1;
    if (*value > static_cast<float>(most)) {
        reporter.error(size.span, fmt::format("this size is over the limit of {}", most));
    } else if (*value >= 1 && *value == std::floor(*value)) {
        return static_cast<std::uint32_t>(*value);
    } else {
        reporter.error(size.span, fmt::format("a size is a whole number from 1 up, not {}",
                                              bytecode::number_text(*value)));
    }
    return 1;
}

std::optional<float> Compilation::constant_number(const syntax::Expression& expression,
                                                  std::string_view what) {
    const Value value = constant(expression, what);
    if (value.kind.is_static())
        reporter.error(expression.span, "expected a number, found " + describe(value.kind));
    return value.kind.is_plain() ? std::optional(value.code.value) : std::nullopt;
}

const Array& Compilation::array(std::uint32_t index) {
    const syntax::Storage& source = tree.storage[index - host.cells.size()];
    if (begin_sizing(array_progress_[index], source.name)) {
        size_array(source, layout.arrays[index]);
        array_progress_[index] = Progress::done;
    }
    return layout.arrays[index];
}

void Compilation::size_array(const syntax::Storage& source, Array& array) {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    if (source.size.size() > 2)
        reporter.error(source.size[2].span, "an array has one or two dimensions");
    if (!source.size.empty()) {
        width = whole_size(source.size[0], max_state_cells);
        array.rank = source.size.size() > 1 ? 2 : 1;
        height = array.rank == 2 ? whole_size(source.size[1], max_state_cells) : 1;
    } else if (source.initial && has_rows(*source.initial)) {
        const syntax::Expression& first = source.initial->operands[0];
        array.rank = 2;
        width = first.kind == ExpressionKind::list ? first.operands.size()
                                                   : art_row(tree, first).size();
        height = source.initial->operands.size();
    } else if (source.initial) {
        width = source.initial->operands.size();
    }
    if (width == 0) {
        reporter.error(source.name.span(), fmt::format("`{}` has no cells", array.name),
                       "give it a size in the brackets, or values after `=`");
    } else if (width * height > max_state_cells) {
        reporter.error(source.name.span(), fmt::format("`{}` is over the limit of {} cells",
                                                       array.name, max_state_cells));
    } else {
        array.width = static_cast<std::uint32_t>(width);
        array.height = static_cast<std::uint32_t>(height);
    }
}

std::uint32_t Compilation::capacity(std::uint32_t pool) {
    if (begin_sizing(pool_progress_[pool], tree.pools[pool].name)) {
        layout.pools[pool].capacity = whole_size(tree.pools[pool].capacity, max_pool_capacity);
        pool_progress_[pool] = Progress::done;
    }
    return layout.pools[pool].capacity;
}

const syntax::Storage& Compilation::storage_of(std::uint32_t array) const {
    return tree.storage[array - host.cells.size()];
}

Kind Compilation::cell_kind(std::optional<std::uint32_t> refers_to, const syntax::Storage& storage,
                            Holder holder) const {
    if (refers_to)
        return {Sort::item, *refers_to};
    return storage.mark.text.empty() ? inference.plain_kind(holder) : unknown_kind;
}

float Compilation::initial_value(const syntax::Expression& value, const syntax::Storage& storage,
                                 Holder holder) {
    const Value initial = constant(value, "an initial value");
    if (initial.kind.is_static()) {
        reporter.error(value.span, "expected a number, found " + describe(initial.kind),
                       "arrays and pools can be passed to functions, but not stored");
    } else if (!storage.mark.text.empty() && initial.kind.is_plain() && !initial.is_zero()) {
        reporter.error(value.span, "a remembered item starts as 0, which is none");
    }
    inference.note_store(holder, initial);
    return initial.code.value;
}

std::vector<float> Compilation::initial_row(const syntax::Expression& row,
                                            const syntax::Storage& storage, const Array& array) {
    // A wider array is no table, and is not worth a holder for each column.
    constexpr std::uint32_t widest_table = 1024;
    std::vector<float> cells;
    if (row.kind == ExpressionKind::list) {
        for (const syntax::Expression& value : row.operands) {
            const auto column = array.width <= widest_table
                                    ? static_cast<std::uint32_t>(cells.size() % array.width)
                                    : Holder::any_column;
            cells.push_back(initial_value(value, storage, {storage.name.place, 0, column}));
        }
    } else if (row.kind == ExpressionKind::string && storage.mark.text.empty() && storage.initial &&
               storage.initial->kind == ExpressionKind::rows) {
        const std::u32string characters = art_row(tree, row);
        cells.assign(characters.begin(), characters.end());
        inference.contents().add({storage.name.place, 0, Holder::any_column}, holds::number);
    } else {
        reporter.error(row.span, "expected a row of values in braces");
    }
    return cells;
}

void Compilation::refuse_file_name(const syntax::Expression& rows) {
    constexpr std::array<std::string_view, 8> extensions = {".csv", ".tsv", ".txt",  ".json",
                                                            ".tmx", ".tmj", ".ldtk", ".png"};
    if (rows.kind == ExpressionKind::rows && rows.operands.size() == 1 &&
        std::ranges::count(extensions,
                           lower_extension(tree.texts[rows.operands[0].text].front().text)) > 0) {
        reporter.error(rows.span, "an array is not read from a file: it would hold these letters",
                       "write the file's rows in braces, as in `= { { 1, 2, 3 }, { 4, 5, 6 } }`, "
                       "here or in a script that you `import`");
    }
}

void Compilation::fill_array(const syntax::Storage& source, const syntax::Expression& initial,
                             Array& array) {
    const auto too_many = [&](syntax::Span span, std::size_t given, std::string_view what,
                              std::uint32_t room) {
        reporter.error(span, fmt::format("there are {} {} here, but `{}` has room for {}", given,
                                         what, array.name, room));
    };
    if (!has_rows(initial)) {
        array.initial = initial_row(initial, source, array);
        if (array.initial.size() > array.size())
            too_many(initial.span, array.initial.size(), "values", array.size());
        return;
    }
    refuse_file_name(initial);
    if (initial.operands.size() > array.height) {
        too_many(initial.span, initial.operands.size(), "rows", array.height);
        return;
    }
    for (std::size_t y = 0; y < initial.operands.size(); ++y) {
        const syntax::Expression& row = initial.operands[y];
        const std::vector<float> cells = initial_row(row, source, array);
        if (source.size.empty() && cells.size() != array.width) {
            reporter.error(
                row.span,
                fmt::format("this row is {} wide, but the first is {}", cells.size(), array.width),
                "make the rows equal, or give the size as `[width, height]`");
        } else if (cells.size() > array.width) {
            too_many(row.span, cells.size(), "columns", array.width);
        } else {
            array.initial.resize(y * array.width);
            array.initial.insert(array.initial.end(), cells.begin(), cells.end());
        }
    }
}

void Compilation::fill_storage() {
    std::uint64_t cells = 0;
    // Checked as they add up, so that the error has a place, and before any memory is spent.
    const auto take = [&](std::uint64_t more, const syntax::Name& name) {
        if ((cells += more) > max_state_cells)
            reporter.abandon(name.span(),
                             fmt::format("`{}` takes the game's state over the limit of {} cells",
                                         name.text, max_state_cells),
                             "make an array or a pool smaller");
    };
    for (auto index = static_cast<std::uint32_t>(host.cells.size()); index < layout.arrays.size();
         ++index) {
        const syntax::Storage& source = storage_of(index);
        take(array(index).size(), source.name);
        const Holder holder{source.name.place, 0,
                            source.is_array ? Holder::any_column : Holder::single};
        holders.push_back({{.index = index}, holder});
        if (source.initial && source.is_array)
            fill_array(source, *source.initial, layout.arrays[index]);
        else if (source.initial)
            layout.arrays[index].initial = {initial_value(*source.initial, source, holder)};
    }
    for (std::uint32_t pool = 0; pool < layout.pools.size(); ++pool) {
        const std::vector<syntax::Storage>& fields = tree.pools[pool].fields;
        take(std::uint64_t{capacity(pool)} * (fields.size() + 1), tree.pools[pool].name);
        for (std::uint32_t index = 0; index < fields.size(); ++index) {
            const Holder holder{fields[index].name.place};
            holders.push_back({{pool, index}, holder});
            if (const auto& initial = fields[index].initial) {
                layout.pools[pool].fields[index].initial =
                    initial_value(*initial, fields[index], holder);
            }
        }
    }
}

std::uint32_t Compilation::hidden_cell(const std::string& name, std::optional<std::uint32_t> pool,
                                       Kind kind, Place place) {
    if (discarding_)
        return 0;
    const std::size_t next = pool ? layout.pools[*pool].fields.size() : layout.arrays.size();
    const auto [entry, added] = hidden_.try_emplace({pool, name}, next);
    const auto refers_to = kind.is(Sort::item) ? std::optional(kind.index) : std::nullopt;
    if (added && pool) {
        if (next >= bytecode::max_fields) {
            reporter.abandon({place},
                             fmt::format("a pool may have {} fields", bytecode::max_fields),
                             "each sequence of an item adds a few, and one for each of its locals");
        }
        layout.pools[*pool].fields.push_back(
            {.name = name, .refers_to = refers_to, .hidden = true});
    } else if (added) {
        layout.arrays.push_back({.name = name, .refers_to = refers_to, .hidden = true});
    }
    return entry->second;
}

std::uint32_t Compilation::answers_of(const Function& function) {
    const std::uint32_t index = hidden_cell(function.name + ".answers", {}, {}, 0);
    if (!discarding_ && layout.arrays[index].rank == 0) {
        Array& answers = layout.arrays[index];
        answers.rank = 1;
        answers.width = static_cast<std::uint32_t>(function.answers.size());
        for (const std::string& answer : function.answers)
            answers.initial.push_back(string_value(strings.add({{.text = answer}})));
    }
    return index;
}

} // namespace afterglow::vm::check
