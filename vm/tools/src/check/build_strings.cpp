#include "check/builder.hpp"

#include "bytecode/text.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <limits>

namespace afterglow::vm::check {
namespace {

using bytecode::Insertion;
using bytecode::Piece;

/// The last of `pieces` is always the one that is still open to more text.
void close_piece(std::vector<Piece>& pieces, Piece format) {
    format.text = std::move(pieces.back().text);
    pieces.back() = std::move(format);
    pieces.emplace_back();
}

} // namespace

void Builder::insert(Piece piece, const Source& source, std::vector<Piece>& pieces,
                     std::vector<Expression>& values) {
    if (values.size() == bytecode::max_operands) {
        reporter_.error(source.span, fmt::format("a string or a printed line may have {} values",
                                                 bytecode::max_operands));
    }
    Value value = scalar(source);
    if (value.kind.is(Sort::string) && piece.insertion == Insertion::number && !piece.decimals &&
        !piece.zeros)
        piece.insertion = Insertion::string;
    close_piece(pieces, std::move(piece));
    values.push_back(std::move(value.code));
}

void Builder::append_text(const Source& source, std::vector<Piece>& pieces,
                          std::vector<Expression>& values) {
    if (source.kind != syntax::ExpressionKind::string) {
        insert({.insertion = Insertion::number}, source, pieces, values);
        return;
    }
    std::size_t next = 0;
    for (const Piece& piece : tree_.texts[source.text]) {
        compilation_.count_nodes(source.span.place, piece.text.size() / 16);
        pieces.back().text += piece.text;
        if (piece.insertion != Insertion::none)
            insert(piece, source.operands[next++], pieces, values);
    }
}

Value Builder::string(const Source& source) {
    std::vector<Piece> pieces(1);
    Expression code{.op = Op::string, .place = source.span.place};
    append_text(source, pieces, code.operands);
    if (code.operands.empty()) {
        code = emit::constant(string_value(compilation_.strings.add(std::move(pieces))));
    } else if (!probing_) {
        code.index = compilation_.strings.add(std::move(pieces));
        compilation_.program.oldest_hashes = 2;
    }
    return {{Sort::string}, std::move(code)};
}

bool Builder::may_be_string(const Value& value) {
    return value.kind.is(Sort::string) ||
           (value.kind.is(Sort::number) && value.holder.place != 0 &&
            compilation_.inference.contents().may_hold_strings(value.holder));
}

Expression Builder::as_text(const Source& source) {
    Value value = scalar(source);
    const bool is_text = !value.kind.is(Sort::number);
    Expression code = as_number(std::move(value), source);
    if (is_text)
        return code;
    compilation_.program.oldest_hashes = 2;
    return emit::node(Op::shown, 0, source.span.place, std::move(code));
}

Value Builder::string_length(const Source& call, Value string) {
    if (string.code.is_constant()) {
        const std::string text = compilation_.text_of(string.code);
        return number_value(emit::constant(
            static_cast<float>(utf8::unchecked::distance(text.begin(), text.end()))));
    }
    return number_value(emit::node(Op::characters, 0, call.name.place, std::move(string.code)));
}

Value Builder::character_of(const Source& subscript, Value string) {
    return number_value(emit::node(Op::character, 0, subscript.span.place, std::move(string.code),
                                   number(subscript.operands[1])));
}

Value Builder::slice(const Source& call) {
    Value string = scalar(call.operands[0]);
    if (!may_be_string(string))
        mismatch(call.operands[0], "a string", string.kind);
    Expression from = number(call.operands[1]);
    Expression to = call.operands.size() > 2
                        ? number(call.operands[2])
                        : emit::constant(std::numeric_limits<float>::infinity());
    return {{Sort::string},
            emit::node(Op::slice, 0, call.name.place, std::move(string.code), std::move(from),
                       std::move(to))};
}

Expression Builder::message(Op op, std::string opening, std::span<const Source> parts,
                            Place place) {
    std::vector<Piece> pieces = {{.text = std::move(opening)}};
    Expression code{.op = op, .place = place};
    for (const Source& part : parts) {
        pieces.back().text += &part == parts.data() ? "" : " ";
        append_text(part, pieces, code.operands);
    }
    code.index = static_cast<std::uint32_t>(compilation_.code.messages.size());
    compilation_.code.messages.push_back(bytecode::make_text(std::move(pieces)));
    return code;
}

} // namespace afterglow::vm::check
