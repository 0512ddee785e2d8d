#include "check/builder.hpp"
#include "check/usage.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

/// Rewrites `local = a; loop` as a range loop, if `loop` has that shape.
bool make_range(Statement& first, Statement& loop) {
    Expression& test = loop.operands[0];
    if (first.kind != StatementKind::store || first.operands[0].op != Op::local ||
        loop.blocks[1].size() != 1 || test.op < Op::less || test.op > Op::greater_equal)
        return false;
    const Expression& counter = first.operands[0];
    const Statement& step = loop.blocks[1][0];
    if (step.kind != StatementKind::store || (step.op != Op::add && step.op != Op::subtract) ||
        !emit::same(step.operands[0], counter) || !step.operands[1].is_constant() ||
        !emit::same(test.operands[0], counter) ||
        emit::reads_local(test.operands[1], counter.index))
        return false;
    const float stride = step.op == Op::add ? step.operands[1].value : -step.operands[1].value;
    Statement range{.kind = StatementKind::range_loop,
                    .op = test.op,
                    .local = counter.index,
                    .place = loop.place};
    range.operands.push_back(std::move(first.operands[1]));
    range.operands.push_back(std::move(test.operands[1]));
    range.operands.push_back(emit::constant(stride));
    range.blocks.push_back(std::move(loop.blocks[0]));
    first = std::move(range);
    return true;
}

} // namespace

void Builder::loop(const syntax::Statement& source, Block& into) {
    const std::uint32_t outer = scope_.size();
    const auto first_local = static_cast<std::uint32_t>(function_.locals.size());
    Block first;
    for (const syntax::Statement& part : source.blocks[0])
        statement(part, first, resumes(source));
    const bool declares_last = scope_.size() > outer && !first.empty() &&
                               emit::same(first.back().operands[0], scope_.all().back().value.code);

    Statement loop{.kind = StatementKind::loop, .place = source.place};
    loop.operands.push_back(condition(source.expressions[0]));
    constructs_.push_back({Construct::What::loop, {}, first_local, resumes(source)});
    loop.blocks.push_back(block(source.blocks[1]));
    in_step_ = true;
    loop.blocks.push_back(block(source.blocks[2]));
    in_step_ = false;
    constructs_.pop_back();

    if (resumes(source)) {
        loop.operands[0] = unless_resuming(std::move(loop.operands[0]));
        if (!first.empty())
            into.push_back(when_not_resuming(std::move(first)));
        into.push_back(std::move(loop));
    } else {
        const bool counts = declares_last && scope_.all().back().stores == 1;
        if (!counts || !make_range(first.back(), loop))
            first.push_back(std::move(loop));
        std::ranges::move(first, std::back_inserter(into));
    }
    scope_.shrink(outer);
}

std::optional<std::vector<Kind>> Builder::begin_each(const syntax::Statement& source,
                                                     Statement& loop) {
    const Source& over = source.expressions[0];
    const std::size_t variables = source.expressions.size() - 1;
    const Global* global = over.kind == syntax::ExpressionKind::call
                               ? compilation_.find_in_host(over.name.text)
                               : nullptr;
    if (global == nullptr || global->what != Global::What::host_iterator) {
        const Value pool = expression(over);
        if (!pool.kind.is(Sort::pool)) {
            mismatch(over, "a pool", pool.kind,
                     pool.kind.is(Sort::array) ? "write `for (let i = 0; i < len(array); i += 1)`"
                                               : "count with `for (let i = 0; i < n; i += 1)`");
            return std::nullopt;
        }
        if (variables > 1) {
            reporter_.error(source.expressions[2].span, "a loop over a pool has one variable");
            return std::nullopt;
        }
        loop.index = pool.kind.index;
        return std::vector{item_of(pool)};
    }

    const Iterator& iterator = compilation_.host.iterators[global->index];
    std::optional<std::vector<Value>> arguments =
        host_arguments(over.name.text, over.operands, iterator.parameters);
    if (!arguments) {
        wrong_count(over.name, over.operands, fmt::format("`{}`", usage(iterator)));
        return std::nullopt;
    }
    std::vector<Kind> kinds;
    kinds.reserve(iterator.items.size() + 1);
    for (const std::uint8_t argument : iterator.items)
        kinds.push_back(item_of((*arguments)[argument]));
    if (!iterator.details.empty())
        kinds.push_back({Sort::details, global->index});
    if (variables < iterator.items.size() || variables > kinds.size()) {
        reporter_.error(source.expressions[1].span,
                        fmt::format("`{}` does not give {} variable{}", iterator.name, variables,
                                    variables == 1 ? "" : "s"),
                        fmt::format("it is `{}`", usage(iterator)));
        return std::nullopt;
    }
    loop.kind = StatementKind::host_loop;
    loop.index = global->index;
    for (Value& argument : *arguments)
        loop.operands.push_back(std::move(argument.code));
    return kinds;
}

void Builder::each(const syntax::Statement& source, Block& into) {
    const std::span<const Source> variables = std::span(source.expressions).subspan(1);
    Statement loop{.kind = StatementKind::pool_loop, .place = source.place};
    const std::vector<Kind> kinds =
        begin_each(source, loop).value_or(std::vector(variables.size(), unknown_kind));
    const std::uint32_t outer = scope_.size();
    loop.local = static_cast<std::uint32_t>(function_.locals.size());
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        const syntax::Name name = index < variables.size() ? variables[index].name : syntax::Name{};
        const Expression first = emit::local(static_cast<std::uint32_t>(function_.locals.size()));
        if (kinds[index].is(Sort::details))
            for (const std::string& detail : compilation_.host.iterators[loop.index].details)
                add_local(name.text.empty() ? "" : fmt::format("{}.{}", name.text, detail), {});
        else
            add_local(name.text, kinds[index]);
        if (const auto earlier = scope_.find(name.text, scope_.size());
            earlier && *earlier >= outer)
            reporter_.error(name.span(), fmt::format("`{}` is declared twice", name.text));
        scope_.add({.name = name, .value = {kinds[index], first}, .fixed = true});
    }
    constructs_.push_back(
        {Construct::What::each,
         loop.kind == StatementKind::pool_loop ? std::optional(loop.local) : std::nullopt,
         loop.local});
    loop.blocks.push_back(block(source.blocks[0]));
    constructs_.pop_back();
    scope_.shrink(outer);
    into.push_back(std::move(loop));
}

void Builder::jump(const syntax::Statement& source, Block& into) {
    const bool breaks = source.kind == syntax::StatementKind::break_loop;
    for (std::uint32_t levels = 0; levels < constructs_.size(); ++levels) {
        if (constructs_[constructs_.size() - 1 - levels].what != Construct::What::sequence) {
            into.push_back({.kind = breaks ? StatementKind::jump_out : StatementKind::jump_next,
                            .index = levels,
                            .place = source.place});
            return;
        }
    }
    reporter_.error({source.place},
                    fmt::format("`{}` stands only inside a loop", breaks ? "break" : "continue"));
}

} // namespace afterglow::vm::check
