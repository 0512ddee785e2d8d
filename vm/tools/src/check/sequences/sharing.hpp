// Refuses a sequence that all the items of a loop would step through together, as in
// `for (foe in foes) sequence { … }`. The sequence may also be in a function that is given the
// item.
#pragma once

#include "check/sequences/draft.hpp"

namespace afterglow::vm::check {

/// A sequence that a function runs, which has one place for all the items that it is given.
struct SharedSequence {
    Place place = 0;  ///< 0 if there is none.
    std::string item; ///< The parameter that it could have been written for.
};

/// For a sequence with no item. If `function` takes an item, `own` is set for its callers to check.
void check_sharing(ProgramDraft& program, const FunctionDraft& function, Place sequence,
                   SharedSequence& own);

/// The same for a call of a function that runs `callees`.
void check_sharing(ProgramDraft& program, const FunctionDraft& function, const Expression& call,
                   const SharedSequence& callees, SharedSequence& own);

} // namespace afterglow::vm::check
