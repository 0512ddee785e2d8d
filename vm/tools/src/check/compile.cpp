#include "afterglow/core/float_mode.hpp"
#include "afterglow/vm/compiler.hpp"
#include "check/classic.hpp"
#include "check/clear_guards.hpp"
#include "check/compilation.hpp"
#include "check/lineage.hpp"
#include "check/meanings.hpp"
#include "syntax/parse.hpp"
#include "travel/travel.hpp"
#include "verify/implied_state.hpp"
#include "verify/verify.hpp"

namespace afterglow::vm {
namespace {

constexpr int max_passes = 6;

void report_doubtful_move(syntax::Reporter& reporter, Place place) {
    reporter.error({place}, "cannot tell whether this move travels or wraps",
                   "to hit nothing on the way, write `s.x = wrap(s.x, low, high);`, or `let step = "
                   "…; s.x += step; teleport(s);`. To hit what is on the way, write `let step = …; "
                   "s.x += step;`");
}

/// Verifies what a pass made, adds what follows from it, and lays out the state.
std::shared_ptr<const Program> finish(check::Compilation& pass) {
    const auto verify_if = [&](bool changed) {
        if (changed)
            bytecode::verify(pass.code, pass.layout, pass.host);
    };
    pass.code.sources = pass.sources;
    verify_if(true);
    verify_if(travel::mark_travel(pass.code, pass.layout, pass.host, [&](Place place) {
        report_doubtful_move(pass.reporter, place);
    }));
    verify_if(check::guard_clears(pass.code, pass.layout, pass.host, pass.reporter));
    bytecode::complete_layout(pass.layout, pass.code, pass.host);
    pass.code.lineage = std::make_shared<const check::Lineage>(std::move(pass.lineage));
    pass.program.layout = std::make_shared<const Layout>(std::move(pass.layout));
    pass.program.code = std::make_shared<const bytecode::Code>(std::move(pass.code));
    return std::make_shared<const Program>(std::move(pass.program));
}

/// Passes over the script until a pass learns nothing new. Only the last one's errors count.
std::shared_ptr<const Program> check_tree(const check::Job& job, Diagnostics& warnings) {
    // An early pass may find many errors that the next does not, and must get to its end to learn.
    job.reporter.keep_going();
    const syntax::Reporter after_parsing = job.reporter;
    for (int number = 1;; ++number) {
        job.reporter = after_parsing;
        job.inference.begin_pass();
        check::Compilation pass(job);
        try {
            pass.run();
        } catch (const syntax::Abandoned&) {
            if (job.inference.late_item() == 0 || number == max_passes)
                throw;
        }
        if (job.inference.end_pass() && number < max_passes)
            continue;
        if (const Place late = job.inference.late_item(); late != 0) {
            job.reporter.error({late}, "cannot work out what this holds",
                               "mark it with the pool of its items, as in `: rocks`");
        }
        if (!job.reporter.has_errors())
            check::set_meanings(pass);
        auto program = job.reporter.has_errors() ? nullptr : finish(pass);
        for (const auto& [place, warning] : pass.warnings)
            if (!job.reporter.has_errors())
                warnings.add(warning);
        return program;
    }
}

} // namespace

std::shared_ptr<const Program> compile(const GameFiles& files, std::string_view script,
                                       const Host& host, Diagnostics& diagnostics,
                                       const CompileOptions& options) {
    const TickFloatMode mode;
    SourceMap sources;
    syntax::Reporter reporter(sources);
    std::shared_ptr<const Program> program;
    try {
        syntax::Tree tree = syntax::parse(files, script, host, sources, reporter);
        if (tree.classic)
            check::declare_classic_names(tree, host);
        const check::Lineage none;
        const bool has_previous = options.previous != nullptr && options.previous->code->lineage;
        const check::Lineage& previous = has_previous ? *options.previous->code->lineage : none;
        check::Lineage lineage = check::follow_sequences(tree, previous);
        check::Inference inference;
        program = check_tree({tree, host, options, sources, inference, reporter, previous, lineage},
                             diagnostics);
    } catch (const syntax::Abandoned&) {
        program = nullptr;
    } catch (const Error& error) {
        diagnostics.add(error.at({files.display_name(script)}));
    }
    reporter.hand_over(diagnostics);
    return reporter.has_errors() ? nullptr : program;
}

} // namespace afterglow::vm
