// The names in sight at a point of a script: locals, then the script's globals, then built-ins.
#pragma once

#include "check/resolve/resolve.hpp"

namespace afterglow::vm::check {

/// Where a call stands.
enum class CallPosition : std::uint8_t { value, statement, loop };

/// Each `bind_…` sets a Name::symbol, or reports why it cannot.
class Scopes {
public:
    /// Declares the built-ins and all that stands outside functions.
    Scopes(syntax::Tree& tree, Resolved& resolved, syntax::Reporter& reporter);

    /// The result lasts until the next declaration.
    Symbol& declare_local(syntax::Name& name, SymbolKind kind, std::uint32_t routine);
    std::size_t local_count() const { return locals_.size(); }
    /// Whether one of the locals from the `first` on has this name.
    bool has_local(std::string_view name, std::size_t first) const;
    /// Forgets all but the first `count` locals, as a block ends.
    void keep_locals(std::size_t count);
    /// An unknown name is reported only once between two calls of this.
    void begin_routine() { unknown_names_.clear(); }

    /// What a name means as a value, or 0.
    SymbolId find_value(std::string_view name) const;
    /// Failing that, the built-in function of that name.
    SymbolId find_any(std::string_view name) const;
    bool is_scene(std::string_view name) const { return scenes_.contains(name); }

    void bind(syntax::Name& name, SymbolId symbol);
    void bind_value(syntax::Name& name);
    void bind_call(Source& call, CallPosition position);
    void bind_scene(syntax::Name& name);
    /// The `rocks` of `target: rocks`, which may also be a local that stands for a pool.
    void bind_mark(syntax::Name& mark);

private:
    using Table = std::unordered_map<std::string_view, SymbolId>;
    struct Local {
        SymbolId symbol = 0;
        SymbolId hidden = 0; ///< The local that had its name before.
    };

    SymbolId add(SymbolKind kind, syntax::Name& name, std::size_t index);
    void declare(Table& table, SymbolKind kind, syntax::Name& name, std::size_t index);
    void declare_built_ins();
    void declare_pool(syntax::Pool& pool, std::size_t index);
    SymbolId find_callee(const Source& call, CallPosition position) const;
    void refuse_call(const syntax::Name& name);
    void refuse_unknown(const syntax::Name& name, std::string_view what);

    Resolved& resolved_;
    syntax::Reporter& reporter_;
    Table built_ins_; ///< The first of each name's forms.
    Table hosts_;
    Table scenes_;
    Table local_names_;
    std::vector<Local> locals_;
    std::unordered_set<std::string_view> unknown_names_;
};

} // namespace afterglow::vm::check
