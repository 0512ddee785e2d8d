// A whole program in the IR, which every back end reads.
#pragma once

#include "bytecode/operations.hpp"
#include "ir/function.hpp"

#include <string>

namespace afterglow::vm::ir {

/// Cells of the state that no other region overlaps: a variable, an array, a column of a pool.
struct Region {
    std::string name;
    std::uint32_t cell = 0;
    std::uint32_t size = 1;
    Type type = Type::number;
    bool steady = false;             ///< Nothing writes it during a tick.
    std::int32_t lowest = INT32_MIN; ///< For integers, what it may hold.
    std::int32_t highest = INT32_MAX;
};

enum class Fault : std::uint8_t {
    call,    ///< What is called faults, or ends the tick.
    element, ///< An index is outside the array `subject`. The index is a witness.
    grid,    ///< Likewise for two indexes, which both are.
    field,   ///< Field `detail` is used of an item that pool `subject` lacks, which is a witness.
    depth,   ///< The recursion is too deep.
    budget,  ///< The tick has spent its budget.
};

inline constexpr std::uint32_t max_shown_arguments = 6;

/// Where an instruction may fault, and how. Inlining leaves no frames to walk, so the instruction
/// carries the call stack's values as witnesses. Those of its Fault come first, then the arguments
/// of `function`, then those of each function that this was inlined into. If `get(i)` is inlined
/// into `step(n)`, the check of `a[i + 1]` in it has the witnesses i + 1, i and n.
struct Site {
    Fault fault = Fault::call;
    Place place = 0;
    std::uint32_t function = 0;  ///< The bytecode::Function.
    std::uint32_t caller = none; ///< The site of the call that was inlined.
    std::uint32_t subject = 0;
    std::uint32_t detail = 0;
};

enum class Service : std::uint8_t {
    /// Does Request::op as the bytecode defines it. But a spawn takes the Place to warn of, and
    /// gives a slot, both as integers.
    operation,
    open_rows,  ///< Runs Host::iterators[index], and gives the integer end of the rows.
    count_rows, ///< Gives that end.
    close_rows, ///< Drops the rows from the integer a on.
};

/// Something that code asks of the Runtime.
struct Request {
    Service service = Service::operation;
    bytecode::Op op = bytecode::Op::constant;
    std::uint32_t index = 0;
    std::uint32_t arguments = 0;
    std::vector<std::uint32_t> item_pools; ///< See Call::item_pools.
    bool omits_details = false;            ///< See Call::omits_details.

    // NOLINTNEXTLINE(modernize-use-nullptr): it means the 0 that the compiler writes here.
    auto operator<=>(const Request&) const = default;
};

/// The functions of a scene, or of the top level.
struct Entry {
    std::uint32_t start = none;
    std::uint32_t tick = none;
};

struct Module {
    std::vector<Function> functions;
    std::vector<Region> regions;
    std::vector<Site> sites;
    std::vector<Request> requests;
    std::vector<RegionSet> request_writes; ///< For each request.
    std::vector<Place> unrolled_loops;
    std::uint32_t generator = 0; ///< The region that holds the state of `random`, low half first.
    Entry top;
    std::vector<Entry> scenes;

    /// Adds the regions that `instruction` may write.
    void add_writes(const Instruction& instruction, RegionSet& writes) const {
        if (instruction.opcode == Opcode::store || instruction.opcode == Opcode::scatter)
            writes.set(instruction.immediate % writes.size());
        else if (instruction.opcode == Opcode::random)
            writes.set(generator % writes.size());
        else if (instruction.opcode == Opcode::call)
            writes |= functions[instruction.immediate].writes;
        else if (instruction.opcode == Opcode::serve)
            writes |= request_writes[instruction.immediate];
    }

    bool may_change(std::uint32_t region, const RegionSet& writes) const {
        return !regions[region].steady && writes[region % writes.size()];
    }
};

} // namespace afterglow::vm::ir
