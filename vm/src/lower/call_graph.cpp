#include "lower/call_graph.hpp"

#include "ir/function.hpp"

#include <algorithm>

namespace afterglow::vm::lower {
namespace {

using bytecode::Op;
using bytecode::StatementKind;

bool is_loop(StatementKind kind) {
    return kind == StatementKind::loop || kind == StatementKind::range_loop ||
           kind == StatementKind::pool_loop || kind == StatementKind::host_loop;
}

struct BodySurvey {
    std::vector<FunctionFacts>& all;
    FunctionFacts& facts;

    void visit(const bytecode::Expression& expression, bool in_loop) {
        ++facts.size;
        if (expression.op == Op::call) {
            facts.callees.push_back(expression.index);
            all[expression.index].repeated |= in_loop;
        }
        for (const bytecode::Expression& operand : expression.operands)
            visit(operand, in_loop);
    }

    void visit(const bytecode::Block& block, bool in_loop) {
        for (const bytecode::Statement& statement : block) {
            ++facts.size;
            if (statement.kind == StatementKind::store && statement.operands[0].op == Op::local)
                ++facts.stores[statement.operands[0].index];
            const bool repeats = in_loop || is_loop(statement.kind);
            for (const bytecode::Expression& operand : statement.operands)
                visit(operand, repeats);
            for (const bytecode::Block& inner : statement.blocks)
                visit(inner, repeats);
        }
    }
};

/// Tarjan's algorithm, with its own stack since calls may be chained to any length.
std::vector<std::vector<std::uint32_t>> find_components(const std::vector<FunctionFacts>& all) {
    struct Visit {
        std::uint32_t number = ir::none;
        std::uint32_t lowest = ir::none;
        std::uint32_t next_callee = 0;
        bool finished = false;
    };
    std::vector<Visit> visits(all.size());
    std::vector<std::uint32_t> path;
    std::vector<std::uint32_t> unfinished;
    std::vector<std::vector<std::uint32_t>> components;
    const auto enter = [&](std::uint32_t function) {
        visits[function].number = visits[function].lowest = unfinished.size();
        path.push_back(function);
        unfinished.push_back(function);
    };
    for (std::uint32_t root = 0; root < all.size(); ++root) {
        if (visits[root].number == ir::none)
            enter(root);
        while (!path.empty()) {
            Visit& visit = visits[path.back()];
            const std::vector<std::uint32_t>& callees = all[path.back()].callees;
            if (visit.next_callee < callees.size()) {
                const Visit& callee = visits[callees[visit.next_callee]];
                if (callee.number == ir::none) {
                    enter(callees[visit.next_callee]);
                    continue;
                }
                visit.lowest =
                    callee.finished ? visit.lowest : std::min(visit.lowest, callee.lowest);
                ++visit.next_callee;
                continue;
            }
            path.pop_back();
            if (visit.lowest == visit.number) {
                components.emplace_back(unfinished.begin() + visit.number, unfinished.end());
                unfinished.resize(visit.number);
                for (const std::uint32_t member : components.back())
                    visits[member].finished = true;
            }
        }
    }
    return components;
}

std::uint32_t size_with_calls(const bytecode::Expression& expression,
                              const std::vector<FunctionFacts>& facts) {
    std::uint32_t size = 1;
    if (expression.op == Op::call)
        size += std::min(facts[expression.index].inlined_size, max_inlined_size);
    for (const bytecode::Expression& operand : expression.operands)
        size += size_with_calls(operand, facts);
    return size;
}

} // namespace

std::vector<FunctionFacts> survey_calls(const bytecode::Code& code) {
    std::vector<FunctionFacts> all(code.functions.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index].stores.resize(code.functions[index].locals.size());
        BodySurvey{all, all[index]}.visit(code.functions[index].body, false);
    }

    const auto components = find_components(all);
    std::vector<std::uint32_t> heights(all.size());
    for (std::uint32_t component = 0; component < components.size(); ++component) {
        for (const std::uint32_t member : components[component])
            all[member].component = component;
        for (const std::uint32_t member : components[component]) {
            FunctionFacts& facts = all[member];
            facts.inlined_size = facts.size;
            for (const std::uint32_t index : facts.callees) {
                const FunctionFacts& callee = all[index];
                if (callee.component == component)
                    facts.recursive = facts.repeated = true;
                else if (callee.inlined_size <= max_inlined_size)
                    facts.inlined_size += callee.inlined_size;
                facts.needs_depth |= callee.needs_depth;
                heights[member] = std::max(heights[member], heights[index] + 1);
            }
            facts.counts_depth = facts.recursive || heights[member] > max_uncounted_calls;
            facts.needs_depth |= facts.counts_depth;
        }
    }
    return all;
}

std::uint32_t unrolled_size(const bytecode::Block& block, const std::vector<FunctionFacts>& facts,
                            std::uint32_t limit) {
    constexpr std::uint32_t usual_turns = 3;
    std::uint32_t size = 0;
    for (const bytecode::Statement& statement : block) {
        const bool is_range = statement.kind == StatementKind::range_loop;
        if (size >= limit || (is_loop(statement.kind) && !is_range))
            return limit + 1;
        ++size;
        for (const bytecode::Expression& operand : statement.operands)
            size += size_with_calls(operand, facts);
        for (const bytecode::Block& inner : statement.blocks) {
            const std::uint32_t copies = is_range ? usual_turns : 1;
            size += copies * unrolled_size(inner, facts, (limit - std::min(size, limit)) / copies);
        }
    }
    return size;
}

} // namespace afterglow::vm::lower
