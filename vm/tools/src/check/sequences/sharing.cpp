#include "check/sequences/sharing.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

/// The local of the innermost loop over items of which there may be several.
std::optional<std::uint32_t> item_of_several(const Layout& layout, const FunctionDraft& function) {
    std::optional<std::uint32_t> item;
    for (const Construct& each : function.constructs)
        if (each.is_loop_over_items() && each.items > 0 &&
            layout.pools[function.locals[each.first_local].type.pool()].capacity > 1)
            item = each.first_local;
    return item;
}

void refuse_sharing(ProgramDraft& program, const SharedSequence& sequence, std::string note = {}) {
    program.reporter.error(
        {sequence.place}, "all the items of the loop would share this sequence's one place",
        fmt::format("write `sequence ({}) {{ … }}` to give each its own, or move it out "
                    "of the loop",
                    sequence.item),
        std::move(note));
}

} // namespace

void check_sharing(ProgramDraft& program, const FunctionDraft& function, Place sequence,
                   SharedSequence& own) {
    if (const std::optional<std::uint32_t> item = item_of_several(program.layout, function))
        refuse_sharing(program, {sequence, function.locals[*item].name});
    for (const bytecode::Local& parameter : std::span(function.locals).first(function.parameters))
        if (parameter.type.is_item() && own.place == 0)
            own = {sequence, parameter.name};
}

void check_sharing(ProgramDraft& program, const FunctionDraft& function, const Expression& call,
                   const SharedSequence& callees, SharedSequence& own) {
    for (const Expression& argument : call.operands) {
        if (callees.place == 0 || argument.op != Op::local ||
            !function.locals[argument.index].type.is_item())
            continue;
        if (argument.index == item_of_several(program.layout, function)) {
            refuse_sharing(program, callees,
                           "the loop calls it at " + program.reporter.line_of(call.place));
        } else if (argument.index < function.parameters) {
            own = callees;
        }
    }
}

} // namespace afterglow::vm::check
