#include "check/stages.hpp"

#include "afterglow/core/float_mode.hpp"
#include "check/emit/clear_guards.hpp"
#include "check/emit/emit_program.hpp"
#include "check/resolve/classic.hpp"
#include "check/sequences/lineage.hpp"
#include "syntax/parse.hpp"
#include "travel/travel.hpp"
#include "verify/implied_state.hpp"
#include "verify/verify.hpp"

namespace afterglow::vm {
namespace check {
namespace {

/// Verifies the code, adds what follows from it, and lays out the state.
void complete(bytecode::Code& code, Layout& layout, const Host& host, syntax::Reporter& reporter) {
    bytecode::verify(code, layout, host);
    if (travel::mark_travel(code, layout, host, reporter))
        bytecode::verify(code, layout, host);
    if (guard_clears(code, layout, host, reporter))
        bytecode::verify(code, layout, host);
    bytecode::complete_layout(layout, code, host);
}

void run_stages(Checked& checked, const CompileOptions& options, syntax::Reporter& reporter) {
    const Host& host = checked.resolved.host;
    Types& types = checked.types;
    if (checked.tree.classic)
        declare_classic_names(checked.tree, host);
    const Lineage* previous = options.previous ? options.previous->code->lineage.get() : nullptr;
    const Lineage none;
    Lineage lineage = follow_sequences(checked.tree, previous != nullptr ? *previous : none);

    resolve(checked.tree, checked.resolved, reporter);
    infer(checked.resolved, checked.sources, options, reporter, types);
    if (reporter.has_errors())
        return;
    bytecode::Code code = emit_program(checked.resolved, types, reporter);
    code.sources = checked.sources;
    complete(code, types.layout, host, reporter);
    if (reporter.has_errors())
        return;

    lineage.mixes_scenes = types.mixes_scenes;
    code.lineage = std::make_shared<const Lineage>(std::move(lineage));
    types.program.classic = checked.tree.classic;
    types.program.layout = std::make_shared<const Layout>(std::move(types.layout));
    types.program.code = std::make_shared<const bytecode::Code>(std::move(code));
    checked.program = std::make_shared<const Program>(std::move(types.program));
}

} // namespace

Checked::Checked(const GameFiles& files, std::string_view script, const Host& host,
                 const CompileOptions& options, Diagnostics& diagnostics)
    : resolved{tree, host} {
    const TickFloatMode mode;
    syntax::Reporter reporter(sources);
    try {
        tree = syntax::parse(files, script, host, sources, reporter);
        run_stages(*this, options, reporter);
    } catch (const syntax::Abandoned&) {
        program = nullptr;
    } catch (const Error& error) {
        diagnostics.add(error.at({files.display_name(script)}));
    }
    reporter.hand_over(diagnostics);
}

} // namespace check

std::shared_ptr<const Program> compile(const GameFiles& files, std::string_view script,
                                       const Host& host, Diagnostics& diagnostics,
                                       const CompileOptions& options) {
    return check::Checked(files, script, host, options, diagnostics).program;
}

} // namespace afterglow::vm
