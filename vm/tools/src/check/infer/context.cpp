#include "check/infer/context.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

/// In the order of the source, so that a local is defined before it is read.
void add_constraints(Inference& inference, Body& body, const syntax::Block& block) {
    for (const syntax::Statement& statement : block) {
        std::span<const syntax::Block> blocks = statement.blocks;
        if (statement.kind == syntax::StatementKind::loop) {
            add_constraints(inference, body, blocks[0]);
            blocks = blocks.subspan(1);
        }
        // A long chain of `else if` would be slow to evaluate anew for each thing that it reads.
        if (statement.kind == syntax::StatementKind::branch)
            for (const Source& test : statement.expressions)
                inference.constraints.push_back({&body, &test});
        else
            inference.constraints.push_back({&body, &statement});
        for (const syntax::Block& inner : blocks)
            add_constraints(inference, body, inner);
    }
}

} // namespace

std::uint32_t Inference::body_for(std::uint32_t routine, std::vector<Kind> arguments,
                                  std::optional<Kind> result, Place call) {
    const auto [entry, added] =
        bodies_by_arguments.try_emplace({routine, std::move(arguments)}, types.bodies.size());
    if (!added)
        return entry->second;
    const Routine& source = script.routines[routine];
    Holders& holders = types.holders;
    Body& body =
        types.bodies.emplace_back(Body{routine, entry->first.second, holders.add(1 + source.locals),
                                       std::vector<Fact>(source.expressions)});
    if (result)
        holders.define(body.result, value_of(*result));
    else
        holders.open(body.result);
    for (std::uint32_t index = 0; index < body.arguments.size(); ++index)
        holders.define(body.result + 1 + index, value_of(body.arguments[index]));

    if (source.body != nullptr)
        add_constraints(*this, body, *source.body);
    else
        for (const syntax::Definition& each : script.tree.inlines)
            constraints.push_back({&body, &script[each.name]});
    const std::uint32_t first = first_constraints.back();
    first_constraints.push_back(static_cast<std::uint32_t>(constraints.size()));
    for (std::uint32_t constraint = first; constraint < constraints.size(); ++constraint)
        holders.worklist.push(constraint);
    count_nodes(call, source.expressions + body.arguments.size() + constraints.size() - first);
    return entry->second;
}

bool Context::fail_at(Place place) {
    fails = true;
    return reports && !inference.reporter.would_drop(place);
}

void Context::error(syntax::Span span, std::string message, std::string hint) {
    if (fail_at(span.place))
        inference.reporter.error(span, std::move(message), std::move(hint));
}

Value Context::mismatch(const Source& source, std::string_view wanted, Kind found,
                        std::string_view hint) {
    if (found.is(Sort::unknown))
        return {found};
    if (fail_at(source.span.place)) {
        const bool is_called = body->first_call != 0 && !body->arguments.empty();
        inference.reporter.error(
            source.span, fmt::format("expected {}, found {}", wanted, describe(script, found)),
            std::string(hint),
            is_called ? fmt::format("in `{}`, as called at {}",
                                    script.routines[body->routine].function->name.text,
                                    inference.reporter.line_of(body->first_call))
                      : "");
    }
    // What seems to be a number may yet turn out to be a string or an item.
    return {found.is_plain() ? pending_kind : unknown_kind};
}

} // namespace afterglow::vm::check
