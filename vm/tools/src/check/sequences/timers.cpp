#include "check/sequences/timers.hpp"

#include "syntax/fingerprint.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {
namespace {

/// A gap is the time from one true answer to the next. A time is kept as 1 + Op::tick_stamp, so
/// that 0 can mean never.
struct TimerCells {
    Expression reached; ///< When it was last asked.
    Expression asked;   ///< With what period.
    Expression began;   ///< When the present gap did.
    Expression gap;     ///< Its ticks, less the part of a tick by which the last one came late.
    Expression unread;  ///< 1 until the period has been added to that.
};

/// 0.1 is not exact as a float, and its error must not add up over a long run.
Expression ticks_of(const Expression& seconds, float rate) {
    const Expression exact = seconds * rate;
    const Expression whole = maths(Op::round, exact);
    const Expression error = maths(Op::abs, exact - whole);
    return maths(Op::select, maths(Op::less_equal, error, exact * 0x1p-22F), whole, exact);
}

/// Fills in the body of `timer`, whose last parameter is the period.
void write_timer(bytecode::Function& timer, const TimerCells& cells, float rate,
                 std::uint32_t two_periods) {
    using emit::store;
    using emit::when;
    const auto& [reached, asked, began, gap, unread] = cells;
    const Expression seconds = emit::local(timer.parameters - 1);
    const Expression now = emit::add_local(timer);
    const Expression passed = emit::add_local(timer);
    const Expression late = passed - gap;
    const Statement is_not_due = emit::leave(0);
    const Statement fault =
        emit::call(emit::node(Op::fail, two_periods, timer.place, asked, seconds));

    timer.body = {
        when(maths(Op::not_equal, seconds, seconds), is_not_due),
        store(now, emit::node(Op::tick_stamp, 0, 0) + 1),
        // Asked again in one tick, it gives the same answer.
        when(maths(Op::equal, reached, now),
             Block{when(maths(Op::not_equal, seconds, asked), fault),
                   emit::leave(maths(Op::logical_and, unread, maths(Op::equal, began, now)))}),
        store(passed, maths(Op::select, reached, maths(Op::modulo, now - began, 0x1p24F), 0)),
        store(reached, now),
        store(asked, seconds),
        // An endless period, such as 1 / 0, is not kept: the timer waits for another.
        when(unread, Block{when(maths(Op::greater, seconds, 0x1p47F / rate), is_not_due),
                           store(gap, ticks_of(seconds, rate), Op::add), store(unread, 0)}),
        when(maths(Op::greater_equal, passed, gap),
             Block{store(gap, maths(Op::select, maths(Op::less, late, 1), gap - passed, 0)),
                   store(began, now), store(unread, 1), emit::leave(1)}),
        // Stamps come round again, so a very long gap is counted off in parts.
        when(maths(Op::greater_equal, passed, 0x1p23F),
             Block{store(gap, passed, Op::subtract), store(began, now)}),
    };
}

bool is_random(const Expression& node) {
    return node.op == Op::random || node.op == Op::random_range;
}

/// The local with the item that gets a timer of its own. That is the innermost item that the period
/// reads, or else the item of the innermost loop or sequence. Failing that, it is a function's one
/// item parameter, if the period may differ from call to call.
std::optional<std::uint32_t> timer_owner(const FunctionDraft& function, const Expression& period) {
    std::vector<std::uint32_t> items; // From the outermost to the innermost.
    for (std::uint32_t local = 0; local < function.parameters; ++local)
        if (function.locals[local].type.is_item())
            items.push_back(local);
    const bool may_differ = any_node(period, [](const Expression& node) {
        return node.op == Op::local || node.op == Op::call || is_random(node);
    });
    std::optional<std::uint32_t> owner;
    if (may_differ && items.size() == 1)
        owner = items[0];
    for (const Construct& construct : function.constructs) {
        for (std::uint32_t item = 0; item < construct.items; ++item)
            items.push_back(construct.first_local + item);
        if (construct.items > 0)
            owner = construct.first_local;
    }
    for (const std::uint32_t item : items)
        if (emit::reads_local(period, item))
            owner = item;
    return owner;
}

/// Whether the timer stands in a counting loop that gives it another period in each turn.
bool has_many_periods(const FunctionDraft& function, const Expression& period,
                      std::optional<std::uint32_t> owner) {
    const auto counts = [&](const Construct& each) {
        return each.what == Construct::What::loop && (!owner || each.first_local > *owner);
    };
    const auto loop = std::ranges::find_if(function.constructs, counts);
    return loop != function.constructs.end() && any_node(period, [&](const Expression& node) {
               return is_random(node) || (node.op == Op::local && node.index >= loop->first_local);
           });
}

} // namespace

const std::string& Timers::label(const syntax::Expression& call) {
    const auto [entry, added] = labels_.try_emplace(call.name.place);
    if (added) {
        const std::uint64_t print = syntax::fingerprint(tree_, call);
        entry->second = fmt::format("every.{:x}.{}", print, ++counts_[print]);
    }
    return entry->second;
}

Expression Timers::every(const FunctionDraft& function, const syntax::Expression& call,
                         Expression period) {
    const Place place = call.name.place;
    if (period.is_constant())
        return emit::node(Op::every, 0, place, std::move(period));
    const std::optional<std::uint32_t> owner = timer_owner(function, period);
    if (has_many_periods(function, period, owner)) {
        program_.reporter.error(
            call.span, "this `every` has one timer, but a period for each turn of its loop",
            "loop over a pool, whose items each get a timer, or count down an array of your own");
    }

    FunctionDraft timer{{.name = "every", .place = place}};
    Expression code{.op = Op::call, .place = place};
    std::optional<Expression> item;
    if (owner) {
        item = emit::add_local(timer, function.locals[*owner].type, function.locals[*owner].name);
        code.operands.push_back(emit::local(*owner));
    }
    emit::add_local(timer, {}, "seconds");
    timer.parameters = timer.next_local();
    code.operands.push_back(std::move(period));

    const auto cell = [&](std::string_view name) {
        return program_.hidden_cell(fmt::format("{}.{}", label(call), name), item, place);
    };
    const std::uint32_t two_periods = program_.add_message(
        {{"this `every` has one timer, but is asked for both ", bytecode::Insertion::number},
         {" and ", bytecode::Insertion::number},
         {" seconds in one tick: write an `every` for each, or call it in a loop over a pool"}});
    write_timer(timer, {cell("reached"), cell("asked"), cell("began"), cell("gap"), cell("unread")},
                program_.layout.rate, two_periods);
    code.index = program_.add_function(std::move(timer));
    program_.program.oldest_hashes = 2;
    return code;
}

} // namespace afterglow::vm::check
