// What the typing rules work with: the state of the whole stage, and that of one evaluation.
#pragma once

#include "check/infer/infer.hpp"

#include <variant>

namespace afterglow::vm::check {

struct CallSite {
    std::uint32_t body = 0;
    Place place = 0;
};

/// A call is put off while it cannot be told whether an argument is a number, a string or an item.
/// A wrong guess would share a body with callers that pass numbers, and mix what they hold for
/// good. Once nothing else is left to do, such calls are forced, in two steps.
struct Forcing {
    /// First they run a body in which those arguments are unknown. That is enough to show that
    /// `label(x)` gives a string, if it does so whatever `x` is.
    bool passes_unknown = false;
    /// Then those whose Expression::depth is at most this go by what is known. So in `f(g(x))`, `g`
    /// is decided first, and may then tell what `f` is given.
    std::uint16_t depth = 0;
};

struct Constraint {
    Body* body = nullptr;
    /// A statement without the blocks that it holds, one test of an `if`, or a top-level `inline`.
    std::variant<const syntax::Statement*, const Source*, const Symbol*> subject;
    bool was_evaluated = false;
    Forcing forcing;
    // As of its latest evaluation:
    std::optional<std::uint16_t> postponed_depth;
    bool fails = false;
    std::vector<CallSite> calls;
};

/// How far the size or the value of a declaration has been worked out. They may come in any order.
enum class Progress : std::uint8_t { waiting, working, done, circular };

struct Inference {
    const Resolved& script;
    const SourceMap& sources;
    const CompileOptions& options;
    syntax::Reporter& reporter;
    Types& types;

    std::deque<Constraint> constraints = {{}}; ///< By their numbers, which begin at 1.
    /// Where each body's constraints begin, and then where the last one's end.
    std::vector<std::uint32_t> first_constraints = {1};
    std::map<std::pair<std::uint32_t, std::vector<Kind>>, std::uint32_t> bodies_by_arguments;
    std::vector<Progress> progress;             ///< By symbol.
    std::unordered_set<SymbolId> derived;       ///< The `inline`s that use others.
    std::function<void()> report_unknown_value; ///< To be called if no other error explains it.
    bool is_settled = false;                    ///< What is still pending will never be known.
    std::size_t nodes = 0;
    std::uint32_t depth = 0; ///< Of the expression at hand, with each `inline` written out.

    /// Counts against the limit of a program's size.
    void count_nodes(Place place, std::size_t count) {
        check_size(reporter, place, nodes += count);
    }
    /// Finds or makes a body. The constraints of a new one are due.
    std::uint32_t body_for(std::uint32_t routine, std::vector<Kind> arguments,
                           std::optional<Kind> result, Place call);
};

struct Context {
    Inference& inference;
    Body* body; ///< Whose facts these are. Within a top-level `inline`, that is the first.
    const Resolved& script = inference.script;
    Holders& holders = inference.types.holders;

    bool reports = false; ///< Otherwise an error only sets `fails`.
    /// The expression is not being run, but tried for whether it is a constant. Calls are unknown.
    bool is_probe = false;
    Forcing forcing;
    bool counts_nodes = false; ///< This is the first evaluation.
    bool in_inline = false;

    // What the evaluation has come across.
    bool fails = false;
    std::optional<std::uint16_t> postponed_depth; ///< The least among the calls put off.
    bool has_effects = false;
    bool uses_dt = false; ///< In the expression at hand.
    bool uses_inline = false;
    bool uses_unknown = false;
    std::vector<CallSite> calls;

    /// Sets `fails`, and returns whether a message for this place would be shown.
    bool fail_at(Place place);
    void error(syntax::Span span, std::string message, std::string hint = {});
    /// Reports "expected …, found …", unless `found` is unknown. Gives an unknown value.
    Value mismatch(const Source& source, std::string_view wanted, Kind found,
                   std::string_view hint = {});
};

} // namespace afterglow::vm::check
