// A sequence keeps two cells: the number of the `wait` at which it stands, and the ticks left
// there. A float cannot count down more than 2^24 of them, so a sequence that may wait longer has a
// third cell for the further laps of that many. To go on, it runs from its top with a local,
// `resume`, set to that number. While `resume` is not 0, statements are skipped, and each `if` and
// loop takes the way that leads to the `wait`.
#include "check/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

constexpr float finished_place = -1;
constexpr float lap_ticks = 0x1p24F;
constexpr float longest_wait = 0x1p47F; ///< Thousands of years at any rate.

Expression is_past_zero(Expression value) {
    return emit::maths(Op::greater, std::move(value), emit::constant(0));
}

} // namespace

Expression Builder::sequence_cell(const Sequence& sequence, std::string_view name, Place place,
                                  Kind kind) {
    const std::string full = fmt::format("sequence.{}.{}", sequence.identity, name);
    if (!sequence.item)
        return emit::node(Op::variable, compilation_.hidden_cell(full, {}, kind, place), place);
    const Kind owner = sequence.item->kind;
    return emit::node(
        Op::field,
        owner.is(Sort::item) ? compilation_.hidden_cell(full, owner.index, kind, place) : 0, place,
        sequence.item->code);
}

Expression Builder::lasting_local(const syntax::Statement& let, Kind kind) {
    const Sequence& sequence = sequences_.back();
    const std::string pool = kind.is(Sort::item) ? compilation_.layout.pools[kind.index].name : "";
    Expression cell = sequence_cell(
        sequence, fmt::format("{}.{}{}", let.name.text, let.identity, pool), let.name.place, kind);
    if (const std::optional<StateCell> own = state_cell(sequence, cell))
        compilation_.holders.emplace_back(*own, own_holder(let.name.place));
    return cell;
}

std::optional<StateCell> Builder::state_cell(const Sequence& sequence,
                                             const Expression& cell) const {
    if (compilation_.discarding() || (sequence.item && !sequence.item->kind.is(Sort::item)))
        return std::nullopt;
    return StateCell{sequence.item ? std::optional(sequence.item->kind.index) : std::nullopt,
                     cell.index};
}

bytecode::Statement Builder::leave_sequence(const Sequence& sequence) const {
    return emit::jump_out(static_cast<std::uint32_t>(constructs_.size() - 1 - sequence.construct));
}

Expression Builder::unless_resuming(Expression test) const {
    const Sequence& sequence = sequences_.back();
    if (test.is_constant() && test.value != 0) {
        return emit::maths(Op::less_equal, emit::local(sequence.resume),
                           emit::constant(static_cast<float>(sequence.waits.size() - 1)));
    }
    return emit::maths(Op::select, emit::local(sequence.resume), unless_resuming(emit::constant(1)),
                       std::move(test));
}

bytecode::Statement Builder::when_not_resuming(Block block) const {
    return emit::when(emit::maths(Op::logical_not, emit::local(sequences_.back().resume)),
                      std::move(block));
}

std::optional<std::uint32_t> Builder::item_of_several() const {
    for (auto construct = constructs_.rbegin(); construct != constructs_.rend(); ++construct) {
        if (construct->what != Construct::What::each)
            continue;
        const bytecode::Type type = function_.locals[construct->first_local].type;
        if (type.is_item() && compilation_.capacity(type.pool()) > 1)
            return construct->first_local;
    }
    return std::nullopt;
}

void Builder::refuse_shared_sequence(Place place, std::string_view item, std::string note) {
    reporter_.error(
        {place}, "all the items of the loop would share this sequence's one place",
        fmt::format("write `sequence ({}) {{ … }}` to give each its own, or move it out "
                    "of the loop",
                    item),
        std::move(note));
}

void Builder::check_items_given(const Instance& callee, const Expression& call) {
    for (const Expression& argument : call.operands) {
        if (callee.shared_sequence == 0 || argument.op != Op::local ||
            !function_.locals[argument.index].type.is_item())
            continue;
        if (argument.index == item_of_several()) {
            refuse_shared_sequence(callee.shared_sequence, callee.shared_item,
                                   "the loop calls it at " + reporter_.line_of(call.place));
        } else if (argument.index < function_.parameters) {
            instance_->shared_sequence = callee.shared_sequence;
            instance_->shared_item = callee.shared_item;
        }
    }
}

void Builder::check_shared_sequence(Place place) {
    if (const std::optional<std::uint32_t> item = item_of_several())
        refuse_shared_sequence(place, function_.locals[*item].name);
    for (std::uint32_t local = 0; local < function_.parameters; ++local) {
        if (function_.locals[local].type.is_item() && instance_->shared_sequence == 0) {
            instance_->shared_sequence = place;
            instance_->shared_item = function_.locals[local].name;
        }
    }
}

Block Builder::count_down(const Sequence& sequence, Place place) {
    const Expression timer = sequence_cell(sequence, "timer", place);
    Block counting = {emit::store(timer, emit::constant(1), Op::subtract)};
    if (sequence.stamped) {
        const Expression stamp = sequence_cell(sequence, "stamp", place);
        const Expression now = emit::node(Op::tick_stamp, 0, place);
        counting.push_back(emit::store(stamp, now));
        counting = {emit::when(emit::maths(Op::not_equal, stamp, now), counting)};
    }
    counting.push_back(emit::when(is_past_zero(timer), emit::jump_out(0)));
    return counting;
}

bytecode::Statement Builder::count_lap(const Sequence& sequence, Place place) {
    const Expression laps = sequence_cell(sequence, "laps", place);
    return emit::when(is_past_zero(laps), Block{emit::store(laps, emit::constant(1), Op::subtract),
                                                emit::store(sequence_cell(sequence, "timer", place),
                                                            emit::constant(lap_ticks)),
                                                emit::jump_out(0)});
}

void Builder::name_waits(const Sequence& sequence, const Expression& position) {
    const std::optional<StateCell> cell = state_cell(sequence, position);
    if (!cell)
        return;
    Layout& layout = compilation_.layout;
    Meaning& meaning = cell->pool ? layout.pools[*cell->pool].fields[cell->index].meaning
                                  : layout.arrays[cell->index].meaning;
    if (!meaning.names) {
        meaning.names = layout.name_lists.size();
        layout.name_lists.push_back(
            {fmt::format("sequence.{}", sequence.identity), sequence.waits});
    }
}

void Builder::sequence(const syntax::Statement& source, Block& into) {
    const Place place = source.place;
    Sequence begun{.identity = source.identity, .construct = constructs_.size()};
    std::size_t own_loops = 0;
    if (source.expressions.empty()) {
        check_shared_sequence(place);
    } else {
        Value item = of_sort(source.expressions[0], Sort::item);
        if (!item.binding || !scope_[*item.binding].fixed) {
            const Expression held = emit::local(add_local("", item.kind));
            into.push_back(emit::store(held, std::exchange(item.code, held)));
        }
        own_loops = !constructs_.empty() && constructs_[0].item == item.code.index ? 1 : 0;
        begun.item = std::move(item);
    }
    begun.stamped = instance_ != nullptr || constructs_.size() > own_loops;
    begun.resume = add_local("", {});
    const Expression resume = emit::local(begun.resume);
    const Expression position = sequence_cell(begun, "place", place);
    const Expression timer = sequence_cell(begun, "timer", place);
    Block body = {emit::when(is_past_zero(timer), count_down(begun, place)),
                  emit::store(resume, position),
                  emit::when(emit::maths(Op::less, resume, emit::constant(0)), emit::jump_out(0))};

    sequences_.push_back(std::move(begun));
    constructs_.push_back({Construct::What::sequence});
    statements(source.blocks[0], body);
    body.push_back(emit::store(position, emit::constant(finished_place)));
    const Sequence& built = sequences_.back();
    if (built.has_long_waits) {
        body[0].blocks[0].push_back(count_lap(built, place));
        // `restart` may have cut a long wait short.
        body.insert(body.begin() + 1,
                    emit::store(sequence_cell(built, "laps", place), emit::constant(0)));
    }
    name_waits(built, position);
    constructs_.pop_back();
    sequences_.pop_back();

    into.push_back({.kind = bytecode::StatementKind::block, .place = place});
    into.back().blocks.push_back(std::move(body));
}

std::size_t Builder::resumable(const syntax::Block& source, Block& into) {
    std::size_t count = sequences_.empty() ? 0 : source.size();
    while (count > 0 && !source[count - 1].waits)
        --count;
    Block skipped;
    for (std::size_t index = 0; index < count; ++index) {
        if (!source[index].waits) {
            statement(source[index], skipped, true);
            continue;
        }
        if (!skipped.empty())
            into.push_back(when_not_resuming(std::exchange(skipped, {})));
        if (index + 1 == count) {
            statement(source[index], into, true);
        } else {
            Block waiting;
            statement(source[index], waiting, true);
            into.push_back(emit::when(unless_resuming(emit::constant(1)), std::move(waiting)));
        }
    }
    return count;
}

void Builder::wait(const syntax::Statement& source, Block& into) {
    const Place place = source.place;
    Expression ticks = emit::constant(1);
    if (!source.expressions.empty()) {
        Expression exact = emit::maths(Op::multiply, number(source.expressions[0]),
                                       emit::constant(compilation_.layout.rate));
        ticks = emit::maths(Op::max, std::move(ticks), emit::maths(Op::round, std::move(exact)));
    }
    if (sequences_.empty()) {
        reporter_.error({place}, "`wait` stands only inside a `sequence`",
                        instance_ != nullptr
                            ? "a function cannot wait for its caller, but may have a "
                              "`sequence { … }` of its own"
                            : "write `sequence { … wait 1; … }`");
        return;
    }
    Sequence& sequence = sequences_.back();
    if (std::ranges::any_of(
            std::span(constructs_).subspan(sequence.construct),
            [](const Construct& each) { return each.what == Construct::What::each; })) {
        reporter_.error(
            {place}, "a `wait` cannot stand inside a loop over items",
            "to give each item its own steps, write `for (a in pool) sequence (a) { … }`");
    }
    sequence.waits.push_back(std::to_string(source.identity));
    const Statement arrive = emit::store(emit::local(sequence.resume), emit::constant(0));
    if (source.is_landing) {
        into.push_back(arrive);
        return;
    }
    Block pause;
    if (!ticks.is_constant() || ticks.value > lap_ticks)
        set_laps(sequence, ticks, place, pause);
    pause.push_back(emit::store(sequence_cell(sequence, "timer", place), std::move(ticks)));
    pause.push_back(emit::store(sequence_cell(sequence, "place", place),
                                emit::constant(static_cast<float>(sequence.waits.size() - 1))));
    if (sequence.stamped) {
        pause.push_back(emit::store(sequence_cell(sequence, "stamp", place),
                                    emit::node(Op::tick_stamp, 0, place)));
    }
    pause.push_back(leave_sequence(sequence));
    into.push_back(when_not_resuming(std::move(pause)));
    into.push_back(arrive);
}

void Builder::set_laps(Sequence& sequence, Expression& ticks, Place place, Block& into) {
    sequence.has_long_waits = true;
    if (sequence.item || ticks.is_constant())
        compilation_.program.oldest_hashes = 2; // Only an unused variable is left out of a hash.
    const Expression all = emit::local(add_local("", {}));
    const Expression laps = sequence_cell(sequence, "laps", place);
    const Expression lap = emit::constant(lap_ticks);
    into.push_back(
        emit::store(all, emit::maths(Op::min, std::move(ticks), emit::constant(longest_wait))));
    into.push_back(emit::store(
        laps, emit::maths(Op::subtract, emit::maths(Op::ceil, emit::maths(Op::divide, all, lap)),
                          emit::constant(1))));
    ticks = emit::maths(Op::subtract, all, emit::maths(Op::multiply, laps, lap));
}

std::optional<Builder::Sequence> Builder::named_sequence(const Source& call) {
    const Source& given = call.operands[0];
    const bool is_name = given.kind == syntax::ExpressionKind::name;
    const Global* global = is_name ? compilation_.find_own(given.name.text) : nullptr;
    if (global == nullptr || global->what != Global::What::sequence) {
        if (!is_name || !tree_.doubtful.contains(given.name.text)) {
            reporter_.error(given.span, "expected the name of a sequence",
                            "one is named as in `sequence intro { … }`");
        }
        return std::nullopt;
    }
    const bool per_item = tree_.sequences[global->index].per_item;
    if (per_item != (call.operands.size() == 2)) {
        reporter_.error(call.span,
                        fmt::format("`{}` {} for each item", given.name.text,
                                    per_item ? "runs" : "does not run"),
                        fmt::format("write `{}({}{})`", call.name.text, given.name.text,
                                    per_item ? ", item" : ""));
        return std::nullopt;
    }
    Sequence sequence{tree_.sequences[global->index].identity};
    if (per_item)
        sequence.item = of_sort(call.operands[1], Sort::item);
    return probing_ ? std::nullopt : std::optional(std::move(sequence));
}

Value Builder::sequence_done(const Source& call) {
    const std::optional<Sequence> sequence = named_sequence(call);
    if (!sequence)
        return {};
    return number_value(emit::maths(Op::equal, sequence_cell(*sequence, "place", call.name.place),
                                    emit::constant(finished_place)));
}

void Builder::restart(const Source& call, Block& into) {
    std::optional<Sequence> sequence = named_sequence(call);
    if (!sequence)
        return;
    if (sequence->item) {
        const Expression held = emit::local(add_local("", sequence->item->kind));
        into.push_back(emit::store(held, std::exchange(sequence->item->code, held)));
    }
    for (const std::string_view cell : {"place", "timer"}) {
        into.push_back(
            emit::store(sequence_cell(*sequence, cell, call.name.place), emit::constant(0)));
    }
    const auto running = std::ranges::find(sequences_, sequence->identity, &Sequence::identity);
    if (running == sequences_.end())
        return;
    if (in_step_) {
        reporter_.error(call.span, "a sequence cannot restart itself in the step of a `for`");
    } else if (!running->item || !sequence->item) {
        into.push_back(leave_sequence(*running));
    } else if (running->item->kind == sequence->item->kind) {
        into.push_back(emit::when(emit::maths(Op::equal, running->item->code, sequence->item->code),
                                  leave_sequence(*running)));
    }
}

} // namespace afterglow::vm::check
