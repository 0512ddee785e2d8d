// All that the VM knows of the program around it: one table of functions, iterators, constants,
// cells and asset kinds. The table also feeds the checker, its hints and the reference page.
#pragma once

#include "afterglow/core/state.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace afterglow::vm {

struct Program;

/// One call from a script to its host. To fault, a host function throws an afterglow::Error.
struct Call {
    State& state;
    const Program& program;
    void* context;                    ///< MachineOptions::context.
    std::span<const float> arguments; ///< One for each parameter, defaults filled in.
    std::int64_t& budget;             ///< What the tick has left.
    std::vector<float>& rows;         ///< An iterator appends here, and leaves what it finds.
    std::span<const std::uint32_t> item_pools = {}; ///< The pool of each argument that is an item.
    bool omits_details = false; ///< The rows must hold only items. See Iterator::can_omit_details.

    float operator[](std::size_t index) const { return arguments[index]; }
    template <typename Context>
    Context& host() const {
        return *static_cast<Context*>(context);
    }

    // An argument, by its index. Each faults if the value is not what its parameter declares.
    const Pool& pool(std::size_t index) const;
    const Array& array(std::size_t index) const;
    /// An item and its pool. The item may be used: it is alive, or was removed in this tick.
    std::pair<const Pool&, Slot> item(std::size_t index) const;
    /// A string, as UTF-8. It is valid until the state makes another.
    std::string_view text(std::size_t index) const;

    /// Counts work, in units of about a nanosecond, and faults when the tick's budget is spent.
    /// The amount must follow from the state alone, and never from what a cache happens to hold.
    void spend(std::int64_t units) const;
};

enum class ParameterKind : std::uint8_t { number, string, array, pool, item };

struct Parameter {
    std::string name;
    ParameterKind kind = ParameterKind::number;
    std::optional<float> fallback; ///< Makes it optional.
    /// The constants that are meant for it and for no other parameter. The first is the fallback.
    std::vector<std::string> choices;
};

/// What the reference page says of an entry.
struct Help {
    std::string topic; ///< The heading that it stands under.
    std::string text;
    std::string example; ///< A whole script, which the tests compile.
};

enum class Effect : std::uint8_t {
    pure,   ///< The result follows from the arguments, and it cannot fault.
    steady, ///< Likewise, within one tick: input, say.
    reads,  ///< Reads any state and may fault or have outputs, but writes only host cells.
    writes, ///< May also write arrays and fields, spawn, remove and draw random numbers.
};

/// What bytecode stores in place of an entry's name. Once released, an id keeps its meaning, and
/// parameters, details, forms and properties are only ever added at the end. Each kind of entry
/// counts its ids apart; those under 128 take one byte.
using HostId = std::uint16_t;

struct Function {
    HostId id = 0;
    std::string name;
    std::vector<Parameter> parameters;
    Effect effect = Effect::reads;
    Help help;
    std::function<float(const Call&)> run;
    bool is_value = false;               ///< Written with no brackets, as `mouse_x` is.
    bool classic_only = false;           ///< Known only to `*.source` scripts.
    std::optional<std::uint8_t> item_of; ///< The result is an item (or 0) of this pool argument.
    /// If there are any, `run` gives an index among them, and the script gets that string.
    std::vector<std::string> answers;
};

/// `for (a, b, hit in name(…))`. When the loop begins, `run` appends a row for each turn: a slot
/// for each of `items`, then the `details`. A row is skipped if one of its items is not alive.
struct Iterator {
    HostId id = 0;
    std::string name;
    std::vector<Parameter> parameters;
    std::vector<std::uint8_t> items;  ///< For each item variable, the argument that is its pool.
    std::vector<std::string> details; ///< The fields of one further, optional variable.
    bool traces = false;              ///< Its pools get a trace for each of Host::traced_fields.
    Help help;
    std::function<void(const Call&)> run; ///< Has Effect::reads.
    bool can_omit_details = false;        ///< It is told when the loop reads none.
};

struct Constant {
    std::string name;
    float value = 0;
    Help help; ///< With no text, it shares the help of the constant before it.
};

/// A hidden variable that the host keeps in the state. The n-th of Host::cells is the n-th of
/// Layout::arrays, and so lies at `first_variable_cell + n`.
struct Cell {
    std::string name; ///< With a dot, so that no script's name is the same.
    float initial = 0;
    Lifetime lifetime = Lifetime::scene;
};

enum class PropertyKind : std::uint8_t { number, string, array, asset, list };

struct PropertyRule {
    std::string name;
    PropertyKind kind = PropertyKind::number;
    std::string help;
    bool repeats = false;
};

/// `NAME { … }` after the `=`; with no name, `"file"` and optional `{ … }`.
struct AssetForm {
    std::string name;
    std::vector<PropertyRule> properties;
    Help help;
};

/// A declaration such as `sound boom = "boom.wav";`. Its keyword is a keyword only there.
struct AssetKind {
    HostId id = 0;
    std::string keyword;
    std::vector<AssetForm> forms;
    bool single = false; ///< Written `keyword { … }`, once, with the properties of its one form.
};

/// What an error suggests for an unknown name among `words`. A word in brackets stands for a string
/// that is given for the number parameter of that name.
struct Hint {
    std::vector<std::string> words;
    std::string text;
};

struct Host {
    std::vector<Function> functions;
    std::vector<Iterator> iterators;
    std::vector<Constant> constants;
    std::vector<Cell> cells;
    std::vector<AssetKind> asset_kinds;
    std::vector<Hint> hints;
    std::vector<std::string> watched_fields; ///< See Field::watched.
    std::vector<std::string> traced_fields;  ///< See Field::trace.
};

} // namespace afterglow::vm
