#include "check/emit/emit_program.hpp"

#include "bytecode/text.hpp"
#include "check/emit/writer.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

/// A function is written at its first call, unless the calls that led there are already this deep
/// on the C++ stack. Then it is deferred.
constexpr std::uint32_t eager_depth = 120;

void write_function(Emission& emission, std::uint32_t index) {
    const Body& body = emission.types.bodies[index];
    const Routine& routine = emission.script.routines[body.routine];
    Writer writer{emission, body, emission.bodies[index]};
    writer.locals.resize(routine.locals);
    FunctionDraft& function = writer.function;
    if (const syntax::Function* source = routine.function) {
        function.name = source->name.text;
        function.place = source->name.place;
        function.is_called = true;
        function.result = emission.types.holders[body.result].kind.type();
        for (std::size_t local = 0; local < body.arguments.size(); ++local) {
            const syntax::Storage& parameter = source->parameters[local];
            if (parameter.initial)
                number_literals(writer, *parameter.initial);
            if (const Kind kind = body.arguments[local]; !kind.is_static())
                writer.locals[local] = emit::add_local(function, kind.type(), parameter.name.text);
        }
        function.parameters = function.next_local();
    }
    write_statements(writer, *routine.body, function.body);
    emission.draft.code.functions[writer.emitted.function.value_or(0)] = std::move(function);
}

/// The `goto` that each run of `block` comes to, if that is plain to see.
const Expression* certain_goto(const Block& block) {
    for (const Statement& statement : block) {
        const std::vector<Expression>& operands = statement.operands;
        if (statement.kind == StatementKind::call && operands[0].op == Op::enter)
            return operands.data();
        if (any_statement(statement, [](auto& each) { return each.kind == StatementKind::leave; }))
            break;
        if (statement.kind == StatementKind::branch && operands[0].is_constant() &&
            operands[0].value != 0) {
            if (const Expression* inner = certain_goto(statement.blocks[0]))
                return inner;
        }
    }
    return nullptr;
}

/// `next_body` is that of the section's first routine, and is moved past its last.
bytecode::Entry write_section(Emission& emission, const syntax::Section& section,
                              std::uint32_t& next_body) {
    std::vector<bytecode::Function>& functions = emission.draft.code.functions;
    const bool top = section.name.text.empty();
    const std::string name = top ? "the top level" : fmt::format("scene {}", section.name.text);
    const auto write_next = [&](std::string title, Place place) {
        const std::uint32_t index = function_of(emission, next_body);
        functions[index].name = std::move(title);
        functions[index].place = place;
        return index;
    };

    bytecode::Entry entry;
    Block all_starts;
    for (const syntax::Statement& start : section.starts) {
        const std::uint32_t index = write_next(top ? "start" : "start of " + name, start.place);
        if (const Expression* jump = top ? certain_goto(functions[index].body) : nullptr) {
            emission.draft.reporter.error(
                {jump->place},
                "this `goto` would never end: the top-level `start` runs again for each scene",
                "declare that scene first to begin with it, or write `if (tick == 0) goto …;`");
        }
        all_starts.push_back(emit::call(emit::node(Op::call, index, start.place)));
        entry.start = index;
        ++next_body;
    }
    if (section.starts.size() > 1)
        entry.start = emission.draft.add_function({.name = name, .body = std::move(all_starts)});
    if (!section.tick.empty())
        entry.tick = write_next(name, top ? section.tick[0].place : section.name.place);
    ++next_body;
    return entry;
}

} // namespace

std::uint32_t function_of(Emission& emission, std::uint32_t body) {
    if (const std::optional<std::uint32_t> known = emission.bodies[body].function)
        return *known;
    const std::uint32_t index = emission.draft.add_function({});
    emission.bodies[body].function = index;
    if (emission.depth < eager_depth)
        write_function(emission, body);
    else
        emission.deferred.push_back(body);
    return index;
}

bytecode::Code emit_program(const Resolved& script, Types& types, syntax::Reporter& reporter) {
    ProgramDraft draft{types.program, types.layout, reporter};
    Emission emission{script, types, draft};
    bytecode::Code& code = draft.code;
    code.messages.push_back(bytecode::failed_assertion());
    std::uint32_t next_body = 1;
    code.top = write_section(emission, script.tree.top, next_body);
    for (const syntax::Section& scene : script.tree.scenes)
        code.scenes.push_back(write_section(emission, scene, next_body));
    for (; !emission.deferred.empty(); emission.deferred.pop_front())
        write_function(emission, emission.deferred.front());
    code.strings = emission.strings.strings();
    return std::move(code);
}

} // namespace afterglow::vm::check
