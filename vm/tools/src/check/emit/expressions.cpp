#include "check/builtins.hpp"
#include "check/emit/writer.hpp"

#include <utility>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;

Expression write_inline(Writer& writer, const Symbol& symbol, const Body& facts) {
    const Body* const outer = std::exchange(writer.facts, &facts);
    Expression code = write_expression(writer, *symbol.definition);
    writer.facts = outer;
    return code;
}

Expression write_name(Writer& writer, const Source& source) {
    const Symbol& symbol = writer.script[source.name];
    const Place place = source.name.place;
    if (writer.fact(source).constant)
        return write_constant(writer, writer.fact(source));
    switch (symbol.kind) {
    case SymbolKind::built_in:
        return emit::node(builtins()[symbol.index].op, 0, place);
    case SymbolKind::host_function:
        return write_call(writer, source);
    case SymbolKind::variable:
        return emit::node(Op::variable, symbol.index, place);
    case SymbolKind::global_inline:
        return write_inline(writer, symbol, writer.emission.types.bodies[0]);
    case SymbolKind::local_inline:
        return write_inline(writer, symbol, writer.body);
    default: {
        Expression code = writer.locals[symbol.index];
        code.place = place;
        return code;
    }
    }
}

Expression write_operation(Writer& writer, const Source& source) {
    const Op op = source.op;
    Expression code{.op = op, .place = source.span.place};
    std::vector<Expression>& operands = code.operands;
    operands.reserve(source.operands.size());
    for (const Source& operand : source.operands)
        if (bytecode::is_logical(op) || (op == Op::select && operands.empty()))
            operands.push_back(write_condition(writer, operand));
        else // Of all operators, only `?:` can give an item.
            operands.push_back(as_kind(write_scalar(writer, operand), writer.fact(source).kind));
    if (!writer.script.tree.classic || (op != Op::equal && op != Op::not_equal))
        return emit::fold(std::move(code));
    Expression near = emit::nearly_equal(std::move(operands[0]), std::move(operands[1]));
    return op == Op::equal ? std::move(near) : maths(Op::logical_not, std::move(near));
}

Expression write_string(Writer& writer, const Source& source) {
    std::vector<bytecode::Piece> pieces(1);
    Expression code{.op = Op::string, .place = source.span.place};
    append_text(writer, source, pieces, code.operands);
    code.index = writer.emission.strings.add(std::move(pieces));
    if (code.operands.empty())
        return emit::constant(string_value(code.index));
    writer.draft.program.oldest_hashes = 2;
    return code;
}

Expression write_subscript(Writer& writer, const Source& source) {
    const Kind base = writer.fact(source.operands[0]).kind;
    Expression code{.op = source.operands.size() == 2 ? Op::element : Op::grid_element,
                    .index = base.index,
                    .place = source.span.place};
    Expression subject = write_expression(writer, source.operands[0]);
    if (!base.is(Sort::array)) {
        code.op = Op::character;
        code.operands.push_back(std::move(subject));
    }
    for (const Source& index : std::span(source.operands).subspan(1))
        code.operands.push_back(write_scalar(writer, index));
    return code;
}

Expression write_field(Writer& writer, const Source& source) {
    const std::uint32_t index = writer.fact(source).index;
    Expression owner = write_expression(writer, source.operands[0]);
    if (writer.fact(source.operands[0]).kind.is(Sort::item))
        return emit::node(Op::field, index, source.span.place, std::move(owner));
    owner.index += index; // A loop's details are a row of locals.
    return owner;
}

Expression write_by_kind(Writer& writer, const Source& source) {
    switch (source.kind) {
    case ExpressionKind::string:
        return write_string(writer, source);
    case ExpressionKind::name:
        return write_name(writer, source);
    case ExpressionKind::operation:
        return write_operation(writer, source);
    case ExpressionKind::call:
        return write_call(writer, source);
    case ExpressionKind::subscript:
        return write_subscript(writer, source);
    case ExpressionKind::field:
        return write_field(writer, source);
    default:
        return emit::constant(source.number);
    }
}

} // namespace

Expression write_expression(Writer& writer, const Source& source) {
    ++writer.emission.depth;
    Expression code = write_by_kind(writer, source);
    --writer.emission.depth;
    code.is_timed = writer.fact(source).is_timed;
    return code;
}

Expression write_scalar(Writer& writer, const Source& source) {
    const Kind kind = writer.fact(source).kind;
    if (kind.is(Sort::array))
        return emit::node(Op::element, kind.index, source.span.place, emit::constant(0));
    return write_expression(writer, source);
}

Expression write_condition(Writer& writer, const Source& source) {
    Expression test = write_scalar(writer, source);
    if (!writer.script.tree.classic || bytecode::is_comparison(test.op) ||
        bytecode::is_logical(test.op))
        return test;
    return emit::above_half(std::move(test));
}

Expression write_constant(Writer& writer, const Value& value) {
    Expression code = emit::constant(value.constant.value_or(0), value.kind.type());
    if ((value.holds & holds::string) != 0 && in_string_range(code.value))
        code.value =
            writer.emission.strings.value_of(writer.emission.types.strings.text_of(code.value));
    code.is_timed = value.is_timed;
    return code;
}

Expression as_kind(Expression code, Kind wanted) {
    if (wanted.is(Sort::item) && code.is_constant())
        return emit::constant(0, wanted.type());
    return code;
}

void number_literals(Writer& writer, const Source& source) {
    if (source.kind == ExpressionKind::string && source.operands.empty())
        writer.emission.strings.value_of(writer.script.tree.text_of(source));
    for (const Source& operand : source.operands)
        number_literals(writer, operand);
    if (const Symbol& callee = writer.script[source.name]; callee.is(SymbolKind::function)) {
        const std::span parameters = writer.script.tree.functions[callee.index].parameters;
        for (const syntax::Storage& omitted : parameters.subspan(source.operands.size()))
            write_constant(writer, writer.emission.types.holders[omitted.name.symbol]);
    }
}

void append_text(Writer& writer, const Source& part, std::vector<bytecode::Piece>& pieces,
                 std::vector<Expression>& values) {
    using bytecode::Insertion;
    const auto insert = [&](bytecode::Piece format, const Source& value) {
        if (writer.fact(value).kind.is(Sort::string) && format.insertion == Insertion::number &&
            !format.decimals && !format.zeros)
            format.insertion = Insertion::string;
        format.text = std::move(pieces.back().text);
        pieces.back() = std::move(format);
        pieces.emplace_back();
        values.push_back(write_scalar(writer, value));
    };
    if (part.kind != ExpressionKind::string)
        return insert({.insertion = Insertion::number}, part);
    std::size_t next = 0;
    for (const bytecode::Piece& piece : writer.script.tree.texts[part.text]) {
        pieces.back().text += piece.text;
        if (piece.insertion != Insertion::none)
            insert(piece, part.operands[next++]);
    }
}

} // namespace afterglow::vm::check
