#include "check/infer/infer.hpp"

#include "check/infer/declarations.hpp"
#include "check/infer/meanings.hpp"
#include "check/infer/rules.hpp"
#include "check/resolve/guesses.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

/// Other engines call functions of these names by themselves.
constexpr std::array<std::string_view, 8> callbacks_elsewhere = {
    "main", "init", "setup", "update", "draw", "_init", "_update", "_draw"};

void evaluate(Inference& inference, Constraint& constraint, bool reports) {
    Context context{inference, constraint.body};
    context.reports = reports;
    context.forcing = constraint.forcing;
    context.counts_nodes = !std::exchange(constraint.was_evaluated, true);
    if (const auto* statement = std::get_if<const syntax::Statement*>(&constraint.subject))
        check_statement(context, **statement);
    else if (const auto* test = std::get_if<const Source*>(&constraint.subject))
        check_scalar(context, **test);
    else
        probe_inline(context, *std::get<const Symbol*>(constraint.subject));
    constraint.fails = context.fails;
    constraint.postponed_depth = context.postponed_depth;
    constraint.calls = std::move(context.calls);
}

/// Evaluates the constraints that are due until there are none, and then forces one that has been
/// postponed, which may make others due.
void solve(Inference& inference) {
    Holders& holders = inference.types.holders;
    Worklist postponed;
    std::uint32_t forced = 0;
    do {
        if (Constraint& constraint = inference.constraints[forced]; constraint.postponed_depth) {
            if (std::exchange(constraint.forcing.passes_unknown, true))
                constraint.forcing.depth = *constraint.postponed_depth;
            holders.worklist.push(forced);
        }
        while ((holders.reader = holders.worklist.pop()) != 0) {
            Constraint& constraint = inference.constraints[holders.reader];
            evaluate(inference, constraint, false);
            if (constraint.postponed_depth && holders.reader != forced)
                postponed.push(holders.reader);
        }
        // Its further calls come after those in the bodies that it has just made.
        if (inference.constraints[forced].postponed_depth)
            postponed.push(forced);
    } while ((forced = postponed.pop()) != 0);
}

/// Marks the bodies that `roots` lead to, and reports the constraints in them that still fail.
void report_failures(Inference& inference, const std::vector<CallSite>& roots) {
    for (Body& body : inference.types.bodies)
        body.is_used = false;
    for (std::vector<CallSite> ahead(roots.rbegin(), roots.rend()); !ahead.empty();) {
        const CallSite call = ahead.back();
        ahead.pop_back();
        Body& body = inference.types.bodies[call.body];
        if (std::exchange(body.is_used, true))
            continue;
        body.first_call = call.place;
        const auto first_callee = std::ssize(ahead);
        for (std::uint32_t index = inference.first_constraints[call.body];
             index < inference.first_constraints[call.body + 1]; ++index) {
            Constraint& constraint = inference.constraints[index];
            if (constraint.fails)
                evaluate(inference, constraint, true);
            ahead.insert(ahead.end(), constraint.calls.begin(), constraint.calls.end());
        }
        std::reverse(ahead.begin() + first_callee, ahead.end());
    }
}

/// After `best = rok.next` has failed, so does each `best.x`, since nothing else made `best` an
/// item. To report only the cause, whatever is given a value that stayed pending is now made
/// unknown.
void report_causes(Inference& inference, const std::vector<CallSite>& roots) {
    syntax::Reporter& reporter = inference.reporter;
    const syntax::Reporter before = reporter;
    report_failures(inference, roots);
    if (!reporter.has_errors())
        return;
    const syntax::Reporter with_consequences = std::exchange(reporter, before);
    inference.is_settled = true;
    for (std::uint32_t constraint = 1; constraint < inference.constraints.size(); ++constraint)
        inference.types.holders.worklist.push(constraint);
    solve(inference);
    report_failures(inference, roots);
    if (!reporter.has_errors()) // As in `best = best.next`, which is its own cause.
        reporter = with_consequences;
}

/// The order decides the numbers of the string literals. See StringTable.
void work_out_declarations(Inference& inference) {
    declare_storage(inference);
    number_scenes(inference);
    number_assets(inference);
    apply_settings(inference);
    list_constants(inference);
    fill_storage(inference);
    fill_assets(inference);
    inference.types.declared_strings = inference.types.strings;
    for (const syntax::Function& function : inference.script.tree.functions)
        for (const syntax::Storage& parameter : function.parameters)
            default_value(inference, parameter);
}

} // namespace

void infer(const Resolved& script, const SourceMap& sources, const CompileOptions& options,
           syntax::Reporter& reporter, Types& types) {
    Inference inference{script, sources, options, reporter, types};
    inference.progress.resize(script.symbols.size());
    types.holders.add(script.symbols.size());
    std::vector<CallSite> roots;
    for (std::uint32_t routine = 0; routine < script.routines.size(); ++routine)
        if (script.routines[routine].function == nullptr)
            roots.push_back({inference.body_for(routine, {}, {}, 1)});
    work_out_declarations(inference);
    solve(inference);

    for (const syntax::Function& function : script.tree.functions) {
        const std::uint32_t routine = script[function.name].routine;
        const auto first = inference.bodies_by_arguments.lower_bound({routine, {}});
        if (first != inference.bodies_by_arguments.end() && first->first.first == routine)
            continue;
        if (std::ranges::count(callbacks_elsewhere, function.name.text) > 0) {
            reporter.warn(function.name.span(),
                          fmt::format("nothing calls `{}`", function.name.text),
                          "the statements at the top level run every tick, and `start { … }` once");
        }
        Context context{inference, &types.bodies.front()};
        context.reports = true;
        roots.push_back({body_of_unused(context, function)});
        solve(inference);
    }

    report_causes(inference, roots);
    if (!reporter.has_errors() && inference.report_unknown_value)
        inference.report_unknown_value();
    if (!reporter.has_errors())
        set_meanings(script, types, reporter);
}

std::string describe(const Resolved& script, Kind kind) {
    switch (kind.sort) {
    case Sort::unknown:
        return {};
    case Sort::string:
        return "a string";
    case Sort::item:
        return fmt::format("an item of `{}`", script.tree.pools[kind.index].name.text);
    case Sort::array:
        return fmt::format("the array `{}`", script.storage_of(kind.index).name.text);
    case Sort::pool:
        return fmt::format("the pool `{}`", script.tree.pools[kind.index].name.text);
    case Sort::details:
        return fmt::format("the details of `{}`", script.host.iterators[kind.index].name);
    default:
        return "a number";
    }
}

std::vector<std::string> field_names(const Resolved& script, Kind owner) {
    return owner.is(Sort::item) ? names_of(script.tree.pools[owner.index].fields)
                                : script.host.iterators[owner.index].details;
}

} // namespace afterglow::vm::check
