// The memory that running code works in, beside the state: its constants, the values that have no
// register, and what it exchanges with the Runtime. Nothing in it outlives a tick.
#pragma once

#include "bytecode/code.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <unordered_map>
#include <vector>

namespace afterglow::vm::runtime {

union Cell {
    std::uint32_t bits;
    std::int32_t integer;
    float number;
};

/// The first cells of the workspace.
struct Exchange {
    std::array<Cell, 8> lane_numbers;
    std::array<Cell, 8> spare;
    /// The arguments of a request or a call. A request leaves its result in the first, and a call
    /// may pass its depth after the last.
    std::array<Cell, bytecode::max_operands + 8> arguments;
    /// Native code copies its registers here at a fault, since they may hold witnesses.
    std::array<Cell, 16> generals, vectors;
    std::int64_t budget;
    const float* rows;
};

inline constexpr std::uint32_t lane_numbers_cell = offsetof(Exchange, lane_numbers) / sizeof(Cell);
inline constexpr std::uint32_t spare_cell = offsetof(Exchange, spare) / sizeof(Cell);
inline constexpr std::uint32_t arguments_cell = offsetof(Exchange, arguments) / sizeof(Cell);
inline constexpr std::uint32_t generals_cell = offsetof(Exchange, generals) / sizeof(Cell);
inline constexpr std::uint32_t vectors_cell = offsetof(Exchange, vectors) / sizeof(Cell);

/// Where a witness is to be found when its instruction fails.
struct Witness {
    std::uint32_t cell = 0;
    bool is_integer = false;
};

class Workspace {
public:
    Workspace();

    // While code is generated.
    /// Returns the first. Eight or more are aligned for a vector.
    std::uint32_t add_cells(std::uint32_t count);
    std::uint32_t constant(std::uint32_t bits, bool wide);
    /// Makes sure that each call in progress has this many cells of the stack.
    void need_stack(std::size_t cells);

    // Once all code has been generated.
    Cell* cells() { return vectors_.front().cells.data(); }
    Exchange& exchange() { return *reinterpret_cast<Exchange*>(cells()); }
    /// For what calls save. Its pages cost nothing until a recursion reaches them.
    Cell* stack();

private:
    struct alignas(32) Vector {
        std::array<Cell, 8> cells;
    };

    std::vector<Vector> vectors_;
    std::uint32_t used_ = 0;
    std::unordered_map<std::uint64_t, std::uint32_t> constants_;
    std::size_t frame_cells_ = 1;
    std::unique_ptr<Cell[]> stack_;
};

} // namespace afterglow::vm::runtime
