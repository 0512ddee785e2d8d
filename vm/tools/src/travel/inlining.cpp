#include "travel/inlining.hpp"

#include "bytecode/emit.hpp"

#include <utility>

namespace afterglow::vm::travel {
namespace {

namespace emit = bytecode::emit;

struct CalleeCopy {
    std::uint32_t first_local;
    std::uint32_t result;

    void renumber(bytecode::Expression& node) const {
        node.index += node.op == bytecode::Op::local ? first_local : 0;
        for (bytecode::Expression& operand : node.operands)
            renumber(operand);
    }

    /// `levels` counts the loops and blocks around `block`, which a `return` must now jump out of.
    void adapt(bytecode::Block& block, std::uint32_t levels) const {
        using bytecode::StatementKind;
        for (bytecode::Statement& statement : std::exchange(block, {})) {
            for (bytecode::Expression& operand : statement.operands)
                renumber(operand);
            statement.local += first_local;
            for (bytecode::Block& inner : statement.blocks)
                adapt(inner, levels + (statement.kind == StatementKind::branch ? 0 : 1));
            if (statement.kind != StatementKind::leave) {
                block.push_back(std::move(statement));
                continue;
            }
            for (bytecode::Expression& value : statement.operands)
                block.push_back(emit::store(emit::local(result), std::move(value)));
            block.push_back(emit::jump_out(levels));
        }
    }
};

} // namespace

bytecode::Block inline_call(bytecode::Expression call, const bytecode::Function& callee,
                            bytecode::Function& caller, std::uint32_t result) {
    const CalleeCopy copy{static_cast<std::uint32_t>(caller.locals.size()), result};
    caller.locals.insert(caller.locals.end(), callee.locals.begin(), callee.locals.end());
    bytecode::Block statements;
    for (std::uint32_t index = 0; index < call.operands.size(); ++index) {
        statements.push_back(
            emit::store(emit::local(copy.first_local + index), std::move(call.operands[index])));
    }
    statements.push_back({.kind = bytecode::StatementKind::block, .blocks = {callee.body}});
    copy.adapt(statements.back().blocks[0], 0);
    return statements;
}

} // namespace afterglow::vm::travel
