#include "ir/ssa.hpp"
#include "optimize/memory.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

constexpr std::size_t max_promoted_cells = 12;
constexpr std::size_t max_promoting_blocks = 300;

struct PromotedCell {
    std::uint32_t region = 0;
    Value index = none;
    bool loaded = false;
    bool stored = false;
    std::uint32_t local = none;
    Value safe_index = none;

    bool is_accessed_by(const Instruction& access) const {
        return (access.opcode == Opcode::load || access.opcode == Opcode::store) &&
               access.immediate == region && access.operands[0] == index;
    }
};

/// The fixed cells that the loop's own blocks both load and store.
std::vector<PromotedCell> cells_to_promote(const Function& function, const Flow& flow,
                                           std::uint32_t index) {
    constexpr std::size_t max_candidates = 64;
    const Loop& loop = flow.loops()[index];
    std::vector<PromotedCell> cells;
    for (const BlockId block : blocks_of(function, loop)) {
        for (const Value value : function.blocks[block].code) {
            const Instruction& access = function[value];
            if ((access.opcode != Opcode::load && access.opcode != Opcode::store) ||
                access.promoted_to != none || flow.loop_of(block) != index ||
                flow.contains(loop, function[access.operands[0]].block))
                continue;
            auto cell = std::ranges::find_if(
                cells, [&](const PromotedCell& known) { return known.is_accessed_by(access); });
            if (cell == cells.end()) {
                if (cells.size() == max_candidates)
                    continue;
                cell = cells.insert(cell, {access.immediate, access.operands[0]});
            }
            (access.opcode == Opcode::load ? cell->loaded : cell->stored) = true;
        }
    }
    std::erase_if(cells, [](const PromotedCell& cell) { return !cell.loaded || !cell.stored; });
    cells.resize(std::min(cells.size(), max_promoted_cells));
    return cells;
}

bool may_overwrite(const Module& module, const Function& function, const Instruction& instruction,
                   const PromotedCell& cell) {
    if (instruction.opcode == Opcode::store) {
        return instruction.immediate == cell.region &&
               may_coincide(function, instruction.operands[0], cell.index);
    }
    RegionSet writes;
    module.add_writes(instruction, writes);
    return module.may_change(cell.region, writes);
}

void promote_in_loop(const Module& module, Function& function, const Loop& loop,
                     std::vector<PromotedCell>& cells) {
    const auto set = [&](BlockId block, const PromotedCell& cell, Value value) {
        function.append(
            block, {.opcode = Opcode::set_local, .immediate = cell.local, .operands = {value}});
    };
    const auto reload = [&](BlockId block, const PromotedCell& cell) {
        set(block, cell,
            function.append(block, {.opcode = Opcode::load,
                                    .type = module.regions[cell.region].type,
                                    .immediate = cell.region,
                                    .operands = {cell.safe_index}}));
    };

    for (PromotedCell& cell : cells) {
        const Region& region = module.regions[cell.region];
        cell.local = function.add_local(region.type, region.name);
        cell.safe_index = clamped_index(region, function, loop.preheader, cell.index);
        const Value jump = function.blocks[loop.preheader].code.back();
        function.blocks[loop.preheader].code.pop_back();
        reload(loop.preheader, cell);
        function.blocks[loop.preheader].code.push_back(jump);
    }
    for (const BlockId block : blocks_of(function, loop)) {
        for (const Value value : std::exchange(function.blocks[block].code, {})) {
            function.blocks[block].code.push_back(value);
            for (const PromotedCell& cell : cells) {
                Instruction& instruction = function[value];
                if (!cell.is_accessed_by(instruction)) {
                    if (may_overwrite(module, function, instruction, cell))
                        reload(block, cell);
                } else if (instruction.opcode == Opcode::store) {
                    instruction.promoted_to = cell.local;
                    set(block, cell, instruction.operands[1]);
                } else {
                    instruction = {.opcode = Opcode::get_local,
                                   .type = instruction.type,
                                   .immediate = cell.local,
                                   .block = block};
                }
            }
        }
    }
}

} // namespace

void promote_cells(const Module& module, Function& function) {
    const Flow flow(function);
    bool promoted = false;
    for (std::uint32_t index = 0; index < flow.loops().size(); ++index) {
        const Loop& loop = flow.loops()[index];
        if (loop.last - loop.first > max_promoting_blocks)
            continue;
        if (std::vector<PromotedCell> cells = cells_to_promote(function, flow, index);
            !cells.empty()) {
            promote_in_loop(module, function, loop, cells);
            promoted = true;
        }
    }
    if (promoted)
        build_ssa(function);
}

} // namespace afterglow::vm::optimize
