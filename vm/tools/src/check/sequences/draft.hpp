// The program and the function that are being written, as far as sequences and timers add to them.
#pragma once

#include "afterglow/vm/program.hpp"
#include "code_builder.hpp"
#include "syntax/reporter.hpp"

#include <map>

namespace afterglow::vm::check {

struct ProgramDraft {
    Program& program;
    Layout& layout;
    syntax::Reporter& reporter;
    bytecode::Code code;
    /// Their indexes, by the type of the item that has them and then by name.
    std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> hidden_cells;

    /// A variable of the compiler's own, or with `item` a field of that item, whose `type` must be
    /// set. It is added to the layout when first named, and a reload carries it over by that name.
    Expression hidden_cell(const std::string& name, const std::optional<Expression>& item,
                           Place place, bytecode::Type type = {});
    Meaning& meaning_of(const Expression& hidden_cell);
    std::uint32_t add_function(bytecode::Function function);
    std::uint32_t add_message(std::vector<bytecode::Piece> pieces);
};

/// A statement that a jump can leave.
struct Construct {
    enum class What : std::uint8_t { loop, waiting_loop, pool_loop, host_loop, sequence };
    What what = What::loop;
    std::uint32_t first_local = 0; ///< Those from here on are its own.
    std::uint32_t items = 0;       ///< How many of the first of them hold its items.
    std::uint32_t identity = 0;    ///< Of a sequence.

    bool is_loop_over_items() const { return what == What::pool_loop || what == What::host_loop; }
};

struct FunctionDraft : bytecode::Function {
    bool is_called = false;            ///< So it may run many times in a tick.
    std::vector<Construct> constructs; ///< Around the code at hand, the outermost first.

    std::uint32_t next_local() const { return static_cast<std::uint32_t>(locals.size()); }
    /// A read of a local, with its type.
    Expression read(std::uint32_t local) const {
        return {.op = Op::local, .type = locals[local].type, .index = local};
    }

    /// Evaluates `value` once, at the end of `into`, and gives the local that keeps it.
    Expression hold(Expression value, bytecode::Type type, Block& into) {
        Expression local = emit::add_local(*this, type);
        into.push_back(emit::store(local, std::move(value)));
        return local;
    }
    /// How many constructs out the innermost one is that passes `test`, if any does.
    template <typename Test>
    std::optional<std::uint32_t> levels_to(const Test& test) const {
        const auto found = std::find_if(constructs.rbegin(), constructs.rend(), test);
        if (found == constructs.rend())
            return std::nullopt;
        return static_cast<std::uint32_t>(found - constructs.rbegin());
    }
};

} // namespace afterglow::vm::check
