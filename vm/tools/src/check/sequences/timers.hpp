// `every` with a constant period follows from the tick's number alone. Any other period needs a
// timer: hidden cells, and a generated function that keeps them. Inside a loop over items, those
// cells are fields of the item.
#pragma once

#include "check/sequences/draft.hpp"
#include "syntax/tree.hpp"

#include <unordered_map>

namespace afterglow::vm::check {

class Timers {
public:
    Timers(const syntax::Tree& tree, ProgramDraft& program) : tree_(tree), program_(program) {}

    /// The code of `call`, which is `every(period)`.
    Expression every(const FunctionDraft& function, const syntax::Expression& call,
                     Expression period);

private:
    /// Names a timer by how its call is written, which outlasts most edits.
    const std::string& label(const syntax::Expression& call);

    const syntax::Tree& tree_;
    ProgramDraft& program_;
    std::unordered_map<Place, std::string> labels_;
    std::unordered_map<std::uint64_t, std::uint32_t> counts_; ///< By fingerprint.
};

} // namespace afterglow::vm::check
