#include "travel/inlining.hpp"

#include "code_builder.hpp"

#include <utility>

namespace afterglow::vm::travel {
namespace {

struct CalleeCopy {
    std::uint32_t first_local;
    std::uint32_t result;

    void renumber(Expression& node) const { node.index += node.op == Op::local ? first_local : 0; }

    /// `levels` counts the loops and blocks around `block`, which a `return` must now jump out of.
    void adapt(Block& block, std::uint32_t levels) const {
        for (Statement& statement : std::exchange(block, {})) {
            for (Expression& operand : statement.operands)
                for_each_node(operand, [&](Expression& node) { renumber(node); });
            statement.local += first_local;
            for (Block& inner : statement.blocks)
                adapt(inner, levels + (statement.kind == StatementKind::branch ? 0 : 1));
            if (statement.kind != StatementKind::leave) {
                block.push_back(std::move(statement));
                continue;
            }
            for (Expression& value : statement.operands)
                block.push_back(emit::store(emit::local(result), std::move(value)));
            block.push_back(emit::jump_out(levels));
        }
    }
};

} // namespace

Block inline_call(Expression call, const bytecode::Function& callee, bytecode::Function& caller,
                  std::uint32_t result) {
    const CalleeCopy copy{static_cast<std::uint32_t>(caller.locals.size()), result};
    caller.locals.insert(caller.locals.end(), callee.locals.begin(), callee.locals.end());
    Block statements;
    for (std::uint32_t index = 0; index < call.operands.size(); ++index) {
        statements.push_back(
            emit::store(emit::local(copy.first_local + index), std::move(call.operands[index])));
    }
    statements.push_back({.kind = StatementKind::block, .blocks = {callee.body}});
    copy.adapt(statements.back().blocks[0], 0);
    return statements;
}

} // namespace afterglow::vm::travel
