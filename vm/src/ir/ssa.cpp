#include "ir/ssa.hpp"

#include "ir/flow.hpp"

#include <utility>

namespace afterglow::vm::ir {
namespace {

using BlockLists = std::vector<std::vector<BlockId>>;

BlockLists dominance_frontiers(const Function& function, const Flow& flow) {
    BlockLists frontiers(function.blocks.size());
    for (const BlockId block : function.order) {
        for (BlockId runner : function.blocks[block].predecessors) {
            while (runner != flow.dominator(block) &&
                   (frontiers[runner].empty() || frontiers[runner].back() != block)) {
                frontiers[runner].push_back(block);
                runner = flow.dominator(runner);
            }
        }
    }
    return frontiers;
}

void place_phis(Function& function, const Flow& flow) {
    BlockLists writers(function.locals.size());
    std::vector<bool> crosses_blocks(function.locals.size());
    for (const BlockId block : function.order) {
        for (const Value value : function.blocks[block].code) {
            const Instruction& access = function[value];
            if (access.opcode != Opcode::get_local && access.opcode != Opcode::set_local)
                continue;
            std::vector<BlockId>& blocks = writers[access.immediate];
            if (!blocks.empty() && blocks.back() == block)
                continue;
            if (access.opcode == Opcode::set_local)
                blocks.push_back(block);
            else
                crosses_blocks[access.immediate] = true;
        }
    }

    const BlockLists frontiers = dominance_frontiers(function, flow);
    std::vector<std::uint32_t> last_placed(function.blocks.size(), none);
    for (std::uint32_t local = 0; local < writers.size(); ++local) {
        std::vector<BlockId>& waiting = writers[local];
        while (crosses_blocks[local] && !waiting.empty()) {
            const BlockId writer = waiting.back();
            waiting.pop_back();
            for (const BlockId join : frontiers[writer]) {
                if (std::exchange(last_placed[join], local) == local)
                    continue;
                Block& block = function.blocks[join];
                block.code.insert(
                    block.code.begin(),
                    function.add({.opcode = Opcode::phi,
                                  .type = function.locals[local].type,
                                  .immediate = local,
                                  .block = join,
                                  .operands = std::vector(block.predecessors.size(), none)}));
                waiting.push_back(join);
            }
        }
    }
}

void drop_unreachable_blocks(Function& function) {
    std::vector<bool> reachable(function.blocks.size());
    reachable[function.order.front()] = true;
    std::erase_if(function.order, [&](BlockId block) {
        std::vector<BlockId>& successors = function.blocks[block].successors;
        while (!reachable[block] && !successors.empty())
            function.unlink(block, successors.back());
        for (const BlockId successor : successors)
            reachable[successor] = true;
        return !reachable[block];
    });
}

bool drop_trivial_phis(Function& function) {
    bool dropped = false;
    for (const BlockId block : function.order) {
        for (const Value phi : function.blocks[block].code) {
            if (function[phi].opcode != Opcode::phi)
                continue;
            function.resolve_operands(phi);
            Value only = none;
            bool trivial = true;
            for (const Value input : function[phi].operands) {
                trivial = trivial && (input == phi || only == none || input == only);
                only = input == phi ? only : input;
            }
            if (trivial) {
                function.replace(phi, only);
                dropped = true;
            }
        }
    }
    return dropped;
}

} // namespace

void build_ssa(Function& function) {
    drop_unreachable_blocks(function);
    const Flow flow(function);
    const auto first_new_phi = static_cast<Value>(function.values.size());
    place_phis(function, flow);

    ScopedTable<Value> locals;
    std::vector<Value>& current = locals.entries;
    for (const Local& local : function.locals)
        current.push_back(function.constant(local.type, 0));
    flow.walk(locals, [&](BlockId block) {
        for (const Value value : function.blocks[block].code) {
            const Instruction& instruction = function[value];
            if (value >= first_new_phi) {
                locals.set(instruction.immediate, value);
            } else if (instruction.opcode == Opcode::get_local) {
                function.replace(value, current[instruction.immediate]);
            } else if (instruction.opcode == Opcode::set_local) {
                locals.set(instruction.immediate, function.resolve(instruction.operands[0]));
                function.replace(value, current[instruction.immediate]);
            }
        }
        for (const BlockId successor : function.blocks[block].successors) {
            for (const Value phi : function.phis(successor))
                if (phi >= first_new_phi)
                    function[phi].operands[function.predecessor_index(block, successor)] =
                        current[function[phi].immediate];
        }
    });
    sweep(function);
}

void sweep(Function& function) {
    drop_unreachable_blocks(function);
    // Each round frees the phis of one more level of loops.
    constexpr int max_rounds = 4;
    for (int round = 0; round < max_rounds && drop_trivial_phis(function); ++round) {
    }

    std::vector<bool> needed(function.values.size());
    std::vector<Value> waiting;
    for (const BlockId block : function.order) {
        for (const Value root : function.blocks[block].code) {
            if (behaviour(function[root].opcode) != Behaviour::effect)
                continue;
            needed[root] = true;
            for (waiting.push_back(root); !waiting.empty();) {
                const Value value = waiting.back();
                waiting.pop_back();
                function.resolve_operands(value);
                for (const Value operand : function[value].operands) {
                    if (!needed[operand]) {
                        needed[operand] = true;
                        waiting.push_back(operand);
                    }
                }
            }
        }
    }
    for (const BlockId block : function.order)
        std::erase_if(function.blocks[block].code, [&](Value value) { return !needed[value]; });
}

} // namespace afterglow::vm::ir
