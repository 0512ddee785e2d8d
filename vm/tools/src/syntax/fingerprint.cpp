#include "syntax/fingerprint.hpp"

#include <bit>

namespace afterglow::vm::syntax {

std::uint64_t combine(std::uint64_t first, std::uint64_t second) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return (std::rotl(first, 23) ^ second) * golden_ratio + 1;
}

std::uint64_t fingerprint(std::string_view name) {
    return std::hash<std::string_view>()(name);
}

std::uint64_t fingerprint(const Tree& tree, const Expression& expression) {
    std::uint64_t print = combine(static_cast<std::uint64_t>(expression.kind),
                                  static_cast<std::uint64_t>(expression.op));
    print = combine(print, std::bit_cast<std::uint32_t>(expression.number));
    print = combine(print, fingerprint(expression.name.text));
    if (expression.kind == ExpressionKind::string)
        for (const bytecode::Piece& piece : tree.texts[expression.text])
            print = combine(print, fingerprint(piece.text));
    for (const Expression& operand : expression.operands)
        print = combine(print, fingerprint(tree, operand));
    return print;
}

std::uint64_t fingerprint(const Tree& tree, const Statement& statement) {
    std::uint64_t print =
        combine(static_cast<std::uint64_t>(statement.kind),
                static_cast<std::uint64_t>(statement.op.value_or(bytecode::Op::constant)));
    print = combine(print, statement.is_landing ? 0 : fingerprint(statement.name.text));
    for (const Expression& expression : statement.expressions)
        print = combine(print, fingerprint(tree, expression));
    for (const Block& block : statement.blocks)
        print = combine(print, fingerprint(tree, block));
    return print;
}

std::uint64_t fingerprint(const Tree& tree, const Block& block) {
    std::uint64_t print = 0;
    for (const Statement& statement : block)
        print = combine(print, fingerprint(tree, statement));
    return print;
}

} // namespace afterglow::vm::syntax
