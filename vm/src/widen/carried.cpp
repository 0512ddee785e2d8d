// What one turn of a loop hands to the next: counters, sums, and values that seldom change.
#include "widen/plan.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace afterglow::vm::widen {
namespace {

constexpr std::size_t max_sum_terms = 8;
constexpr double max_tally_term = 1024;
constexpr double max_step = 65536;

/// The whole constant that each turn adds to `phi`, or else 0.
std::int32_t step_of(const Plan& plan, Value phi) {
    const ir::Function& function = plan.function;
    const ir::Instruction* next = &function[plan.past_phis(function[phi].operands[1])];
    // A wide loop stops short of where a counter would stick.
    if ((next->opcode == Opcode::min || next->opcode == Opcode::max) &&
        function[next->operands[1]].is_constant() &&
        function[next->operands[1]].value() ==
            (next->opcode == Opcode::min ? ir::max_whole : -ir::max_whole))
        next = &function[next->operands[0]];
    if ((next->opcode != Opcode::add && next->opcode != Opcode::subtract) ||
        next->operands[0] != phi || !function[next->operands[1]].is_constant())
        return 0;
    const double step =
        function[next->operands[1]].value() * (next->opcode == Opcode::add ? 1 : -1);
    return std::abs(step) <= max_step && step == std::floor(step) ? static_cast<std::int32_t>(step)
                                                                  : 0;
}

/// Whether `user`, which uses a partial sum, only makes another of it.
bool extends_chain(const Plan& plan, Value user, const std::unordered_set<Value>& chain) {
    const ir::Instruction& link = plan.function[user];
    const auto in_chain = [&](std::size_t index) { return chain.contains(link.operands[index]); };
    bool extends = true;
    switch (link.opcode) {
    case Opcode::add:
        return in_chain(0) != in_chain(1);
    case Opcode::subtract:
        return !in_chain(1);
    case Opcode::select:
        return !in_chain(0) && !in_chain(1) && in_chain(2) && in_chain(3);
    case Opcode::phi:
        plan.for_each_input(
            user, [&](Value input, BlockId) { extends = extends && chain.contains(input); });
        return extends;
    default:
        return false;
    }
}

bool find_sum(Plan& plan, Carried& sum) {
    const ir::Function& function = plan.function;
    std::unordered_set<Value> chain{sum.phi};
    std::size_t terms = 0;
    bool is_tally = true;
    for (const BlockId block : plan.order) {
        for (const Value value : function.blocks[block].code) {
            const ir::Instruction& user = function[value];
            const bool is_mirror = user.opcode == Opcode::store && user.site != none &&
                                   user.site == function[sum.phi].immediate;
            const auto in_chain = [&](Value input) { return chain.contains(input); };
            if (block == plan.loop.header && user.opcode == Opcode::phi)
                continue;
            if (is_mirror || std::ranges::none_of(user.inputs(), in_chain))
                continue;
            if (plan.shape(value) == Shape::partial_sum || plan.is_in_inner_loop(block) ||
                !extends_chain(plan, value, chain))
                return false;
            if (user.opcode == Opcode::add || user.opcode == Opcode::subtract) {
                const ir::Instruction& term =
                    function[user.operands[in_chain(user.operands[0]) ? 1 : 0]];
                const double size = term.is_constant() ? std::abs(term.value()) : 0.5;
                is_tally = is_tally && size == std::floor(size) && size <= max_tally_term;
                sum.growth += is_tally ? static_cast<std::int32_t>(size) : 0;
                ++terms;
            }
            chain.insert(value);
            sum.chain.push_back(value);
        }
    }
    const auto takes_a_partial_sum = [&](Value phi) {
        return chain.contains(function[phi].operands[1]);
    };
    const bool can_keep_order =
        function[sum.phi].type == Type::number && plan.step > 0 && terms <= max_sum_terms;
    if (terms == 0 || !takes_a_partial_sum(sum.phi) ||
        std::ranges::count_if(function.phis(plan.loop.header), takes_a_partial_sum) > 1 ||
        !(is_tally || can_keep_order))
        return false;
    sum.kind = is_tally ? Carried::Kind::tally : Carried::Kind::sum;
    for (const Value value : chain)
        plan.shapes[value] = Shape::partial_sum;
    return true;
}

/// The values that an ordinary turn may leave equal to `phi`.
std::unordered_set<Value> unchanged_forms(const Plan& plan, Value phi) {
    std::unordered_set<Value> same{phi};
    plan.for_each_value([&](Value value) {
        const ir::Instruction& choice = plan.function[value];
        bool may_be_same = false;
        if (choice.opcode == Opcode::phi && choice.block != plan.loop.header)
            plan.for_each_input(value, [&](Value input, BlockId from) {
                may_be_same |= same.contains(input) && !plan.function.blocks[from].rare;
            });
        else if (choice.opcode == Opcode::select || choice.opcode == Opcode::min ||
                 choice.opcode == Opcode::max)
            may_be_same = same.contains(choice.operands.end()[-1]) ||
                          same.contains(choice.operands.end()[-2]);
        if (may_be_same)
            same.insert(value);
    });
    return same;
}

/// What keeps `phi` from being steady. A block that gives it a new value is left to scalar code.
std::optional<Obstacle> obstacle_to_staying(const Plan& plan, Value phi) {
    std::unordered_set<Value> same = unchanged_forms(plan, phi);
    std::vector<Value> waiting{plan.function[phi].operands[1]};
    if (!same.contains(waiting.back()))
        return Obstacle{Obstacle::Kind::carried, phi};
    std::unordered_set<Value> seen{phi};
    std::optional<Obstacle> obstacle;
    while (!waiting.empty() && !obstacle) {
        const Value value = waiting.back();
        waiting.pop_back();
        if (!seen.insert(value).second || plan.function[value].opcode != Opcode::phi)
            continue;
        if (plan.flow.is_header(plan.function[value].block))
            return Obstacle{Obstacle::Kind::carried, phi, plan.function[value].block};
        plan.for_each_input(value, [&](Value input, BlockId from) {
            if (same.contains(input))
                waiting.push_back(input);
            else if (!plan.function[input].is_constant())
                obstacle = {Obstacle::Kind::carried, phi, from};
        });
    }
    return obstacle;
}

} // namespace

std::optional<Obstacle> find_range(Plan& plan) {
    const ir::Function& function = plan.function;
    const ir::Flow& flow = plan.flow;
    const BlockId header = plan.loop.header;
    const ir::Instruction& test = function.terminator(header);
    if (test.opcode != Opcode::branch || test.condition > ir::Condition::less_equal ||
        !flow.contains(plan.loop, function.blocks[header].successors[0]) ||
        flow.contains(plan.loop, function.blocks[header].successors[1]))
        return Obstacle{Obstacle::Kind::uncounted};
    const bool rises = function[test.operands[0]].block == header;
    plan.counter = test.operands[rises ? 0 : 1];
    plan.limit = test.operands[rises ? 1 : 0];
    plan.inclusive = test.condition == ir::Condition::less_equal;
    const ir::Instruction& counter = function[plan.counter];
    plan.step =
        counter.opcode == Opcode::phi && counter.block == header ? step_of(plan, plan.counter) : 0;
    if ((rises ? plan.step : -plan.step) <= 0 ||
        flow.contains(plan.loop, function[plan.limit].block))
        return Obstacle{Obstacle::Kind::uncounted};
    const ir::Instruction& first = function[counter.operands[0]];
    if (first.is_constant() && function[plan.limit].is_constant() &&
        std::abs(function[plan.limit].value() - first.value()) + (plan.inclusive ? 1 : 0) <=
            (ir::lanes - 1) * std::abs(plan.step))
        return Obstacle{Obstacle::Kind::too_short};
    return std::nullopt;
}

std::optional<Obstacle> classify_carried(Plan& plan) {
    const ir::Function& function = plan.function;
    constexpr std::size_t max_carried = 32;
    plan.shapes.clear();
    plan.carried.clear();
    for (const Value phi : function.phis(plan.loop.header)) {
        if (plan.carried.size() == max_carried)
            return Obstacle{Obstacle::Kind::too_large};
        Carried& carried =
            plan.carried.emplace_back(Carried{.phi = phi, .step = step_of(plan, phi)});
        // One that is only added to is cheaper as a tally than as a counter with a lane for each
        // turn.
        if (carried.step == plan.direction() || phi == plan.counter || !find_sum(plan, carried)) {
            if (carried.step != 0) {
                carried.kind = Carried::Kind::counter;
                plan.shapes[phi] =
                    carried.step == plan.direction() ? Shape::linear : Shape::varying;
            } else if (find_recurrence(plan, carried)) {
                carried.kind = Carried::Kind::recurrence;
                plan.shapes[phi] = Shape::varying;
            } else if (const auto obstacle = obstacle_to_staying(plan, phi)) {
                return obstacle;
            }
        }
        plan.for_each_value([&](Value value) {
            const ir::Instruction& store = function[value];
            if (store.opcode == Opcode::store && store.site != none &&
                store.site == function[phi].immediate)
                carried.mirror = value;
        });
    }
    return std::nullopt;
}

Value term_of(const Plan& plan, Value sum) {
    const std::vector<Value>& operands = plan.function[sum].operands;
    return operands[plan.shape(operands[0]) == Shape::partial_sum ? 1 : 0];
}

} // namespace afterglow::vm::widen
