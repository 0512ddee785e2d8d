// `every` with a constant period follows from the tick's number alone. Any other period needs a
// timer: hidden cells, and a generated function that keeps them. Inside a loop over items, those
// cells are fields of the item.
#include "check/builder.hpp"

#include "bytecode/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::vm::check {
namespace {

/// A time here is 1 + Op::tick_stamp, so that 0 can mean never.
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

} // namespace

std::optional<std::uint32_t> Builder::timer_owner(const Expression& period) const {
    std::vector<std::uint32_t> parameters;
    for (std::uint32_t local = 0; local < function_.parameters; ++local)
        if (function_.locals[local].type.is_item())
            parameters.push_back(local);
    std::vector<std::uint32_t> items = parameters; // From the outermost to the innermost.
    std::optional<std::uint32_t> innermost;
    auto sequence = sequences_.begin();
    for (const Construct& construct : constructs_) {
        const std::size_t first = items.size();
        if (construct.what == Construct::What::sequence) {
            if (const std::optional<Value>& item = (sequence++)->item;
                item && item->kind.is(Sort::item))
                items.push_back(item->code.index);
        } else if (construct.what == Construct::What::each) {
            for (const Binding& binding : scope_.all()) {
                const Expression& code = binding.value.code;
                if (binding.fixed && binding.value.kind.is(Sort::item) &&
                    code.index >= construct.first_local)
                    items.push_back(code.index);
            }
        }
        innermost = items.size() > first ? std::optional(items[first]) : innermost;
    }

    const auto read = std::find_if(items.rbegin(), items.rend(), [&](std::uint32_t item) {
        return emit::reads_local(period, item);
    });
    if (read != items.rend())
        return *read;
    const bool may_differ = any_node(period, [](const Expression& node) {
        return node.op == Op::local || node.op == Op::call || node.op == Op::random ||
               node.op == Op::random_range;
    });
    return !innermost && may_differ && parameters.size() == 1 ? parameters[0] : innermost;
}

void Builder::refuse_shared_timer(const Source& call, const Expression& period,
                                  std::optional<std::uint32_t> owner) {
    const auto counting = std::ranges::find_if(
        constructs_,
        [&](const Construct& each) {
            return each.what == Construct::What::loop && !each.waits &&
                   (!owner || each.first_local > *owner);
        });
    if (counting != constructs_.end() && any_node(period, [&](const Expression& node) {
            return node.op == Op::random || node.op == Op::random_range ||
                   (node.op == Op::local && node.index >= counting->first_local);
        })) {
        reporter_.error(call.span,
                        "this `every` has one timer, but a period for each turn of its loop",
                        "loop over a pool, whose items each get a timer, or count down an array "
                        "of your own");
    }
}

Value Builder::every(const Source& call) {
    const Place place = call.name.place;
    Expression period = number(call.operands[0]);
    if (period.is_constant() || probing_)
        return number_value(emit::node(Op::every, 0, place, std::move(period)));
    const std::optional<std::uint32_t> owner = timer_owner(period);
    refuse_shared_timer(call, period, owner);

    bytecode::Function timer{.name = "every", .place = place};
    Expression code{.op = Op::call, .place = place};
    std::optional<std::uint32_t> pool;
    if (owner) {
        timer.locals.push_back(function_.locals[*owner]);
        code.operands.push_back(emit::local(*owner));
        pool = function_.locals[*owner].type.pool();
    }
    timer.locals.push_back({"seconds"});
    timer.parameters = static_cast<std::uint32_t>(timer.locals.size());
    code.operands.push_back(std::move(period));

    const auto cell = [&](std::string_view name) {
        const std::uint32_t index = compilation_.hidden_cell(
            fmt::format("{}.{}", compilation_.timer_label(call), name), pool, {}, place);
        return pool ? emit::node(Op::field, index, place, emit::local(0))
                    : emit::node(Op::variable, index, place);
    };
    std::vector<bytecode::Text>& messages = compilation_.code.messages;
    messages.push_back(bytecode::make_text(
        {{"this `every` has one timer, but is asked for both ", bytecode::Insertion::number},
         {" and ", bytecode::Insertion::number},
         {" seconds in one tick: write an `every` for each, or call it in a loop over a pool"}}));
    write_timer(timer, {cell("reached"), cell("asked"), cell("began"), cell("gap"), cell("unread")},
                compilation_.layout.rate, static_cast<std::uint32_t>(messages.size() - 1));
    code.index = compilation_.add_function(std::move(timer));
    compilation_.program.oldest_hashes = 2;
    return number_value(std::move(code));
}

} // namespace afterglow::vm::check
