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

Expression constant_of(double value) {
    return emit::constant(static_cast<float>(value));
}

/// 0.1 is not exact as a float, and its error must not add up over a long run.
Expression ticks_of(const Expression& seconds, float rate) {
    const Expression exact = emit::maths(Op::multiply, seconds, emit::constant(rate));
    const Expression whole = emit::maths(Op::round, exact);
    const Expression error = emit::maths(Op::abs, emit::maths(Op::subtract, exact, whole));
    return emit::maths(
        Op::select,
        emit::maths(Op::less_equal, error, emit::maths(Op::multiply, exact, constant_of(0x1p-22))),
        whole, exact);
}

/// Fills in the body of `timer`, whose last parameter is the period.
void write_timer(bytecode::Function& timer, const TimerCells& cells, float rate,
                 std::uint32_t two_periods) {
    using emit::maths;
    using emit::store;
    using emit::when;
    const Expression seconds = emit::local(timer.parameters - 1);
    const Expression now = emit::local(timer.parameters);
    const Expression passed = emit::local(timer.parameters + 1);
    timer.locals.resize(timer.parameters + 2);
    const Expression zero = constant_of(0);
    const Expression one = constant_of(1);
    const Expression late = maths(Op::subtract, passed, cells.gap);
    const Statement is_not_due = emit::leave(zero);

    timer.body = {
        when(maths(Op::not_equal, seconds, seconds), is_not_due),
        store(now, maths(Op::add, emit::node(Op::tick_stamp, 0, 0), one)),
        // Asked again in one tick, it gives the same answer.
        when(maths(Op::equal, cells.reached, now),
             Block{when(maths(Op::not_equal, seconds, cells.asked),
                        emit::call(
                            emit::node(Op::fail, two_periods, timer.place, cells.asked, seconds))),
                   emit::leave(
                       maths(Op::logical_and, cells.unread, maths(Op::equal, cells.began, now)))}),
        store(passed,
              maths(Op::select, cells.reached,
                    maths(Op::modulo, maths(Op::subtract, now, cells.began), constant_of(0x1p24)),
                    zero)),
        store(cells.reached, now),
        store(cells.asked, seconds),
        // An endless period, such as 1 / 0, is not kept: the timer waits for another.
        when(cells.unread,
             Block{when(maths(Op::greater, seconds, constant_of(0x1p47 / rate)), is_not_due),
                   store(cells.gap, ticks_of(seconds, rate), Op::add), store(cells.unread, zero)}),
        when(maths(Op::greater_equal, passed, cells.gap),
             Block{store(cells.gap, maths(Op::select, maths(Op::less, late, one),
                                          maths(Op::subtract, cells.gap, passed), zero)),
                   store(cells.began, now), store(cells.unread, one), emit::leave(one)}),
        // Stamps come round again, so a very long gap is counted off in parts.
        when(maths(Op::greater_equal, passed, constant_of(0x1p23)),
             Block{store(cells.gap, passed, Op::subtract), store(cells.began, now)}),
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
    const auto loop = std::ranges::find_if(
        function.constructs,
        [&](const Construct& each) {
            return each.what == Construct::What::loop && (!owner || each.first_local > *owner);
        });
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
        item = timer.add_local(function.locals[*owner].type, function.locals[*owner].name);
        code.operands.push_back(emit::local(*owner));
    }
    timer.add_local({}, "seconds");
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
