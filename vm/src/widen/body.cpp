// Emits one group of eight turns, block by block. The blocks of both arms of a branch follow one
// another, each under the mask of the lanes that come to it.
#include "widen/bypass.hpp"
#include "widen/lane_values.hpp"
#include "widen/memory.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

class BodyEmitter {
public:
    explicit BodyEmitter(Group& group)
        : group_(group), plan_(group.plan), function_(group.function), builder_(group.builder),
          masks_(group.masks), known_(group.known), memory_(group), bypasses_(group),
          owed_(builder_.add_local(builder_.integer(0))) {}

    CarriedValues run() {
        CarriedValues results = begin();
        emit_blocks(0, plan_.loop.latch);
        for (const Carried& carried : plan_.carried)
            if (carried.kind == Carried::Kind::guarded)
                guard(group_, carried);

        memory_.commit();
        finish_draws(group_);
        if (owes_)
            builder_.emit(Opcode::charge, Type::nothing, {builder_.get(owed_)});
        for (const Carried& carried : plan_.carried)
            if (carried.kind == Carried::Kind::reduction)
                results[carried.phi] = reduce(group_, carried);
        return results;
    }

private:
    /// Returns the new values of the recurrences.
    CarriedValues begin() {
        CarriedValues results;
        known_.firsts.insert(group_.start.carried.begin(), group_.start.carried.end());
        for (const Carried& carried : plan_.carried) {
            if (carried.kind == Carried::Kind::recurrence) {
                results[carried.phi] = unroll_recurrence(group_, carried);
            } else if (plan_.shape(carried.phi) == Shape::varying) {
                const Value row = group_.row_from(group_.first(carried.phi),
                                                  carried.step * plan_.range.direction());
                known_.lanes[carried.phi] =
                    function_[carried.phi].type == Type::integer
                        ? row
                        : builder_.emit(Opcode::to_number, Type::wide_number, {row});
            }
        }
        if (group_.start.end != none) {
            const Value counters =
                group_.row_from(group_.first(plan_.range.counter), plan_.range.step);
            group_.running =
                masks_.compare(Condition::less, counters, group_.broadcast(group_.start.end)).mask;
        }
        known_.masks[plan_.loop.header] = group_.running;
        known_.occupied.insert(group_.running);
        if (!plan_.inner_loops.empty()) {
            allowance_ =
                builder_.emit(Opcode::subtract, builder_.emit(Opcode::budget, Type::integer, {}),
                              group_.start.reserved);
        }
        return results;
    }

    /// Emits the blocks of Plan::order from `index` to `last`, and returns the index after them.
    std::size_t emit_blocks(std::size_t index, BlockId last) {
        while (index < plan_.order.size() &&
               plan_.flow.position(plan_.order[index]) <= plan_.flow.position(last)) {
            const BlockId block = plan_.order[index];
            const Value mask = mask_of(block);
            if (plan_.inner_loops.contains(block) && known_.occupied.contains(mask)) {
                index = emit_inner_loop(index, mask);
            } else if (plan_.inner_loops.contains(block) ||
                       plan_.blocks.at(block).bypassed_to != none) {
                index = emit_bypassed(index, mask);
            } else {
                emit_block(block, mask);
                ++index;
            }
        }
        return index;
    }

    // The mask of a block that follows a branch has been set by that branch.
    Value mask_of(BlockId block) {
        if (const BlockId same = plan_.blocks.at(block).equivalent; same != none)
            return known_.masks.at(same);
        if (plan_.inner_loops.contains(block))
            return known_.masks.at(function_.blocks[block].predecessors[0]);
        if (known_.masks.contains(block))
            return known_.masks[block];
        Value mask = none;
        for (const BlockId from : function_.blocks[block].predecessors)
            mask = plan_.is_wide(from) ? masks_.unite(mask, known_.masks.at(from)) : mask;
        return mask;
    }

    std::size_t emit_bypassed(std::size_t index, Value mask) {
        const BlockId entry = plan_.order[index];
        std::size_t next = 0;
        bypasses_.emit(entry, mask, [&](Value inside) {
            if (plan_.inner_loops.contains(entry)) {
                next = emit_inner_loop(index, inside);
            } else {
                emit_block(entry, inside);
                next = emit_blocks(index + 1, plan_.blocks.at(entry).bypassed_to);
            }
            return std::span(plan_.order).subspan(index, next - index);
        });
        return next;
    }

    std::size_t emit_inner_loop(std::size_t index, Value mask) {
        const BlockId header = plan_.order[index];
        const ir::Loop& loop = plan_.inner_loops.at(header).loop;
        const auto input = [&](Value phi, std::size_t edge) {
            const Value value = function_[phi].operands[edge];
            return plan_.shape(phi) <= Shape::linear ? group_.first(value) : group_.lanes(value);
        };
        std::map<Value, std::uint32_t> locals;
        for (const Value phi : function_.phis(header))
            locals[phi] = builder_.add_local(input(phi, 0));
        LoopStores stores(group_, loop);

        const BlockId top = builder_.begin_loop();
        stores.restore();
        for (const auto& [phi, local] : locals)
            define(phi, builder_.get(local));
        emit_block(header, mask);
        ir::Label done;
        group_.follow_branch(header, plan_.order[index + 1], done);
        Known after = known_;

        index = emit_blocks(index + 1, loop.latch);
        stores.save();
        for (const auto& [phi, local] : locals)
            builder_.set(local, input(phi, 1));
        builder_.repeat(top);
        builder_.place(done);
        known_ = std::move(after);
        return index;
    }

    void emit_block(BlockId block, Value mask) {
        group_.block = block;
        group_.mask = known_.masks[block] = mask;
        for (const Value value : std::vector(function_.blocks[block].code))
            translate(value);
    }

    void translate(Value value) {
        const ir::Instruction instruction = function_[value];
        if (plan_.shape(value) == Shape::partial_sum) {
            if (instruction.opcode == Opcode::select)
                known_.tests[value] = group_.test(instruction);
            return;
        }
        // The phis and the test of a loop's header are emitted with the loop itself.
        if (plan_.flow.is_header(group_.block) &&
            (instruction.opcode == Opcode::phi || instruction.opcode == Opcode::branch))
            return;
        switch (instruction.opcode) {
        case Opcode::jump:
            return;
        case Opcode::branch:
            return branch(instruction);
        case Opcode::phi:
            return define(value, merge(value));
        case Opcode::check:
            return memory_.check(value);
        case Opcode::load:
            return memory_.load(value);
        case Opcode::store:
            return memory_.store(value);
        case Opcode::touch:
            return memory_.touch(value);
        case Opcode::spend:
            return spend(instruction.immediate);
        case Opcode::random:
            return define(value, draw_lanes(group_, value));
        default:
            return define(value, plan_.shape(value) <= Shape::linear ? compute_first(value)
                                                                     : compute_lanes(instruction));
        }
    }

    void define(Value value, Value result) {
        (plan_.shape(value) <= Shape::linear ? known_.firsts : known_.lanes)[value] = result;
    }

    void branch(const ir::Instruction& test) {
        const std::vector<BlockId> ways = function_.blocks[group_.block].successors;
        const LaneTest taken = group_.test(test);
        for (const std::size_t way : {0, 1}) {
            const bool is_only_way = !plan_.is_wide(ways[1 - way]);
            const Value mask =
                is_only_way ? group_.mask : masks_.narrow(group_.mask, way == 0 ? taken : !taken);
            if (plan_.is_wide(ways[way]))
                known_.masks[ways[way]] = mask;
            else
                group_.bail_out_if_any(mask);
        }
    }

    // Starts from one input, and blends each of the others into it. An input from a bypass is cheap
    // to blend, so the start is preferably another, and then the one that most predecessors share.
    Value merge(Value phi) {
        const std::vector<PhiInput> ways = plan_.inputs_of(phi);
        if (plan_.shape(phi) <= Shape::linear)
            return group_.first(ways.front().value);
        const auto merit = [&](PhiInput way) {
            return std::pair{!bypasses_.comes_from_bypass(known_.masks.at(way.from)),
                             std::ranges::count(ways, way.value, &PhiInput::value)};
        };
        const Value base = std::ranges::max(ways, {}, merit).value;
        Value merged = group_.lanes(base);
        for (const auto& [input, from] : ways) {
            if (input == base)
                continue;
            const Value mask = known_.masks.at(from);
            const Value chosen = group_.lanes(input);
            const Value inside = bypasses_.blend_inside(mask, chosen, merged);
            merged = inside != none ? inside : masks_.blend({mask}, chosen, merged);
        }
        return merged;
    }

    Value compute_first(Value value) {
        ir::Instruction scalar = function_[value];
        if (plan_.unwrapped.contains(value))
            return require_no_wrap(group_, scalar);
        // What is linear and no sum is a conversion of a counter, or a limit that it never reaches.
        if (plan_.shape(value) == Shape::linear && scalar.opcode != Opcode::add &&
            scalar.opcode != Opcode::subtract)
            return group_.first(scalar.operands[0]);
        for (Value& operand : scalar.operands)
            operand = group_.first(operand);
        return builder_.emit(std::move(scalar));
    }

    Value compute_lanes(ir::Instruction wide) {
        if (wide.opcode == Opcode::select) {
            const LaneTest chosen = group_.test(wide);
            const Value if_true = group_.lanes(wide.operands[2]);
            return masks_.blend(chosen, if_true, group_.lanes(wide.operands[3]));
        }
        for (Value& operand : wide.operands)
            operand = group_.lanes(operand);
        wide.type = ir::widened(wide.type);
        if (wide.opcode == Opcode::maths)
            wide.operands.push_back(masks_.bits(group_.mask));
        else if (wide.opcode == Opcode::modulo && wide.type == Type::wide_number)
            wide.operands.push_back(group_.mask);
        return builder_.emit(std::move(wide));
    }

    // The run has set aside enough budget for everything but inner loops of unknown length, so only
    // those test it. Every turn comes to the latch, so the run pays for that once, at its end.
    void spend(std::uint32_t amount) {
        if (group_.block == plan_.loop.latch)
            return;
        const Value cost =
            builder_.by_constant(Opcode::multiply, masks_.count(group_.mask), amount);
        const Value owed = builder_.emit(Opcode::add, builder_.get(owed_), cost);
        builder_.set(owed_, owed);
        owes_ = true;
        if (const InnerLoop* inner = plan_.inner_loop_of(group_.block);
            inner != nullptr && !inner->turns)
            group_.require(Condition::less_equal, owed, allowance_);
    }

    Group& group_;
    const Plan& plan_;
    ir::Function& function_;
    ir::Builder& builder_;
    Masks& masks_;
    Known& known_;
    Memory memory_;
    Bypasses bypasses_;
    std::uint32_t owed_; ///< A local, for what the group has spent.
    bool owes_ = false;
    Value allowance_ = none; ///< What the group may spend beyond what is reserved.
};

} // namespace

CarriedValues emit_body(const Plan& plan, ir::Builder& builder, const GroupStart& start,
                        ir::Label& bail_out) {
    Group group{plan, builder.function(), builder, start, bail_out};
    return BodyEmitter(group).run();
}

} // namespace afterglow::vm::widen
