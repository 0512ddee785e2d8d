// Stage 3: turns a sequence into a state machine, once its body has been written as plain code.
//
// In:  that code, with a marker for each `wait`.
// Out: one block with no markers, and hidden cells in the layout.
//
// A sequence keeps two cells: `place`, the number of the wait at which it stands, and `timer`, the
// ticks left there. To go on, it runs from its top with a local, `resume`, set to that number.
// Until that is 0 again, statements are skipped, and each `if` and loop takes the way that leads to
// the wait. So `sequence { a(); wait 1; b(); }` becomes:
//
//     if (timer > 0) { timer -= 1; if (timer > 0) leave; }
//     resume = place;
//     if (resume < 0) leave;
//     if (!resume) a();
//     if (!resume) { timer = 60; place = 1; leave; }
//     resume = 0;
//     b();
//     place = -1;
//
// A float cannot count down more than 2^24 ticks, so a sequence that may wait longer has a cell for
// the further `laps` of that many. One that may be reached twice in a tick has a `stamp` of the
// tick in which it last counted.
#pragma once

#include "check/sequences/draft.hpp"
#include "syntax/tree.hpp"

namespace afterglow::vm::check {

/// The state of one sequence: variables, or the fields of its item.
struct SequenceCells {
    ProgramDraft& program;
    std::uint32_t identity = 0;
    std::optional<Expression> item;

    Expression cell(std::string_view name, Place place, bytecode::Type type = {}) const;
    /// Where a `let` is kept that a wait follows.
    Expression local(const syntax::Statement& let, bytecode::Type type) const;
    Expression is_done(Place place) const;
    /// The item must be in a local.
    void restart(const FunctionDraft& function, Place place, Block& into) const;
};

class StateMachine {
public:
    /// Opens a Construct in `function`. The item, if there is one, must be in a local.
    StateMachine(FunctionDraft& function, SequenceCells cells, Place place);

    const SequenceCells& cells() const { return cells_; }
    /// The marker for a `wait`. With no `seconds` it waits one tick.
    Statement wait(const syntax::Statement& source, std::optional<Expression> seconds);
    /// The marker that keeps together the code of one statement that is or holds a `wait`.
    static Statement group(Block code);
    /// Closes the Construct.
    Statement finish(Block body);

private:
    Block count_down() const;
    Expression split_off_laps(Expression ticks, Place place, Block& into);

    FunctionDraft& function_;
    SequenceCells cells_;
    Place place_;
    bool is_stamped_ = false;
    bool has_laps_ = false;
    Expression resume_;
    std::vector<std::string> waits_ = {""}; ///< The identity of each, by its number from 1.
};

} // namespace afterglow::vm::check
