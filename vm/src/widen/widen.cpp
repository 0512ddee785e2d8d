// Builds the loop in which runs of groups take turns with the scalar loop.
#include "widen/widen.hpp"

#include "ir/ssa.hpp"
#include "widen/wide_run.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// Exponential backoff: each time that the very first group bails out, the scalar loop is given
/// twice as many turns, up to this many.
constexpr std::int32_t max_scalar_turns = 512;

void widen_loop(ir::Function& function, const Plan& plan) {
    std::vector<BlockId> added;
    ir::Builder builder(function, added);
    Locals locals;
    for (const Carried& carried : plan.carried)
        locals[carried.phi] = function.add_local(function[carried.phi].type);
    const auto take_phi_inputs = [&](std::size_t predecessor) {
        for (const Carried& carried : plan.carried)
            builder.set(locals[carried.phi], function[carried.phi].operands[predecessor]);
    };

    // Ahead of the scalar loop goes a wide run, which then decides how many turns to leave to it.
    builder.reopen(plan.loop.preheader);
    take_phi_inputs(0);
    const std::uint32_t backoff = builder.add_local(builder.integer(ir::lanes / 2));
    const BlockId outer_header = builder.begin_loop();
    const std::uint32_t done = builder.add_local(builder.integer(0));
    ir::Label scalar;
    builder.set(done, emit_wide_run(plan, builder, locals, scalar));
    builder.place(scalar);
    const Value doubled = builder.by_constant(Opcode::multiply, builder.get(backoff), 2);
    const Value longer = builder.by_constant(Opcode::min, doubled, max_scalar_turns);
    builder.set(backoff, builder.select(Condition::equal, builder.get(done), builder.integer(0),
                                        longer, builder.integer(ir::lanes)));
    const std::uint32_t turns_left = builder.add_local(builder.get(backoff));
    for (const Carried& carried : plan.carried) {
        const Value current = builder.get(locals[carried.phi]);
        function[carried.phi].operands[0] = current;
    }
    builder.reconnect(plan.loop.header, 0);
    function.order.insert(std::ranges::find(function.order, plan.loop.header), added.begin(),
                          added.end());

    // The scalar loop counts those turns, and then goes back to the wide run.
    added.clear();
    builder.reopen(plan.loop.latch);
    builder.set(turns_left, builder.by_constant(Opcode::subtract, builder.get(turns_left), 1));
    ir::Label back;
    builder.expect(Condition::not_equal, builder.get(turns_left), builder.integer(0), back);
    builder.reconnect(plan.loop.header, 1);
    builder.place(back);
    take_phi_inputs(1);
    builder.repeat(outer_header);
    function.order.insert(std::ranges::find(function.order, plan.loop.latch) + 1, added.begin(),
                          added.end());
}

} // namespace

bool widen_loops(const ir::Module& module, ir::Function& function) {
    const ir::Flow flow(function);
    bool widened = false;
    // An outer loop comes first, and so copies the loops inside it as they were planned.
    for (const Plan& plan : plan_loops(module, function, flow)) {
        if (!plan.obstacle) {
            widen_loop(function, plan);
            widened = true;
        }
    }
    if (widened)
        ir::build_ssa(function);
    return widened;
}

} // namespace afterglow::vm::widen
