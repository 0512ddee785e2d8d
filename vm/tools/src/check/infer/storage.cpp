#include "bytecode/text.hpp"
#include "check/infer/declarations.hpp"
#include "verify/implied_state.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <cmath>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

/// Whether an initializer is written row by row.
bool has_rows(const Source& initial) {
    return initial.kind == ExpressionKind::rows ||
           (!initial.operands.empty() && initial.operands[0].kind == ExpressionKind::list);
}

std::u32string art_row(const syntax::Tree& tree, const Source& row) {
    return utf8::utf8to32(tree.text_of(row));
}

/// Gives a marked variable, array or field its kind, and returns the pool of its items.
std::optional<std::uint32_t> apply_mark(Inference& inference, const syntax::Storage& storage) {
    if (storage.mark.text.empty())
        return std::nullopt;
    if (storage.lifetime == Lifetime::save) {
        inference.reporter.error(storage.mark.span(), "an item cannot be saved",
                                 "pools do not live on disk: save the item's fields");
    }
    const std::uint32_t pool = inference.script[storage.mark].index;
    const bool is_known = storage.mark.symbol != 0;
    inference.types.holders.define(storage.name.symbol,
                                   {is_known ? Kind{Sort::item, pool} : unknown_kind});
    return is_known ? std::optional(pool) : std::nullopt;
}

/// Runs `work_out` the first time that the size of `name` is asked for.
template <typename WorkOut>
void size_once(Inference& inference, const syntax::Name& name, WorkOut work_out) {
    Progress& progress = inference.progress[name.symbol];
    if (progress == Progress::working) {
        inference.reporter.error(name.span(),
                                 fmt::format("the size of `{}` depends on itself", name.text));
    } else if (progress == Progress::waiting) {
        progress = Progress::working;
        work_out();
        progress = Progress::done;
    }
}

std::uint32_t whole_size(Inference& inference, const Source& size, std::uint32_t most) {
    syntax::Reporter& reporter = inference.reporter;
    const Value value = constant_value(inference, size, "a size");
    const float number = value.constant.value_or(1);
    if (value.kind.is_static()) {
        reporter.error(size.span,
                       "expected a number, found " + describe(inference.script, value.kind));
    } else if (number > static_cast<float>(most)) {
        reporter.error(size.span, fmt::format("this size is over the limit of {}", most));
    } else if (number >= 1 && number == std::floor(number)) {
        return static_cast<std::uint32_t>(number);
    } else {
        reporter.error(size.span, fmt::format("a size is a whole number from 1 up, not {}",
                                              bytecode::number_text(number)));
    }
    return 1;
}

void size_array(Inference& inference, const syntax::Storage& source, Array& array) {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    if (source.size.size() > 2)
        inference.reporter.error(source.size[2].span, "an array has one or two dimensions");
    if (!source.size.empty()) {
        width = whole_size(inference, source.size[0], max_state_cells);
        array.rank = source.size.size() > 1 ? 2 : 1;
        height = array.rank == 2 ? whole_size(inference, source.size[1], max_state_cells) : 1;
    } else if (source.initial && has_rows(*source.initial)) {
        const Source& first = source.initial->operands[0];
        array.rank = 2;
        width = first.kind == ExpressionKind::list ? first.operands.size()
                                                   : art_row(inference.script.tree, first).size();
        height = source.initial->operands.size();
    } else if (source.initial) {
        width = source.initial->operands.size();
    }
    if (width == 0) {
        inference.reporter.error(source.name.span(), fmt::format("`{}` has no cells", array.name),
                                 "give it a size in the brackets, or values after `=`");
    } else if (width * height > max_state_cells) {
        inference.reporter.error(
            source.name.span(),
            fmt::format("`{}` is over the limit of {} cells", array.name, max_state_cells));
    } else {
        array.width = static_cast<std::uint32_t>(width);
        array.height = static_cast<std::uint32_t>(height);
    }
}

float initial_value(Inference& inference, const Source& source, const syntax::Storage& storage,
                    HolderId holder) {
    const Value value = constant_value(inference, source, "an initial value");
    if (value.kind.is_static()) {
        inference.reporter.error(
            source.span, "expected a number, found " + describe(inference.script, value.kind),
            "arrays and pools can be passed to functions, but not stored");
    } else if (!storage.mark.text.empty() && value.kind.is_plain() && !value.is_zero()) {
        inference.reporter.error(source.span, "a remembered item starts as 0, which is none");
    }
    inference.types.holders.include(holder, value.holds);
    return value.constant.value_or(0);
}

std::vector<float> initial_row(Inference& inference, const Source& row,
                               const syntax::Storage& storage, const Array& array) {
    // A wider array is no table, and is not worth a holder for each column.
    constexpr std::uint32_t widest_table = 1024;
    Holders& holders = inference.types.holders;
    std::vector<float> cells;
    if (row.kind == ExpressionKind::list) {
        for (const Source& value : row.operands) {
            std::optional<std::uint32_t> x;
            if (array.width <= widest_table)
                x = cells.size() % array.width;
            cells.push_back(
                initial_value(inference, value, storage, holders.column(storage.name.symbol, x)));
        }
    } else if (row.kind == ExpressionKind::string && storage.mark.text.empty() && storage.initial &&
               storage.initial->kind == ExpressionKind::rows) {
        const std::u32string characters = art_row(inference.script.tree, row);
        cells.assign(characters.begin(), characters.end());
        holders.include(holders.column(storage.name.symbol, {}), holds::number);
    } else {
        inference.reporter.error(row.span, "expected a row of values in braces");
    }
    return cells;
}

void refuse_file_name(Inference& inference, const Source& rows) {
    constexpr std::array<std::string_view, 8> extensions = {".csv", ".tsv", ".txt",  ".json",
                                                            ".tmx", ".tmj", ".ldtk", ".png"};
    if (rows.kind == ExpressionKind::rows && rows.operands.size() == 1 &&
        std::ranges::count(extensions,
                           lower_extension(inference.script.tree.text_of(rows.operands[0]))) > 0) {
        inference.reporter.error(
            rows.span, "an array is not read from a file: it would hold these letters",
            "write the file's rows in braces, as in `= { { 1, 2, 3 }, { 4, 5, 6 } }`, "
            "here or in a script that you `import`");
    }
}

void fill_array(Inference& inference, const syntax::Storage& source, const Source& initial,
                Array& array) {
    const auto too_many = [&](syntax::Span span, std::size_t given, std::string_view what,
                              std::uint32_t room) {
        inference.reporter.error(span, fmt::format("there are {} {} here, but `{}` has room for {}",
                                                   given, what, array.name, room));
    };
    if (!has_rows(initial)) {
        array.initial = initial_row(inference, initial, source, array);
        if (array.initial.size() > array.size())
            too_many(initial.span, array.initial.size(), "values", array.size());
        return;
    }
    refuse_file_name(inference, initial);
    if (initial.operands.size() > array.height) {
        too_many(initial.span, initial.operands.size(), "rows", array.height);
        return;
    }
    for (std::size_t y = 0; y < initial.operands.size(); ++y) {
        const Source& row = initial.operands[y];
        const std::vector<float> cells = initial_row(inference, row, source, array);
        if (source.size.empty() && cells.size() != array.width) {
            inference.reporter.error(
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

} // namespace

void declare_storage(Inference& inference) {
    Layout& layout = inference.types.layout;
    layout.arrays = bytecode::host_arrays(inference.script.host);
    for (const syntax::Storage& source : inference.script.tree.storage) {
        layout.arrays.push_back({.name = std::string(source.name.text),
                                 .rank = static_cast<std::uint8_t>(source.is_array ? 1 : 0),
                                 .lifetime = source.lifetime,
                                 .refers_to = apply_mark(inference, source)});
    }
    for (const syntax::Pool& source : inference.script.tree.pools) {
        if (source.lifetime == Lifetime::save) {
            inference.reporter.error(source.name.span(), "a pool cannot be saved",
                                     "`save` is for variables and arrays; `keep` outlives a scene");
        }
        layout.pools.push_back(
            {.name = std::string(source.name.text), .lifetime = source.lifetime});
        for (const syntax::Storage& field : source.fields) {
            layout.pools.back().fields.push_back(
                {.name = std::string(field.name.text), .refers_to = apply_mark(inference, field)});
        }
    }
}

const Array& sized_array(Inference& inference, std::uint32_t index) {
    const syntax::Storage& source = inference.script.storage_of(index);
    Array& array = inference.types.layout.arrays[index];
    if (source.is_array)
        size_once(inference, source.name, [&] { size_array(inference, source, array); });
    return array;
}

const Pool& sized_pool(Inference& inference, std::uint32_t index) {
    const syntax::Pool& source = inference.script.tree.pools[index];
    Pool& pool = inference.types.layout.pools[index];
    size_once(inference, source.name,
              [&] { pool.capacity = whole_size(inference, source.capacity, max_pool_capacity); });
    return pool;
}

void fill_storage(Inference& inference) {
    const Resolved& script = inference.script;
    Layout& layout = inference.types.layout;
    std::uint64_t cells = 0;
    // Checked as they add up, so that the error has a place, and before any memory is spent.
    const auto take = [&](std::uint64_t more, const syntax::Name& name) {
        if ((cells += more) > max_state_cells)
            inference.reporter.abandon(
                name.span(),
                fmt::format("`{}` takes the game's state over the limit of {} cells", name.text,
                            max_state_cells),
                "make an array or a pool smaller");
    };
    for (const syntax::Storage& source : script.tree.storage) {
        const std::uint32_t index = script[source.name].index;
        take(sized_array(inference, index).size(), source.name);
        Array& array = layout.arrays[index];
        if (source.initial && source.is_array)
            fill_array(inference, source, *source.initial, array);
        else if (source.initial)
            array.initial = {initial_value(inference, *source.initial, source, source.name.symbol)};
    }
    for (const syntax::Pool& source : script.tree.pools) {
        const std::uint32_t index = script[source.name].index;
        take(sized_pool(inference, index).capacity * (source.fields.size() + 1ULL), source.name);
        for (const syntax::Storage& field : source.fields) {
            if (field.initial) {
                layout.pools[index].fields[script[field.name].index].initial =
                    initial_value(inference, *field.initial, field, field.name.symbol);
            }
        }
    }
}

} // namespace afterglow::vm::check
