// Stage 2: works out the constants, the shape of the state, and the kind of every expression.
//
// In:  the resolved tree.
// Out: Types. All type errors are reported here.
//
// A function has a body for each list of argument kinds that it is called with, and each statement
// of each body is a constraint. Evaluating one reads some holders and adds to others, which makes
// their readers due again, until nothing changes. In
//
//     let best = 0;
//     for (rock in rocks) if (!best || rock.x > best.x) best = rock;
//
// the test fails at first, since `best` seems to be a number. The assignment then makes `best` an
// item, so the test is evaluated again and passes. Only the failures that are left at the end are
// reported. It does end, since a holder's set only grows, and a number that has become an item
// stays one.
#pragma once

#include "afterglow/vm/compiler.hpp"
#include "check/infer/holders.hpp"
#include "check/resolve/resolve.hpp"
#include "check/string_table.hpp"

namespace afterglow::vm::check {

/// What was found out about one expression.
struct Fact : Value {
    std::uint32_t index = 0; ///< Of the body that a call runs, or of the field that it names.
};

/// A routine, with the kinds of its arguments.
struct Body {
    std::uint32_t routine = 0;
    std::vector<Kind> arguments;
    HolderId result = 0;     ///< The holders of its locals follow this one.
    std::vector<Fact> facts; ///< By Expression::id.
    /// False for one that was made for kinds of argument which later turned out to be others.
    bool is_used = false;
    Place first_call = 0;

    HolderId holder_of(const Symbol& local) const { return result + 1 + local.index; }
};

struct Types {
    Program program; ///< But for its layout and code.
    Layout layout;   ///< But for the hidden cells.
    /// The first have the numbers of the symbols. A parameter's has its default value.
    Holders holders;
    /// The first have the numbers of the routines that are not functions.
    std::deque<Body> bodies;
    StringTable strings;          ///< Every literal, under the number that its constant has here.
    StringTable declared_strings; ///< The first of those, whose numbers are final.
    bool mixes_scenes = false;    ///< See Lineage::mixes_scenes.
};

/// `types` begins empty. It is of use to an editor even if errors are reported.
void infer(const Resolved& script, const SourceMap& sources, const CompileOptions& options,
           syntax::Reporter& reporter, Types& types);

/// As a message puts it: "a number", "an item of `rocks`".
std::string describe(const Resolved& script, Kind kind);

/// The fields of an item, or of a loop's details.
std::vector<std::string> field_names(const Resolved& script, Kind owner);

} // namespace afterglow::vm::check
