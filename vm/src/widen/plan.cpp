#include "widen/plan.hpp"

#include "afterglow/core/state.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

constexpr std::size_t max_loop_blocks = 600;
constexpr int max_attempts = 24;

/// Whether `block` is in an inner loop that lanes could not go round together, whatever its test:
/// one that holds a third loop, or that has any way out but from its header.
bool spoils_inner_loop(const Plan& plan, BlockId block) {
    const ir::Loop& loop = plan.flow.loops()[plan.flow.loop_of(block)];
    const auto exits =
        std::ranges::count_if(plan.function.blocks[block].successors,
                              [&](BlockId way) { return !plan.flow.contains(loop, way); });
    return loop.depth > plan.loop.depth + 1 || exits != (block == loop.header ? 1 : 0) ||
           plan.function.blocks[block].successors.empty();
}

std::optional<Obstacle> own_obstacle(const Plan& plan, BlockId block) {
    for (const Value value : plan.function.blocks[block].code) {
        const Opcode opcode = plan.function[value].opcode;
        if (ir::calls_out(opcode) || opcode == Opcode::load_row)
            return Obstacle{Obstacle::Kind::effect, value};
    }
    if (plan.is_in_inner_loop(block) && spoils_inner_loop(plan, block))
        return Obstacle{Obstacle::Kind::inner_loop};
    return std::nullopt;
}

/// An inner loop is scalar as a whole if any of its blocks is.
void make_scalar(const Plan& plan, Obstacles& obstacles, BlockId block, Obstacle obstacle) {
    for (std::uint32_t index = plan.flow.loop_of(block);
         plan.flow.loops()[index].depth > plan.loop.depth; index = plan.flow.loops()[index].parent)
        block = plan.flow.loops()[index].header;
    obstacles.try_emplace(block, Obstacle{obstacle.kind, obstacle.culprit});
}

// A lane can know its place in the sequence of random numbers only if every lane that draws makes
// the same draws. So the likeliest block that draws is wide, and those under other masks are not.
// The lanes draw in their own order, which is wrong for a loop that counts down.
std::optional<Obstacle> find_uneven_draw(const Plan& plan) {
    const auto earliest_equivalent = [&](BlockId block) {
        while (plan.blocks.at(block).equivalent != none)
            block = plan.blocks.at(block).equivalent;
        return block;
    };
    const std::vector<Value> draws = plan.all(Opcode::random);
    const auto likeliest = std::ranges::max_element(draws, {}, [&](Value draw) {
        return plan.blocks.at(plan.function[draw].block).likelihood;
    });
    for (const Value draw : draws) {
        const BlockId block = plan.function[draw].block;
        if (plan.is_in_inner_loop(block) || plan.range.step < 0 ||
            earliest_equivalent(block) != earliest_equivalent(plan.function[*likeliest].block))
            return Obstacle{Obstacle::Kind::effect, draw, block};
    }
    return std::nullopt;
}

/// The new items' slots are a row only if every turn spawns, and the turns are in the lanes' order.
std::optional<Obstacle> find_uneven_spawn(const Plan& plan) {
    for (const Value store : plan.all(Opcode::store)) {
        const BlockId block = plan.function[store].block;
        const ir::Instruction& stored = plan.function[plan.function[store].operands[1]];
        const bool spawns = stored.is_constant() && stored.type == Type::integer &&
                            stored.immediate == alive_status;
        if (spawns && (plan.range.step < 0 || !plan.is_in_every_turn(block)))
            return Obstacle{Obstacle::Kind::effect, store, block};
    }
    return std::nullopt;
}

// A group that bails out has worked for nothing, and is charged to no budget. That is harmless as
// long as the scalar loop then does the same work. But if one turn leaves the loop or changes what
// the next one sees, the later lanes have run turns that never happen, and an inner loop in those
// could go on for ever. So only a loop whose turns cannot do that may hold another.
std::optional<Obstacle> find_unsafe_inner_loop(const Plan& plan) {
    for (const auto& [header, inner] : plan.inner_loops)
        if (plan.side_exit || plan.carries(Carried::Kind::guarded) ||
            !plan.branches_uniformly(header))
            return Obstacle{Obstacle::Kind::inner_loop, none, header};
    return std::nullopt;
}

void find_touched_throughout(Plan& plan) {
    for (const Value value : plan.all(Opcode::touch)) {
        const ir::Instruction& touch = plan.function[value];
        if (touch.operands[0] == plan.range.counter && plan.blocks.at(touch.block).is_usual())
            plan.touched_throughout.insert(touch.immediate);
    }
}

std::optional<Obstacle> attempt_plan(Plan& plan, Obstacles& obstacles,
                                     std::span<const Plan> plans) {
    std::optional<Obstacle> obstacle = find_paths(plan, obstacles);
    obstacle = obstacle ? obstacle : find_uneven_spawn(plan);
    obstacle = obstacle ? obstacle : find_uneven_draw(plan);
    obstacle = obstacle ? obstacle : classify_carried(plan);
    if (obstacle)
        return obstacle;
    find_shapes(plan);
    obstacle = find_unsafe_inner_loop(plan);
    obstacle = obstacle ? obstacle : find_dependences(plan);
    return obstacle ? obstacle : weigh_gain(plan, plans);
}

std::optional<Obstacle> make_plan(Plan& plan, std::span<const Plan> plans) {
    if (plan.loop.last - plan.loop.first > max_loop_blocks)
        return Obstacle{Obstacle::Kind::too_large};
    const std::optional<Counting> range = find_counting(plan, plan.loop);
    if (!range)
        return Obstacle{Obstacle::Kind::uncounted};
    if (range->turns.value_or(ir::lanes) < ir::lanes)
        return Obstacle{Obstacle::Kind::too_short};
    plan.range = *range;

    Obstacles obstacles;
    for (const BlockId block : ir::blocks_of(plan.function, plan.loop))
        if (const auto obstacle = own_obstacle(plan, block))
            make_scalar(plan, obstacles, block, *obstacle);
    // A block that turns out to be scalar may change all the rest.
    for (int attempt = 1;; ++attempt) {
        const std::optional<Obstacle> obstacle = attempt_plan(plan, obstacles, plans);
        if (!obstacle) {
            choose_bypasses(plan);
            find_touched_throughout(plan);
            return std::nullopt;
        }
        if (obstacle->block == none || attempt == max_attempts)
            return obstacle;
        make_scalar(plan, obstacles, obstacle->block, *obstacle);
    }
}

} // namespace

Shape Plan::shape(Value value) const {
    const auto found = shapes.find(value);
    return found == shapes.end() ? Shape::uniform : found->second;
}

const InnerLoop* Plan::inner_loop_of(BlockId block) const {
    const auto found = inner_loops.find(flow.loops()[flow.loop_of(block)].header);
    return found == inner_loops.end() ? nullptr : &found->second;
}

bool Plan::branches_uniformly(BlockId block) const {
    return std::ranges::all_of(
        function.terminator(block).operands,
        [&](Value side) { return shape(side) == Shape::uniform; });
}

bool Plan::carries(Carried::Kind kind) const {
    return std::ranges::count(carried, kind, &Carried::kind) > 0;
}

bool Plan::is_in_inner_loop(BlockId block) const {
    return flow.contains(loop, block) && flow.loop_of(block) != flow.loop_of(loop.header);
}

bool Plan::is_in_every_turn(BlockId block) const {
    return blocks.at(block).share == 1 && !is_in_inner_loop(block);
}

Value Plan::past_phis(Value value) const {
    while (function[value].opcode == Opcode::phi && is_wide(function[value].block) &&
           !flow.is_header(function[value].block)) {
        const std::vector<PhiInput> inputs = inputs_of(value);
        if (std::ranges::count(inputs, inputs[0].value, &PhiInput::value) < std::ssize(inputs))
            break;
        value = inputs[0].value;
    }
    return value;
}

std::vector<PhiInput> Plan::inputs_of(Value phi) const {
    const std::vector<BlockId>& from = function.blocks[function[phi].block].predecessors;
    std::vector<PhiInput> inputs;
    for (std::size_t index = 0; index < from.size(); ++index)
        if (is_wide(from[index]))
            inputs.push_back({function[phi].operands[index], from[index]});
    return inputs;
}

std::vector<Value> Plan::all(Opcode opcode) const {
    std::vector<Value> found = values;
    std::erase_if(found, [&](Value value) { return function[value].opcode != opcode; });
    return found;
}

bool Plan::is_write_back(Value store) const {
    const std::uint32_t local = function[store].promoted_to;
    return local != none && std::ranges::any_of(carried, [&](const Carried& value) {
               return function[value.phi].immediate == local;
           });
}

std::vector<Plan> plan_loops(const ir::Module& module, const ir::Function& function,
                             const ir::Flow& flow) {
    std::vector<Plan> plans;
    plans.reserve(flow.loops().size());
    for (const ir::Loop& loop : flow.loops())
        plans.push_back({.module = module, .function = function, .flow = flow, .loop = loop});
    for (std::size_t index = plans.size(); index-- > 0;)
        plans[index].obstacle = make_plan(plans[index], plans);
    return plans;
}

} // namespace afterglow::vm::widen
