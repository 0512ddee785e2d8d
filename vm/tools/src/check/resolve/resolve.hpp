// Stage 1: binds every name to its declaration.
//
// In:  the syntax tree.
// Out: a table of symbols. In the tree, each name has its Name::symbol and each expression its id.
//
// It reports whatever is wrong regardless of types: a name that is unknown or declared twice, a
// call with the wrong number of arguments, a `break` or `wait` out of place. Such a name keeps
// symbol 0, which the next stage passes over in silence.
#pragma once

#include "afterglow/vm/analysis.hpp"
#include "syntax/tree.hpp"

#include <deque>
#include <unordered_map>

namespace afterglow::vm::check {

using Source = syntax::Expression;
using SymbolId = std::uint32_t;

struct Symbol {
    SymbolKind kind = SymbolKind::unknown;
    syntax::Name name;
    /// Into the list of its kind in the Tree, the Host or `builtins()`. Variables and arrays count
    /// as Layout::arrays does, a field counts within its pool, and a local within its routine.
    std::uint32_t index = 0;
    std::uint32_t routine = 0;          ///< That declares a local, or that is a function's body.
    const Source* definition = nullptr; ///< Of an `inline`.
    SymbolId original = 0;              ///< For one of Resolved::inline_copies.
    bool is_repeat = false;             ///< An earlier declaration has the same name.
    bool outlasts_wait = false;         ///< A `let` that a `wait` follows, and so is kept in state.

    bool is(SymbolKind wanted) const { return kind == wanted; }
    /// Whether it would hide a built-in value of the same name. A scene does not.
    bool is_own() const { return kind > SymbolKind::scene; }
    bool is_local() const { return kind >= SymbolKind::parameter; }
};

/// Code with locals of its own: a function, a `start`, or the other statements of a section.
struct Routine {
    const syntax::Block* body = nullptr;
    const syntax::Function* function = nullptr;
    std::uint32_t locals = 0;
    std::uint32_t expressions = 0; ///< Their ids count from 0 in each routine.
};

/// A name in the source. Which field a name means depends on types, so that is left open.
struct Mention {
    syntax::Name name;
    const Source* field = nullptr; ///< The expression `item.name`.
    std::uint32_t routine = 0;
};

struct Resolved {
    const syntax::Tree& tree;
    const Host& host;
    std::vector<Symbol> symbols = {{}};
    /// The first has no body, and owns the expressions in declarations. Then come the `start`s and
    /// the tick of the top level, those of each scene, and last the functions.
    std::vector<Routine> routines = {{}};
    std::unordered_map<std::string_view, SymbolId> globals;
    std::vector<Mention> mentions;
    /// A classic `inline` may be defined anew, and the others that use it then follow the new
    /// definition. So after each such point, they are copied and bound again, each as a symbol of
    /// its own. One that is a constant by the first definitions keeps that value.
    std::deque<Source> inline_copies;

    const Symbol& operator[](const syntax::Name& name) const { return symbols[name.symbol]; }
    SymbolId find_global(std::string_view name) const;
    const syntax::Storage& storage_of(std::uint32_t array) const {
        return tree.storage[array - host.cells.size()];
    }
    /// Array or pool, for a parameter written `a[]`, `a: array` or `p: pool`.
    std::optional<SymbolKind> demanded_by(const syntax::Storage& parameter) const;
};

/// Gives up on a script that has grown to more `nodes` than a program may have.
void check_size(syntax::Reporter& reporter, Place place, std::size_t nodes);

/// `resolved` begins empty and refers to `tree`.
void resolve(syntax::Tree& tree, Resolved& resolved, syntax::Reporter& reporter);

} // namespace afterglow::vm::check
