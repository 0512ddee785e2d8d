#include "allocate/moves.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::allocate {

std::vector<Move> in_sequence(std::vector<Move> moves, Home spare) {
    std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
    if (moves.size() < 2)
        return moves;
    const auto key = [](Home home) {
        return std::uint64_t{static_cast<std::uint8_t>(home.kind)} << 32 | home.index;
    };
    struct Traffic {
        std::size_t readers = 0;
        Move* writer = nullptr;
    };
    std::unordered_map<std::uint64_t, Traffic> traffic;
    for (Move& move : moves) {
        ++traffic[key(move.from)].readers;
        traffic[key(move.to)].writer = &move;
    }

    std::vector<Move> sequence;
    // Fills `home` if nothing still needs it, then the home that it was filled from, and so on.
    const auto drain = [&](Home home, Home parked) {
        for (Traffic* at = &traffic[key(home)]; at->writer != nullptr && at->readers == 0;) {
            const Move move = *std::exchange(at->writer, nullptr);
            sequence.push_back({move.to, move.from == parked ? spare : move.from, move.type});
            at = &traffic[key(move.from)];
            --at->readers;
        }
    };
    for (const Move& move : moves)
        drain(move.to, {});
    for (const Move& move : moves) {
        if (traffic[key(move.to)].writer != nullptr) {
            sequence.push_back({spare, move.from, move.type});
            traffic[key(move.from)].readers = 0;
            drain(move.from, move.from);
        }
    }
    return sequence;
}

Placement::Placement(const ir::Module& module, const ir::Function& function,
                     const Registers& registers, runtime::Workspace& workspace)
    : function_(function), workspace_(workspace),
      allocation_(allocate_homes(module, function, registers, workspace)),
      moves_(function.blocks.size()), destinations_(function.blocks.size(), ir::none) {
    for (const ir::BlockId block : function.order) {
        const std::vector<ir::BlockId>& predecessors = function.blocks[block].predecessors;
        const std::span<const ir::Value> phis = function.phis(block);
        for (std::size_t index = 0; !phis.empty() && index < predecessors.size(); ++index) {
            std::vector<Move> moves;
            moves.reserve(phis.size());
            for (const ir::Value phi : phis)
                moves.push_back(
                    {home(phi), home(function[phi].operands[index]), function[phi].type});
            moves_[predecessors[index]] =
                in_sequence(std::move(moves), {.index = runtime::spare_cell});
        }
    }

    for (std::size_t index = function.order.size(); index-- > 0;) {
        const ir::BlockId id = function.order[index];
        const ir::Block& block = function.blocks[id];
        bool passes_on =
            index > 0 && block.successors.size() == 1 && moves_[id].empty() && is_empty(id);
        destinations_[id] = passes_on ? destinations_[block.successors[0]] : id;
        if (destinations_[id] == ir::none) {
            // This is a latch. If the header only tests, the latch stays, to get a copy of the
            // test.
            passes_on = !is_empty(block.successors[0]);
            destinations_[id] = passes_on ? block.successors[0] : id;
        }
        if (!passes_on)
            order_.push_back(id);
    }
    std::ranges::reverse(order_);
}

Home Placement::home(ir::Value value) const {
    const ir::Instruction& definition = function_[value];
    if (definition.opcode == ir::Opcode::lane_numbers)
        return {.index = runtime::lane_numbers_cell};
    if (definition.is_constant())
        return {.index = workspace_.constant(definition.immediate, ir::is_wide(definition.type))};
    const bool is_unheld =
        definition.opcode == ir::Opcode::hold && !allocation_.homes[value].is_register();
    return is_unheld ? home(definition.operands[0]) : allocation_.homes[value];
}

std::vector<runtime::Witness> Placement::witnesses_of(const ir::Instruction& instruction) const {
    // For each kind of Home.
    constexpr std::array first_cells = {0U, runtime::generals_cell, runtime::vectors_cell};
    std::vector<runtime::Witness> witnesses;
    for (const ir::Value value : instruction.witnessed()) {
        const auto [kind, index] = home(value);
        witnesses.push_back({first_cells[static_cast<std::size_t>(kind)] + index,
                             ir::is_integer(function_[value].type)});
    }
    return witnesses;
}

bool Placement::is_empty(ir::BlockId block) const {
    return function_.blocks[block].code.size() == function_.phis(block).size() + 1;
}

bool Placement::only_branches(ir::BlockId block) const {
    return function_.blocks[block].successors.size() == 2 && is_empty(block);
}

} // namespace afterglow::vm::allocate
