#include "check/emit/clear_guards.hpp"

#include "bytecode/text.hpp"
#include "code_builder.hpp"

#include <fmt/core.h>

#include <bitset>
#include <map>
#include <utility>

namespace afterglow::vm::check {
namespace {

using PoolSet = std::bitset<bytecode::max_pools>;

/// For each function, the pools that it or its callees may clear.
std::vector<PoolSet> find_cleared_pools(const bytecode::Code& code) {
    std::vector<PoolSet> cleared(code.functions.size());
    std::vector<std::vector<std::uint32_t>> callers(code.functions.size());
    std::vector<std::uint32_t> grown;
    for (std::uint32_t function = 0; function < code.functions.size(); ++function) {
        const auto note = [&](const Expression& node) {
            if (node.op == Op::clear) {
                cleared[function].set(node.index);
                grown.push_back(function);
            } else if (node.op == Op::call) {
                callers[node.index].push_back(function);
            }
        };
        for_each_statement(code.functions[function].body, [&](const Statement& statement) {
            for (const Expression& operand : statement.operands)
                for_each_node(operand, note);
        });
    }
    while (!grown.empty()) {
        const std::uint32_t callee = grown.back();
        grown.pop_back();
        for (const std::uint32_t caller : callers[callee]) {
            if ((cleared[callee] & ~cleared[caller]).any()) {
                cleared[caller] |= cleared[callee];
                grown.push_back(caller);
            }
        }
    }
    return cleared;
}

/// A pool gets up to two hidden variables. `looping` is 1 inside a loop over the pool, and a
/// `clear` faults if it finds that. `clears` counts how often the pool has been cleared. A local
/// that holds an item across a possible `clear` gets a stamp, which is that count when the local
/// was last set, and reads as a stale item once the two differ.
class ClearGuards {
public:
    ClearGuards(bytecode::Code& code, Layout& layout, const Host& host, syntax::Reporter& reporter)
        : code_(code), layout_(layout), host_(host), reporter_(reporter),
          cleared_(find_cleared_pools(code)) {}

    bool run() {
        for (std::size_t index = 0; index < code_.functions.size(); ++index)
            if (cleared_[index].any())
                guard_function(code_.functions[index], cleared_[index]);
        const auto precede = [&](const Statement& statement, Block& into) {
            if (statement.kind == StatementKind::call && statement.operands[0].op == Op::clear)
                precede_clear(statement.operands[0].index, statement.place, into);
        };
        for (std::size_t index = 0; index < code_.functions.size(); ++index)
            if (cleared_[index].any())
                emit::insert_before_each(code_.functions[index].body, precede);
        return !looping_.empty() || !clears_.empty();
    }

private:
    using Variables = std::map<std::uint32_t, std::uint32_t>;

    Expression variable(Variables& variables, std::uint32_t pool, std::string_view name) {
        const auto [entry, added] = variables.try_emplace(pool, layout_.arrays.size());
        if (added) {
            layout_.arrays.push_back(
                {.name = fmt::format("{}.{}", layout_.pools[pool].name, name), .hidden = true});
        }
        return emit::variable(entry->second);
    }
    Expression looping(std::uint32_t pool) { return variable(looping_, pool, "looping"); }
    Expression clears(std::uint32_t pool) { return variable(clears_, pool, "clears"); }

    void guard_function(bytecode::Function& function, const PoolSet& cleared) {
        function_ = &function;
        stamps_.clear();
        Block opening;
        for (std::uint32_t local = 0; local < function.parameters; ++local) {
            stamp_if_cleared(local, cleared);
            restamp(local, opening);
        }
        survey(function.body);
        rewrite(function.body);
        function.body.insert(function.body.begin(), opening.begin(), opening.end());
    }

    void stamp_if_cleared(std::uint32_t local, const PoolSet& cleared) {
        const bytecode::Type type = function_->locals[local].type;
        if (type.is_item() && cleared[type.pool()] && !stamps_.contains(local))
            stamps_[local] = emit::add_local(*function_).index;
    }

    void restamp(std::uint32_t local, Block& into) {
        if (const auto stamp = stamps_.find(local); stamp != stamps_.end()) {
            into.push_back(emit::store(emit::local(stamp->second),
                                       clears(function_->locals[local].type.pool())));
        }
    }

    /// The pools that evaluating `operands` in order may clear. In `f(rock, reset())` the item is
    /// worked out before the `clear` and lies in no local that could be stamped, so it is refused.
    PoolSet survey(const std::vector<Expression>& operands, bool in_order) {
        PoolSet later;
        for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand) {
            if (in_order && operand->type.is_item() && later[operand->type.pool()])
                refuse(*operand);
            later |= survey(operand->operands, operand->op != Op::select &&
                                                   operand->op != Op::logical_and &&
                                                   operand->op != Op::logical_or);
            if (operand->op == Op::call)
                later |= cleared_[operand->index];
            else if (operand->op == Op::clear)
                later.set(operand->index);
        }
        return later;
    }

    void refuse(const Expression& item) {
        if (!item.is_constant()) {
            reporter_.error({item.place},
                            fmt::format("a call beside this item may clear `{}`",
                                        layout_.pools[item.type.pool()].name),
                            "make that call first, and name its result with `let`");
        }
    }

    /// Finds the locals and loops that a `clear` may come upon, and returns the pools cleared.
    PoolSet survey(const Block& block) {
        PoolSet later;
        for (auto statement = block.rbegin(); statement != block.rend(); ++statement) {
            const bool stores = statement->kind == StatementKind::store;
            if (stores && statement->operands[0].op == Op::local)
                stamp_if_cleared(statement->operands[0].index, later);
            if (stores && statement->operands[1].type.is_item() &&
                survey(statement->operands[0].operands, true)[statement->operands[1].type.pool()])
                refuse(statement->operands[1]);
            PoolSet inside;
            for (const Block& inner : statement->blocks)
                inside |= survey(inner);
            for (const std::uint32_t pool : pools_of(*statement))
                if (inside[pool])
                    guarded_loops_[statement->local].push_back(pool);
            later |=
                inside | survey(statement->operands, statement->kind == StatementKind::host_loop);
        }
        return later;
    }

    std::vector<std::uint32_t> pools_of(const Statement& loop) const {
        std::vector<std::uint32_t> pools;
        if (loop.kind == StatementKind::pool_loop)
            pools.push_back(loop.index);
        else if (loop.kind == StatementKind::host_loop)
            for (std::size_t item = 0; item < host_.iterators[loop.index].items.size(); ++item)
                pools.push_back(function_->locals[loop.local + item].type.pool());
        return pools;
    }

    /// For a read of a stamped local. No item stays no item, and any other may become stale.
    void check_stamp(Expression& read) {
        const auto stamp = read.op == Op::local ? stamps_.find(read.index) : stamps_.end();
        if (stamp == stamps_.end())
            return;
        const Expression differs =
            maths(Op::not_equal, emit::local(stamp->second), clears(read.type.pool()));
        read = emit::node(Op::select, 0, read.place, maths(Op::logical_and, read, differs),
                          emit::constant(stale_item, read.type), read);
    }

    void rewrite(Block& block) {
        for (Statement& statement : std::exchange(block, {})) {
            const bool sets_local =
                statement.kind == StatementKind::store && statement.operands[0].op == Op::local;
            const std::uint32_t local = sets_local ? statement.operands[0].index : 0;
            for (Expression& operand : std::span(statement.operands).subspan(sets_local ? 1 : 0))
                for_each_node(operand, [&](Expression& node) { check_stamp(node); });
            const std::size_t outer = open_loops_.size();
            if (!pools_of(statement).empty())
                open_loop(statement, block);
            for (Block& inner : statement.blocks)
                rewrite(inner);
            if (statement.kind == StatementKind::leave && outer > 0) {
                for (Expression& result : statement.operands) {
                    const Expression held = emit::add_local(*function_, result.type);
                    block.push_back(emit::store(held, std::exchange(result, held)));
                }
                close_loops(0, block);
            }
            block.push_back(std::move(statement));
            close_loops(outer, block);
            open_loops_.resize(outer);
            if (sets_local)
                restamp(local, block);
        }
    }

    void open_loop(const Statement& loop, Block& into) {
        for (const std::uint32_t pool : std::exchange(guarded_loops_[loop.local], {})) {
            const Expression before = emit::add_local(*function_);
            into.push_back(emit::store(before, looping(pool)));
            into.push_back(emit::store(looping(pool), 1));
            open_loops_.emplace_back(pool, before.index);
        }
    }

    void close_loops(std::size_t first, Block& into) {
        for (std::size_t index = open_loops_.size(); index > first; --index) {
            const auto [pool, before] = open_loops_[index - 1];
            into.push_back(emit::store(looping(pool), emit::local(before)));
        }
    }

    void precede_clear(std::uint32_t pool, Place place, Block& into) {
        if (looping_.contains(pool)) {
            const auto message = static_cast<std::uint32_t>(code_.messages.size());
            code_.messages.push_back(bytecode::make_text({{fmt::format(
                "`{}` is cleared inside a loop over it", layout_.pools[pool].name)}}));
            into.push_back(
                emit::when(looping(pool), emit::call(emit::node(Op::fail, message, place))));
        }
        if (clears_.contains(pool)) {
            into.push_back(emit::store(clears(pool), 1, Op::add));
            into.push_back(emit::store(clears(pool), 0x1p24F, Op::modulo));
        }
    }

    bytecode::Code& code_;
    Layout& layout_;
    const Host& host_;
    syntax::Reporter& reporter_;
    std::vector<PoolSet> cleared_;
    Variables looping_;
    Variables clears_;

    bytecode::Function* function_ = nullptr;
    Variables stamps_;
    std::map<std::uint32_t, std::vector<std::uint32_t>> guarded_loops_; ///< By their first local.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> open_loops_;   ///< Pool, and saved flag.
};

} // namespace

bool guard_clears(bytecode::Code& code, Layout& layout, const Host& host,
                  syntax::Reporter& reporter) {
    return ClearGuards(code, layout, host, reporter).run();
}

} // namespace afterglow::vm::check
