#include "check/sequences/state_machine.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

using emit::store;
using emit::when;

constexpr float finished_place = -1;
constexpr float lap_ticks = 0x1p24F;
constexpr float longest_wait = 0x1p47F; ///< Thousands of years at any rate.

// Two kinds of statement that exist only until the sequence is finished. Each holds one block.
constexpr StatementKind wait_marker{254};
constexpr StatementKind group_marker{255};

Statement holding(StatementKind kind, Block code, Place place = 0) {
    Statement statement{.kind = kind, .place = place};
    statement.blocks.push_back(std::move(code));
    return statement;
}

bool is_marker(const Statement& statement) {
    return statement.kind == wait_marker || statement.kind == group_marker;
}

bool holds_wait(const Statement& statement) {
    return any_statement(statement, is_marker);
}

Expression is_past_zero(Expression value) {
    return maths(Op::greater, std::move(value), 0);
}

/// Replaces the markers with the tests that lead back to each wait. Waits are numbered in the order
/// of the code, so `resume <= waits_` says that the way to go on lies in what has been passed.
class Resumption {
public:
    explicit Resumption(Expression resume) : resume_(std::move(resume)) {}

    void add_block(Block source, Block& into) {
        const auto tail = std::find_if(source.rbegin(), source.rend(), holds_wait).base();
        Block skipped;
        for (auto statement = source.begin(); statement != tail; ++statement) {
            if (!holds_wait(*statement)) {
                skipped.push_back(std::move(*statement));
                continue;
            }
            if (!skipped.empty())
                into.push_back(when(maths(Op::logical_not, resume_), std::exchange(skipped, {})));
            if (statement + 1 == tail) {
                add_waiting(std::move(*statement), into);
            } else {
                Block waiting;
                add_waiting(std::move(*statement), waiting);
                into.push_back(when(is_within_reach(), std::move(waiting)));
            }
        }
        std::move(tail, source.end(), std::back_inserter(into));
    }

private:
    void add_waiting(Statement statement, Block& into) {
        if (is_marker(statement)) {
            waits_ += statement.kind == wait_marker ? 1 : 0;
            return add_block(std::move(statement.blocks[0]), into);
        }
        // An `if` or a loop. While resuming, its tests are not evaluated.
        for (std::size_t arm = 0; arm < statement.blocks.size(); ++arm) {
            add_block(std::exchange(statement.blocks[arm], {}), statement.blocks[arm]);
            if (arm >= statement.operands.size())
                continue;
            Expression& test = statement.operands[arm];
            test = test.is_constant() && test.value != 0
                       ? is_within_reach()
                       : maths(Op::select, resume_, is_within_reach(), std::move(test));
        }
        into.push_back(std::move(statement));
    }

    Expression is_within_reach() const {
        return maths(Op::less_equal, resume_, static_cast<float>(waits_));
    }

    Expression resume_;
    std::uint32_t waits_ = 0;
};

std::optional<std::uint32_t> levels_to_sequence(const FunctionDraft& function,
                                                std::uint32_t identity) {
    return function.levels_to([&](const Construct& each) { return each.identity == identity; });
}

} // namespace

Expression SequenceCells::cell(std::string_view name, Place place, bytecode::Type type) const {
    return program.hidden_cell(fmt::format("sequence.{}.{}", identity, name), item, place, type);
}

Expression SequenceCells::local(const syntax::Statement& let, bytecode::Type type) const {
    const std::string pool = type.is_item() ? program.layout.pools[type.pool()].name : "";
    return cell(fmt::format("{}.{}{}", let.name.text, let.identity, pool), let.name.place, type);
}

Expression SequenceCells::is_done(Place place) const {
    return maths(Op::equal, cell("place", place), finished_place);
}

void SequenceCells::restart(const FunctionDraft& function, Place place, Block& into) const {
    into.push_back(store(cell("place", place), 0));
    into.push_back(store(cell("timer", place), 0));
    // A sequence that restarts itself is also left.
    const std::optional<std::uint32_t> levels = levels_to_sequence(function, identity);
    if (!levels)
        return;
    if (!item) {
        into.push_back(emit::jump_out(*levels));
        return;
    }
    const Expression own_item = function.read(function.constructs.rbegin()[*levels].first_local);
    if (own_item.type == item->type)
        into.push_back(when(maths(Op::equal, own_item, *item), emit::jump_out(*levels)));
}

StateMachine::StateMachine(FunctionDraft& function, SequenceCells cells, Place place)
    : function_(function), cells_(std::move(cells)), place_(place),
      resume_(emit::add_local(function)) {
    const std::optional<Expression>& item = cells_.item;
    std::vector<Construct>& around = function.constructs;
    const bool is_in_own_loop = item && !around.empty() &&
                                around[0].what == Construct::What::pool_loop &&
                                around[0].first_local == item->index;
    // Only a function or a loop, other than that of its own item, can reach it twice in a tick.
    is_stamped_ = function.is_called || around.size() > (is_in_own_loop ? 1 : 0);
    around.push_back(
        {Construct::What::sequence, item ? item->index : 0, item ? 1U : 0U, cells_.identity});
    // These come first in the layout, before the cells of the body.
    cells_.cell("place", place);
    cells_.cell("timer", place);
    if (is_stamped_)
        cells_.cell("stamp", place);
}

Statement StateMachine::wait(const syntax::Statement& source, std::optional<Expression> seconds) {
    const Place place = source.place;
    waits_.push_back(std::to_string(source.identity));
    const Statement arrive = store(resume_, 0);
    if (source.is_landing)
        return holding(wait_marker, {arrive});

    Expression ticks = emit::constant(1);
    if (seconds)
        ticks = maths(Op::max, 1, maths(Op::round, *seconds * cells_.program.layout.rate));
    Block pause;
    if (!ticks.is_constant() || ticks.value > lap_ticks)
        ticks = split_off_laps(std::move(ticks), place, pause);
    pause.push_back(store(cells_.cell("timer", place), std::move(ticks)));
    pause.push_back(store(cells_.cell("place", place), static_cast<float>(waits_.size() - 1)));
    if (is_stamped_)
        pause.push_back(store(cells_.cell("stamp", place), emit::node(Op::tick_stamp, 0, place)));
    pause.push_back(emit::jump_out(levels_to_sequence(function_, cells_.identity).value_or(0)));
    return holding(wait_marker, {when(maths(Op::logical_not, resume_), std::move(pause)), arrive});
}

Expression StateMachine::split_off_laps(Expression ticks, Place place, Block& into) {
    has_laps_ = true;
    // Version 1 had no such cell, and only a variable that stays unused is left out of a hash.
    if (cells_.item || ticks.is_constant())
        cells_.program.program.oldest_hashes = 2;
    const Expression all = function_.hold(maths(Op::min, std::move(ticks), longest_wait), {}, into);
    const Expression laps = cells_.cell("laps", place);
    into.push_back(store(laps, maths(Op::ceil, all / lap_ticks) - 1));
    return all - laps * lap_ticks;
}

Statement StateMachine::group(Block code) {
    return holding(group_marker, std::move(code));
}

/// Counts a tick off the wait, and leaves the sequence if there is more.
Block StateMachine::count_down() const {
    const Expression timer = cells_.cell("timer", place_);
    Block code = {store(timer, 1, Op::subtract)};
    if (is_stamped_) {
        const Expression stamp = cells_.cell("stamp", place_);
        const Expression now = emit::node(Op::tick_stamp, 0, place_);
        code.push_back(store(stamp, now));
        code = {when(maths(Op::not_equal, stamp, now), code)};
    }
    code.push_back(when(is_past_zero(timer), emit::jump_out(0)));
    if (has_laps_) {
        const Expression laps = cells_.cell("laps", place_);
        code.push_back(when(is_past_zero(laps), Block{store(laps, 1, Op::subtract),
                                                      store(timer, lap_ticks), emit::jump_out(0)}));
    }
    return code;
}

Statement StateMachine::finish(Block body) {
    function_.constructs.pop_back();
    const Expression position = cells_.cell("place", place_);
    Block code = {when(is_past_zero(cells_.cell("timer", place_)), count_down())};
    if (has_laps_) // `restart` may have cut a long wait short.
        code.push_back(store(cells_.cell("laps", place_), 0));
    code.push_back(store(resume_, position));
    code.push_back(when(maths(Op::less, resume_, 0), emit::jump_out(0)));
    Resumption(resume_).add_block(std::move(body), code);
    code.push_back(store(position, finished_place));

    // With names for its waits, it stands at the same one after a reload that renumbers them.
    std::vector<NameList>& lists = cells_.program.layout.name_lists;
    if (Meaning& meaning = cells_.program.meaning_of(position); !meaning.names) {
        meaning.names = lists.size();
        lists.push_back({fmt::format("sequence.{}", cells_.identity), waits_});
    }
    return holding(StatementKind::block, std::move(code), place_);
}

} // namespace afterglow::vm::check
