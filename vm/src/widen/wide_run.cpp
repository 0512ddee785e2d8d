#include "widen/wide_run.hpp"

#include "afterglow/core/state.hpp"

namespace afterglow::vm::widen {
namespace {

/// Whether a group does so little that its masks are much of the work.
bool is_light(const Plan& plan) {
    constexpr std::size_t max_instructions = 160;
    std::size_t size = 0;
    plan.for_each_value([&](Value value) {
        size += plan.function[value].opcode == Opcode::maths ? max_instructions : 1;
    });
    return size <= max_instructions;
}

} // namespace

using ir::Condition;

WideRun::WideRun(const Plan& plan, ir::Function& function, ir::Builder& builder, Locals carried)
    : plan_(plan), function_(function), builder_(builder), locals_(std::move(carried)) {}

Value WideRun::emit(ir::Label& scalar) {
    const Value turns = count_turns(scalar);
    emit_groups(turns);
    const Value travelled =
        distance(origins_[plan_.counter], builder_.get(cursors_[plan_.counter]));
    const Value done = builder_.emit(Opcode::min, in_steps(travelled, plan_.step), turns);
    settle(done);
    return done;
}

Value WideRun::as_type(Value value, Type type) {
    return function_[value].type == type ? value : builder_.emit(Opcode::to_number, type, {value});
}

bool WideRun::can_take_all_as_alive() const {
    const std::optional<ir::PoolLoop>& pool = function_.blocks[plan_.loop.header].pool;
    bool can = pool.has_value();
    plan_.for_each_value([&](Value value) {
        const ir::Instruction& store = function_[value];
        can = can && !(store.opcode == Opcode::store && store.immediate == pool->statuses &&
                       store.operands[0] != plan_.counter);
    });
    return can;
}

// Most groups are plain: every lane runs, every item is alive and no index wraps round. Those get a
// loop of their own, where that is worth the time to compile it.
void WideRun::emit_groups(Value turns) {
    const std::optional<ir::PoolLoop> pool = function_.blocks[plan_.loop.header].pool;
    const Value end = ahead_of(origins_[plan_.counter], turns, plan_.step);
    const Value reserved = builder_.emit(Opcode::multiply, turns, integer(spending(plan_.order)));
    const GroupStart general{.end = pool ? none : end, .reserved = reserved};
    for (const Carried& carried : plan_.carried) {
        if (origins_.contains(carried.phi)) {
            builder_.set(cursors_[carried.phi] = function_.add_local(Type::integer),
                         origins_[carried.phi]);
        }
    }

    const Plan straight = straightened(plan_);
    ir::Label stopped;
    if ((!is_light(plan_) && straight.assumed.empty()) || (pool && !can_take_all_as_alive())) {
        emit_run(plan_, general, end, stopped);
        return builder_.place(stopped);
    }
    Value plain_end = ahead_of(end, integer(1 - ir::lanes), plan_.step);
    if (pool) {
        const Value end_if_full =
            builder_.emit(Opcode::add, load(pool->count), integer(first_slot));
        plain_end =
            builder_.select(Condition::equal, end_if_full, load(pool->end), plain_end, integer(0));
    }
    const GroupStart plain{.reserved = reserved, .all_alive = true};
    if (straight.assumed.empty() || pool) {
        emit_run(plan_, plain, plain_end, stopped);
        emit_run(plan_, general, end, stopped);
        return builder_.place(stopped);
    }
    const BlockId header = builder_.begin_loop();
    ir::Label bent;
    emit_run(straight, plain, plain_end, bent);
    builder_.place(bent);
    require_before(end, stopped);
    emit_group(plan_, general, stopped);
    require_before(end, stopped);
    builder_.repeat(header);
    builder_.place(stopped);
}

void WideRun::require_before(Value end, ir::Label& otherwise) {
    const Value now = builder_.get(cursors_[plan_.counter]);
    builder_.require_at_run_time(Condition::less, plan_.step > 0 ? now : end,
                                 plan_.step > 0 ? end : now, otherwise);
    function_.blocks[otherwise.back()].rare = false;
}

void WideRun::emit_run(const Plan& plan, const GroupStart& start, Value end, ir::Label& abandoned) {
    ir::Label finished;
    require_before(end, finished);
    const BlockId header = builder_.begin_loop();
    emit_group(plan, start, abandoned);
    require_before(end, finished);
    builder_.repeat(header);
    builder_.place(finished);
}

std::uint32_t WideRun::running_local(const Carried& carried) {
    return (cursors_.contains(carried.phi) ? cursors_ : locals_)[carried.phi];
}

void WideRun::emit_group(const Plan& plan, GroupStart start, ir::Label& abandoned) {
    for (const Carried& carried : plan.carried) {
        Value& value = start.carried[carried.phi] = builder_.get(running_local(carried));
        if (carried.kind == Carried::Kind::counter && plan.step < 0)
            value = ahead_of(value, integer(ir::lanes - 1), carried.step);
    }
    GroupEmitter group(plan, function_, builder_, std::move(start));
    ir::Label idle;
    group.attempt(idle);
    group.commit();
    for (const Carried& carried : plan_.carried)
        if (carried.kind == Carried::Kind::sum || carried.kind == Carried::Kind::tally)
            builder_.set(running_local(carried), group.total(carried));
        else if (carried.kind == Carried::Kind::recurrence)
            builder_.set(running_local(carried), group.latest(carried));
    builder_.jump(idle);
    group.emit_retreat(abandoned);
    builder_.place(idle);
    for (const Carried& carried : plan.carried) {
        if (carried.kind == Carried::Kind::counter) {
            const std::uint32_t cursor = cursors_[carried.phi];
            builder_.set(cursor, ahead_of(builder_.get(cursor), integer(ir::lanes), carried.step));
        }
    }
}

void WideRun::mark_slots(Value done) {
    constexpr std::int32_t block_size = 1 << touched_shift;
    const Value end = builder_.emit(Opcode::add, origins_[plan_.counter], done);
    const std::uint32_t slot = function_.add_local(Type::integer);
    builder_.set(slot,
                 builder_.emit(Opcode::bit_and, origins_[plan_.counter], integer(-block_size)));
    const BlockId header = builder_.begin_loop();
    for (const std::uint32_t region : plan_.marked)
        builder_.emit(Opcode::touch, Type::nothing, {builder_.get(slot)}, region);
    builder_.set(slot, builder_.emit(Opcode::add, builder_.get(slot), integer(block_size)));
    ir::Label finished;
    builder_.require_at_run_time(Condition::less, builder_.get(slot), end, finished);
    function_.blocks[finished.back()].rare = false;
    builder_.repeat(header);
    builder_.place(finished);
}

void WideRun::settle(Value done) {
    const std::int32_t cost = spending({&plan_.loop.latch, 1});
    builder_.emit(Opcode::charge, Type::nothing,
                  {builder_.emit(Opcode::multiply, done, integer(cost))});
    if (!plan_.marked.empty())
        mark_slots(done);
    for (const Carried& carried : plan_.carried) {
        if (origins_.contains(carried.phi)) {
            const Value now = carried.kind == Carried::Kind::tally
                                  ? builder_.get(cursors_[carried.phi])
                                  : ahead_of(origins_[carried.phi], done, carried.step);
            builder_.set(locals_[carried.phi], as_type(now, function_[carried.phi].type));
        }
        if (carried.mirror != none && carried.kind != Carried::Kind::steady) {
            const std::uint32_t region = function_[carried.mirror].immediate;
            const Value index = builder_.emit(
                Opcode::confine, function_[carried.mirror].operands[0],
                function_.constant(Type::integer, plan_.module.regions[region].size - 1));
            const Value now =
                as_type(builder_.get(locals_[carried.phi]), plan_.module.regions[region].type);
            builder_.emit(Opcode::store, Type::nothing, {index, now}, region);
        }
    }
}

} // namespace afterglow::vm::widen
