// Gives each value one home for its whole life: a register, or a cell of the workspace.
//
// A function's cells are its own and do not move, so constants and values are addressed alike. A
// call that may come back into the function saves the values that are live across it.
#pragma once

#include "ir/module.hpp"
#include "runtime/workspace.hpp"

namespace afterglow::vm::allocate {

struct Home {
    enum class Kind : std::uint8_t { cell, general, vector };

    Kind kind = Kind::cell;
    std::uint32_t index = ir::none;

    bool is_register() const { return kind != Kind::cell; }
    bool operator==(const Home&) const = default;
};

/// What a backend has to give out. The interpreter has nothing.
struct Registers {
    std::span<const std::uint32_t> generals; ///< The last `preserved` are callee-saved in C++.
    std::size_t preserved = 0;
    std::span<const std::uint32_t> vectors;
};

struct Allocation {
    std::vector<Home> homes; ///< For each value but the constants.
    /// For each instruction that calls out, the values whose homes the call may overwrite.
    std::unordered_map<ir::Value, std::vector<ir::Value>> endangered;
};

Allocation allocate_homes(const ir::Module& module, const ir::Function& function,
                          const Registers& registers, runtime::Workspace& workspace);

} // namespace afterglow::vm::allocate
