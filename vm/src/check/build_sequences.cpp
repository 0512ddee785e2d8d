// A sequence keeps two cells: the number of the `wait` at which it stands, and the ticks left
// there. To go on, it runs from its top with a local, `resume`, set to that number. While `resume`
// is not 0, statements are skipped, and each `if` and loop takes the way that leads to the `wait`.
#include "check/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

constexpr float finished_place = -1;

Expression is_past_zero(Expression value) {
    return emit::maths(Op::greater, std::move(value), emit::constant(0));
}

} // namespace

Expression Builder::sequence_cell(const Sequence& sequence, std::string_view name, Place place,
                                  Kind kind) {
    const std::string full = fmt::format("sequence.{}.{}", sequence.label, name);
    if (!sequence.item) {
        return emit::node(Op::variable, compilation_.hidden_cell(full, {}, kind, place), place);
    }
    const Kind owner = sequence.item->kind;
    return emit::node(
        Op::field,
        owner.is(Sort::item) ? compilation_.hidden_cell(full, owner.index, kind, place) : 0, place,
        sequence.item->code);
}

Expression Builder::lasting_local(const syntax::Name& name, Kind kind) {
    Sequence& sequence = sequences_.back();
    const std::uint32_t ordinal = sequence.local_names[name.text]++;
    const std::string pool = kind.is(Sort::item) ? compilation_.layout.pools[kind.index].name : "";
    return sequence_cell(sequence, fmt::format("{}.{}{}", name.text, ordinal, pool), name.place,
                         kind);
}

bytecode::Statement Builder::leave_sequence(const Sequence& sequence) const {
    return emit::jump_out(static_cast<std::uint32_t>(constructs_.size() - 1 - sequence.construct));
}

Expression Builder::unless_resuming(Expression test) const {
    const Sequence& sequence = sequences_.back();
    if (test.is_constant() && test.value != 0) {
        return emit::maths(Op::less_equal, emit::local(sequence.resume),
                           emit::constant(static_cast<float>(sequence.waits)));
    }
    return emit::maths(Op::select, emit::local(sequence.resume), unless_resuming(emit::constant(1)),
                       std::move(test));
}

bytecode::Statement Builder::when_not_resuming(Block block) const {
    return emit::when(emit::maths(Op::logical_not, emit::local(sequences_.back().resume)),
                      std::move(block));
}

void Builder::sequence(const syntax::Statement& source, Block& into) {
    const Place place = source.place;
    ++sequence_count_;
    Sequence begun{.label = source.name.text.empty() ? fmt::format("{}.{}", label_, sequence_count_)
                                                     : std::string(source.name.text),
                   .construct = constructs_.size()};
    std::size_t own_loops = 0;
    if (!source.expressions.empty()) {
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

    Block counting = {emit::store(timer, emit::constant(1), Op::subtract)};
    if (begun.stamped) {
        const Expression stamp = sequence_cell(begun, "stamp", place);
        const Expression now = emit::node(Op::tick_stamp, 0, place);
        counting.push_back(emit::store(stamp, now));
        counting = {emit::when(emit::maths(Op::not_equal, stamp, now), counting)};
    }
    counting.push_back(emit::when(is_past_zero(timer), emit::jump_out(0)));
    Block body = {
        emit::when(is_past_zero(timer), std::move(counting)), emit::store(resume, position), {}};
    const std::size_t range_check = body.size() - 1;

    sequences_.push_back(std::move(begun));
    constructs_.push_back({Construct::What::sequence});
    statements(source.blocks[0], body);
    // After a reload, the place may be that of a `wait` that is gone.
    const Expression last = emit::constant(static_cast<float>(sequences_.back().waits));
    body[range_check] =
        emit::when(emit::maths(Op::logical_or, emit::maths(Op::less, resume, emit::constant(0)),
                               emit::maths(Op::greater, resume, last)),
                   emit::jump_out(0));
    body.push_back(emit::store(position, emit::constant(finished_place)));
    constructs_.pop_back();
    sequences_.pop_back();

    into.push_back({.kind = bytecode::StatementKind::block, .place = place});
    into.back().blocks.push_back(std::move(body));
}

std::size_t Builder::resumable(const syntax::Block& source, Block& into) {
    std::size_t count = sequences_.empty() ? 0 : source.size();
    while (count > 0 && !source[count - 1].waits) {
        --count;
    }
    Block skipped;
    for (std::size_t index = 0; index < count; ++index) {
        if (!source[index].waits) {
            statement(source[index], skipped, true);
            continue;
        }
        if (!skipped.empty()) {
            into.push_back(when_not_resuming(std::exchange(skipped, {})));
        }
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
    Block pause;
    pause.push_back(emit::store(sequence_cell(sequence, "timer", place), std::move(ticks)));
    pause.push_back(emit::store(sequence_cell(sequence, "place", place),
                                emit::constant(static_cast<float>(++sequence.waits))));
    if (sequence.stamped) {
        pause.push_back(emit::store(sequence_cell(sequence, "stamp", place),
                                    emit::node(Op::tick_stamp, 0, place)));
    }
    pause.push_back(leave_sequence(sequence));
    into.push_back(when_not_resuming(std::move(pause)));
    into.push_back(emit::store(emit::local(sequence.resume), emit::constant(0)));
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
    Sequence sequence{std::string(given.name.text)};
    if (per_item) {
        sequence.item = of_sort(call.operands[1], Sort::item);
    }
    return probing_ ? std::nullopt : std::optional(std::move(sequence));
}

Value Builder::sequence_done(const Source& call) {
    const std::optional<Sequence> sequence = named_sequence(call);
    if (!sequence) {
        return {};
    }
    return number_value(emit::maths(Op::equal, sequence_cell(*sequence, "place", call.name.place),
                                    emit::constant(finished_place)));
}

void Builder::restart(const Source& call, Block& into) {
    std::optional<Sequence> sequence = named_sequence(call);
    if (!sequence) {
        return;
    }
    if (sequence->item) {
        const Expression held = emit::local(add_local("", sequence->item->kind));
        into.push_back(emit::store(held, std::exchange(sequence->item->code, held)));
    }
    for (const std::string_view cell : {"place", "timer"}) {
        into.push_back(
            emit::store(sequence_cell(*sequence, cell, call.name.place), emit::constant(0)));
    }
    const auto running = std::ranges::find(sequences_, sequence->label, &Sequence::label);
    if (running == sequences_.end()) {
        return;
    }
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
