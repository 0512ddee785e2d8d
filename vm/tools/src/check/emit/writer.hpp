// What the functions that write code work with, and how they call one another.
#pragma once

#include "check/infer/infer.hpp"
#include "check/sequences/sharing.hpp"
#include "check/sequences/state_machine.hpp"
#include "check/sequences/timers.hpp"

namespace afterglow::vm::check {

/// Where a Body stands in the code.
struct Emitted {
    std::optional<std::uint32_t> function;
    SharedSequence shared_sequence;
};

/// For the whole program.
struct Emission {
    const Resolved& script;
    Types& types;
    ProgramDraft& draft;
    Timers timers{script.tree, draft};
    StringTable strings = types.declared_strings;
    std::vector<Emitted> bodies = std::vector<Emitted>(types.bodies.size());
    std::deque<std::uint32_t> deferred; ///< Bodies that have a number, but no code yet.
    std::uint32_t depth = 0;            ///< Of the statements and expressions being written.
};

/// For one function.
struct Writer {
    Emission& emission;
    const Body& body;
    Emitted& emitted;
    const Resolved& script = emission.script;
    ProgramDraft& draft = emission.draft;

    const Body* facts = &body; ///< Within a top-level `inline`, those of the first body.
    FunctionDraft function;
    std::vector<Expression> locals; ///< The code that reads each, by Symbol::index.
    std::unordered_map<std::uint32_t, std::uint32_t> stores; ///< How many each local has had.
    StateMachine* sequence = nullptr;                        ///< The innermost.

    const Fact& fact(const Source& source) const { return facts->facts[source.id]; }
    Value local_value(const Symbol& local) const {
        return emission.types.holders[body.holder_of(local)];
    }
};

// emit_program.cpp

/// The number of a body's function, which is written at the first call.
std::uint32_t function_of(Emission& emission, std::uint32_t body);

// expressions.cpp

Expression write_expression(Writer& writer, const Source& source);
/// In the classic dialect, an array stands for its first cell, and a test is true above a half.
Expression write_scalar(Writer& writer, const Source& source);
Expression write_condition(Writer& writer, const Source& source);
/// A constant that inference has worked out.
Expression write_constant(Writer& writer, const Value& value);
/// Gives a 0 that stands for "no item" its type.
Expression as_kind(Expression code, Kind wanted);
/// Numbers the literals in an expression whose code is not written at this point.
void number_literals(Writer& writer, const Source& source);
/// Adds a literal with its values, or one value, to a string or a printed line. The last of
/// `pieces` is always the one that is still open to more text.
void append_text(Writer& writer, const Source& part, std::vector<bytecode::Piece>& pieces,
                 std::vector<Expression>& values);

// calls.cpp

Expression write_call(Writer& writer, const Source& call);
void write_call_statement(Writer& writer, const Source& source, Block& into);
/// With the defaults filled in.
std::vector<Expression> write_host_arguments(Writer& writer, const Source& call,
                                             const std::vector<Parameter>& parameters);

// statements.cpp

void write_statements(Writer& writer, const syntax::Block& source, Block& into);

} // namespace afterglow::vm::check
