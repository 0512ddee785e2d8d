#include "check/builtins.hpp"
#include "check/emit/writer.hpp"

#include <limits>

namespace afterglow::vm::check {
namespace {

Expression write_function_call(Writer& writer, const Source& call,
                               const syntax::Function& function) {
    Emission& emission = writer.emission;
    const std::uint32_t callee = writer.fact(call).index;
    Expression code{.op = Op::call, .place = call.name.place};
    for (std::size_t index = 0; index < function.parameters.size(); ++index) {
        const syntax::Storage& parameter = function.parameters[index];
        Expression argument;
        if (index < call.operands.size()) {
            argument = write_expression(writer, call.operands[index]);
        } else if (parameter.initial) {
            number_literals(writer, *parameter.initial);
            argument = write_constant(writer, emission.types.holders[parameter.name.symbol]);
        }
        if (const Kind kind = emission.types.bodies[callee].arguments[index]; !kind.is_static())
            code.operands.push_back(as_kind(std::move(argument), kind));
    }
    code.index = function_of(emission, callee);
    check_sharing(writer.draft, writer.function, code, emission.bodies[callee].shared_sequence,
                  writer.emitted.shared_sequence);
    return code;
}

Expression write_host_call(Writer& writer, const Source& call, std::uint32_t index) {
    const Function& function = writer.script.host.functions[index];
    const Place place = call.name.place;
    Expression code = emit::node(Op::host_call, index, place);
    code.operands = write_host_arguments(writer, call, function.parameters);
    if (function.answers.empty())
        return code;
    // The host gives an index into a hidden array of its answers.
    const std::uint32_t array = writer.draft.hidden_cell(function.name + ".answers", {}, 0).index;
    if (Array& answers = writer.draft.layout.arrays[array]; answers.rank == 0) {
        answers.rank = 1;
        answers.width = static_cast<std::uint32_t>(function.answers.size());
        for (const std::string& answer : function.answers)
            answers.initial.push_back(writer.emission.strings.value_of(answer));
    }
    return emit::node(Op::element, array, place, std::move(code));
}

Expression write_item(Writer& writer, const Source& source) {
    Expression item = write_expression(writer, source);
    item.type = writer.fact(source).kind.type();
    return item;
}

/// Those of the sequence that `done` or `restart` names.
SequenceCells named_cells(Writer& writer, const Source& call) {
    const Symbol& sequence = writer.script[call.operands[0].name];
    SequenceCells cells{writer.draft, writer.script.tree.sequences[sequence.index].identity};
    if (call.operands.size() == 2)
        cells.item = write_item(writer, call.operands[1]);
    return cells;
}

Expression write_message(Writer& writer, Op op, std::string opening, std::span<const Source> parts,
                         Place place) {
    std::vector<bytecode::Piece> pieces = {{.text = std::move(opening)}};
    Expression code{.op = op, .place = place};
    for (const Source& part : parts) {
        pieces.back().text += &part == parts.data() ? "" : " ";
        append_text(writer, part, pieces, code.operands);
    }
    code.index = writer.draft.add_message(std::move(pieces));
    return code;
}

Expression write_built_in(Writer& writer, const Source& call, const Builtin& builtin) {
    const std::span<const Source> given = call.operands;
    const Place place = call.name.place;
    switch (builtin.rule) {
    case Rule::length:
    case Rule::width:
    case Rule::height:
    case Rule::capacity: {
        Expression subject = write_expression(writer, given[0]);
        const std::optional<float> size = writer.fact(call).constant;
        return size ? emit::constant(*size)
                    : emit::node(Op::characters, 0, place, std::move(subject));
    }
    case Rule::of_pool:
    case Rule::clear:
        return emit::node(builtin.op, writer.fact(given[0]).kind.index, place);
    case Rule::alive:
    case Rule::remove:
        return syntax::is_literal_zero(given[0])
                   ? emit::constant(0)
                   : emit::node(builtin.op, 0, place, write_expression(writer, given[0]));
    case Rule::every:
        return writer.emission.timers.every(writer.function, call, write_scalar(writer, given[0]));
    case Rule::done:
        return named_cells(writer, call).is_done(place);
    case Rule::print:
        return write_message(writer, Op::print, "", given, place);
    default:
        break;
    }
    std::vector<Expression> arguments;
    arguments.reserve(given.size());
    for (const Source& argument : given)
        arguments.push_back(write_scalar(writer, argument));
    if (builtin.rule == Rule::slice && given.size() == 2)
        arguments.push_back(emit::constant(std::numeric_limits<float>::infinity()));
    return formula(builtin, std::move(arguments), place);
}

void write_assertion(Writer& writer, const Source& call, Block& into) {
    const std::span<const Source> text = std::span(call.operands).subspan(1);
    Expression failed = maths(Op::logical_not, write_condition(writer, call.operands[0]));
    Expression fault =
        text.empty() ? emit::node(Op::fail, 0, call.name.place)
                     : write_message(writer, Op::fail, "assertion failed: ", text, call.name.place);
    into.push_back(emit::when(std::move(failed), emit::call(std::move(fault))));
}

void write_fill(Writer& writer, const Source& call, Block& into) {
    const std::uint32_t array = writer.fact(call.operands[0]).kind.index;
    const Kind kind =
        writer.emission.types.holders[writer.script.storage_of(array).name.symbol].kind;
    Expression value = as_kind(write_scalar(writer, call.operands[1]), kind);
    const Expression index = emit::add_local(writer.function);
    if (!value.is_constant())
        value = writer.function.hold(std::move(value), kind.type(), into);
    into.push_back(emit::count_up(
        index.index, static_cast<float>(writer.draft.layout.arrays[array].size()),
        emit::store(emit::node(Op::element, array, call.name.place, index), std::move(value))));
}

void write_copy(Writer& writer, const Source& call, Block& into) {
    const std::uint32_t to = writer.fact(call.operands[0]).kind.index;
    const std::uint32_t from = writer.fact(call.operands[1]).kind.index;
    const Array& target = writer.draft.layout.arrays[to];
    const Array& origin = writer.draft.layout.arrays[from];
    const bool by_rows = target.rank == 2 && origin.rank == 2 && target.width != origin.width;
    const Expression y = by_rows ? emit::add_local(writer.function) : Expression{};
    const Expression x = emit::add_local(writer.function);
    const auto cell = [&](std::uint32_t array) {
        return by_rows ? emit::node(Op::grid_element, array, call.name.place, x, y)
                       : emit::node(Op::element, array, call.name.place, x);
    };
    const auto repeat = [](const Expression& counter, std::uint32_t first, std::uint32_t second,
                           Statement body) {
        return emit::count_up(counter.index, static_cast<float>(std::min(first, second)),
                              std::move(body));
    };
    const Statement store = emit::store(cell(to), cell(from));
    into.push_back(by_rows ? repeat(y, target.height, origin.height,
                                    repeat(x, target.width, origin.width, store))
                           : repeat(x, target.size(), origin.size(), store));
}

void write_teleport(Writer& writer, const Source& call, Block& into) {
    Expression item = write_item(writer, call.operands[0]);
    const bytecode::Type type = item.type;
    if (emit::has_effects(item))
        item = writer.function.hold(std::move(item), type, into);
    const Pool& pool = writer.draft.layout.pools[type.pool()];
    for (const std::string& name : writer.script.host.traced_fields) {
        if (const Field* field = pool.find_field(name)) {
            const Expression cell =
                emit::node(Op::field, static_cast<std::uint32_t>(field - pool.fields.data()),
                           call.name.place, item);
            into.push_back(emit::store(cell, cell));
            into.back().teleports = true;
        }
    }
}

void write_restart(Writer& writer, const Source& call, Block& into) {
    SequenceCells cells = named_cells(writer, call);
    if (cells.item)
        cells.item = writer.function.hold(*cells.item, cells.item->type, into);
    cells.restart(writer.function, call.name.place, into);
}

} // namespace

Expression write_call(Writer& writer, const Source& call) {
    const Symbol& callee = writer.script[call.name];
    if (callee.is(SymbolKind::function))
        return write_function_call(writer, call, writer.script.tree.functions[callee.index]);
    if (callee.is(SymbolKind::host_function))
        return write_host_call(writer, call, callee.index);
    return write_built_in(writer, call, builtins()[callee.index]);
}

void write_call_statement(Writer& writer, const Source& source, Block& into) {
    const Symbol& callee = writer.script[source.name];
    switch (callee.is(SymbolKind::built_in) ? builtins()[callee.index].rule : Rule::operation) {
    case Rule::assertion:
        return write_assertion(writer, source, into);
    case Rule::fill:
        return write_fill(writer, source, into);
    case Rule::copy:
        return write_copy(writer, source, into);
    case Rule::teleport:
        return write_teleport(writer, source, into);
    case Rule::restart:
        return write_restart(writer, source, into);
    default:
        into.push_back(emit::call(source.kind == syntax::ExpressionKind::call
                                      ? write_call(writer, source)
                                      : write_expression(writer, source)));
    }
}

std::vector<Expression> write_host_arguments(Writer& writer, const Source& call,
                                             const std::vector<Parameter>& parameters) {
    std::vector<Expression> arguments;
    arguments.reserve(parameters.size());
    for (const Source& given : call.operands) {
        const ParameterKind wanted = parameters[arguments.size()].kind;
        Expression code = wanted == ParameterKind::array ? write_expression(writer, given)
                                                         : write_scalar(writer, given);
        // Where the host wants text, a number is shown as it would be in a string.
        if (wanted == ParameterKind::string && !writer.fact(given).kind.is(Sort::string)) {
            code = emit::node(Op::shown, 0, given.span.place, std::move(code));
            writer.draft.program.oldest_hashes = 2;
        }
        arguments.push_back(std::move(code));
    }
    for (const Parameter& omitted : std::span(parameters).subspan(arguments.size()))
        arguments.push_back(emit::constant(omitted.fallback.value_or(0)));
    return arguments;
}

} // namespace afterglow::vm::check
