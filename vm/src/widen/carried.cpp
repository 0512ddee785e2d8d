// What one turn of a loop hands to the next: the kinds of Carried.
#include "widen/plan.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace afterglow::vm::widen {
namespace {

constexpr double max_term = 1024;
constexpr double max_step = 65536;

/// The whole constant by which `sum` exceeds `phi`, or else 0.
std::int32_t step_of(const ir::Function& function, Value sum, Value phi) {
    const ir::Instruction* next = &function[sum];
    // An integer that stands for a float is clamped at 2^24. A wide loop stops short of that.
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
    switch (link.opcode) {
    case Opcode::add:
        return in_chain(0) != in_chain(1);
    case Opcode::subtract:
        return !in_chain(1);
    case Opcode::select:
        return !in_chain(0) && !in_chain(1) && in_chain(2) && in_chain(3);
    case Opcode::phi:
        return std::ranges::all_of(plan.inputs_of(user),
                                   [&](PhiInput input) { return chain.contains(input.value); });
    default:
        return false;
    }
}

bool writes_back(const ir::Function& function, Value store, Value phi) {
    return function[store].promoted_to != none &&
           function[store].promoted_to == function[phi].immediate;
}

/// Fills in the chain and the growth, if `sum.phi` is a reduction.
bool find_reduction(Plan& plan, Carried& sum) {
    const ir::Function& function = plan.function;
    std::unordered_set<Value> chain{sum.phi};
    const auto in_chain = [&](Value input) { return chain.contains(input); };
    for (const Value value : plan.values) {
        const ir::Instruction& user = function[value];
        if ((user.block == plan.loop.header && user.opcode == Opcode::phi) ||
            writes_back(function, value, sum.phi) || std::ranges::none_of(user.inputs(), in_chain))
            continue;
        if (plan.shape(value) == Shape::partial_sum || plan.is_in_inner_loop(user.block) ||
            !extends_chain(plan, value, chain))
            return false;
        if (user.opcode == Opcode::add || user.opcode == Opcode::subtract) {
            const ir::Instruction& term =
                function[user.operands[in_chain(user.operands[0]) ? 1 : 0]];
            const double size = std::abs(term.value());
            if (!term.is_constant() || size != std::floor(size) || size > max_term)
                return false;
            sum.growth += static_cast<std::int32_t>(size);
        }
        chain.insert(value);
        sum.chain.push_back(value);
    }
    const auto takes_a_partial_sum = [&](Value phi) { return in_chain(function[phi].operands[1]); };
    if (sum.growth == 0 || !takes_a_partial_sum(sum.phi) ||
        std::ranges::count_if(function.phis(plan.loop.header), takes_a_partial_sum) > 1)
        return false;
    for (const Value value : chain)
        plan.shapes[value] = Shape::partial_sum;
    return true;
}

/// Fills in the chain, if `recurrence.phi` is one.
bool find_recurrence(const Plan& plan, Carried& recurrence) {
    constexpr std::size_t max_length = 12;
    const ir::Function& function = plan.function;
    std::set<Value> parts;
    for (std::vector<Value> waiting{function[recurrence.phi].operands[1]}; !waiting.empty();) {
        const Value value = plan.past_phis(waiting.back());
        waiting.pop_back();
        const ir::Instruction& part = function[value];
        if (value == recurrence.phi || !plan.is_wide(part.block) || !parts.insert(value).second)
            continue;
        if (ir::behaviour(part.opcode) != ir::Behaviour::pure || part.opcode == Opcode::maths ||
            !plan.is_in_every_turn(part.block) || parts.size() > max_length)
            return false;
        waiting.insert(waiting.end(), part.operands.begin(), part.operands.end());
    }
    recurrence.chain = plan.values;
    std::erase_if(recurrence.chain, [&](Value value) { return !parts.contains(value); });
    return !parts.empty() && function[recurrence.phi].type == Type::number;
}

/// The values that an ordinary turn may leave equal to `phi`.
std::unordered_set<Value> unchanged_forms(const Plan& plan, Value phi) {
    std::unordered_set<Value> same{phi};
    for (const Value value : plan.values) {
        const ir::Instruction& choice = plan.function[value];
        bool may_be_same = false;
        if (choice.opcode == Opcode::phi && choice.block != plan.loop.header)
            for (const auto [input, from] : plan.inputs_of(value))
                may_be_same |= same.contains(input) && !plan.function.blocks[from].rare;
        else if (choice.opcode == Opcode::select || choice.opcode == Opcode::min ||
                 choice.opcode == Opcode::max)
            may_be_same = std::ranges::any_of(choice.inputs().last(2),
                                              [&](Value arm) { return same.contains(arm); });
        if (may_be_same)
            same.insert(value);
    }
    return same;
}

/// What keeps `phi` from being guarded. A block that gives it a new value is left to scalar code.
std::optional<Obstacle> obstacle_to_guarding(const Plan& plan, Value phi) {
    std::unordered_set<Value> same = unchanged_forms(plan, phi);
    std::vector<Value> waiting{plan.function[phi].operands[1]};
    if (!same.contains(waiting.back()))
        return Obstacle{Obstacle::Kind::carried, phi};
    std::unordered_set<Value> seen{phi};
    while (!waiting.empty()) {
        const Value value = waiting.back();
        waiting.pop_back();
        if (!seen.insert(value).second || plan.function[value].opcode != Opcode::phi)
            continue;
        if (plan.flow.is_header(plan.function[value].block))
            return Obstacle{Obstacle::Kind::carried, phi, plan.function[value].block};
        for (const auto [input, from] : plan.inputs_of(value))
            if (same.contains(input))
                waiting.push_back(input);
            else if (!plan.function[input].is_constant())
                return Obstacle{Obstacle::Kind::carried, phi, from};
    }
    return std::nullopt;
}

} // namespace

std::optional<Counting> find_counting(const Plan& plan, const ir::Loop& loop) {
    const ir::Function& function = plan.function;
    const ir::Instruction& test = function.terminator(loop.header);
    const std::vector<BlockId>& ways = function.blocks[loop.header].successors;
    if (test.opcode != Opcode::branch || test.condition > Condition::less_equal ||
        !plan.flow.contains(loop, ways[0]) || plan.flow.contains(loop, ways[1]))
        return std::nullopt;
    const bool rises = function[test.operands[0]].block == loop.header;
    Counting range{.counter = test.operands[rises ? 0 : 1],
                   .limit = test.operands[rises ? 1 : 0],
                   .inclusive = test.condition == Condition::less_equal};
    const ir::Instruction& counter = function[range.counter];
    const ir::Instruction& limit = function[range.limit];
    if (counter.opcode != Opcode::phi || counter.block != loop.header ||
        plan.flow.contains(loop, limit.block))
        return std::nullopt;
    range.step = step_of(function, counter.operands[1], range.counter);
    if ((rises ? range.step : -range.step) <= 0)
        return std::nullopt;
    // Beyond 2^24 a counter may stick, and the loop never end.
    const ir::Instruction& first = function[counter.operands[0]];
    if (first.is_constant() && limit.is_constant() && first.value() == std::floor(first.value()) &&
        std::abs(first.value()) + std::abs(limit.value()) < ir::max_whole - max_step) {
        const double steps = (limit.value() - first.value()) / range.step;
        range.turns = std::max(range.inclusive ? std::floor(steps) + 1 : std::ceil(steps), 0.0);
    }
    return range;
}

std::optional<Obstacle> classify_carried(Plan& plan) {
    const ir::Function& function = plan.function;
    constexpr std::size_t max_carried = 32;
    plan.shapes.clear();
    plan.carried.clear();
    for (const Value phi : function.phis(plan.loop.header)) {
        if (plan.carried.size() == max_carried)
            return Obstacle{Obstacle::Kind::too_large};
        Carried carried{.phi = phi,
                        .step = step_of(function, plan.past_phis(function[phi].operands[1]), phi)};
        // A counter that is not linear needs a lane for each turn, which a reduction does without.
        const bool is_linear = carried.step == plan.range.direction();
        if (!is_linear && phi != plan.range.counter && find_reduction(plan, carried)) {
            carried.kind = Carried::Kind::reduction;
        } else if (carried.step != 0) {
            carried.kind = Carried::Kind::counter;
            plan.shapes[phi] = is_linear ? Shape::linear : Shape::varying;
        } else if (find_recurrence(plan, carried)) {
            carried.kind = Carried::Kind::recurrence;
            plan.shapes[phi] = Shape::varying;
        } else if (const auto obstacle = obstacle_to_guarding(plan, phi)) {
            return obstacle;
        }
        for (const Value value : plan.values)
            if (writes_back(function, value, phi))
                carried.write_back = value;
        plan.carried.push_back(std::move(carried));
    }
    return std::nullopt;
}

} // namespace afterglow::vm::widen
