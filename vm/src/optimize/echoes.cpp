// A turn that reads the cell which the turn before it wrote, as in `a[i] = a[i - 1] + 1`, would
// wait for that store. It gets the number from a phi instead.
#include "ir/fold.hpp"
#include "ir/ssa.hpp"
#include "optimize/memory.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// An index as `counter + offset + base`, where the base stays the same in the loop or is `none`.
struct MovingIndex {
    Value counter = none;
    Value base = none;
    std::int32_t offset = 0;
};

std::optional<MovingIndex> moving_index(const Function& function, const Flow& flow,
                                        const Loop& loop, Value index) {
    const auto [rest, offset] = split_offset(function, index);
    if (rest == none)
        return std::nullopt;
    const Instruction& sum = function[rest];
    if (sum.opcode == Opcode::phi && sum.block == loop.header)
        return MovingIndex{rest, none, offset};
    for (std::size_t side = 0; side < 2 && sum.opcode == Opcode::add; ++side) {
        if (flow.contains(loop, function[sum.operands[side]].block))
            continue;
        const auto [counter, shift] = split_offset(function, sum.operands[1 - side]);
        if (counter != none && function[counter].opcode == Opcode::phi &&
            function[counter].block == loop.header)
            return MovingIndex{counter, sum.operands[side], offset + shift};
    }
    return std::nullopt;
}

/// The loop's loads and stores, by region. Nothing if it calls out, which may write anything.
std::map<std::uint32_t, std::vector<Value>> accesses_in(const Function& function,
                                                        const Loop& loop) {
    std::map<std::uint32_t, std::vector<Value>> accesses;
    for (const BlockId block : blocks_of(function, loop)) {
        for (const Value value : function.blocks[block].code) {
            const Opcode opcode = function[value].opcode;
            if (opcode == Opcode::call || opcode == Opcode::serve)
                return {};
            if (opcode == Opcode::load || opcode == Opcode::store)
                accesses[function[value].immediate].push_back(value);
        }
    }
    return accesses;
}

void echo(const Module& module, Function& function, const Loop& loop, Value load,
          const MovingIndex& read, Value store) {
    const std::uint32_t region = function[load].immediate;
    const auto sum = [&](Value a, Value b) {
        return function.insert_last(
            loop.preheader, {.opcode = Opcode::add, .type = Type::integer, .operands = {a, b}});
    };
    Value index = sum(function[read.counter].operands[0], function.integer(read.offset));
    index = confined_index(module.regions[region], function, loop.preheader,
                           read.base == none ? index : sum(index, read.base));
    const Type type = function[load].type;
    const std::uint32_t local = function.add_local(type, module.regions[region].name);
    const Value first = function.insert_last(
        loop.preheader,
        {.opcode = Opcode::load, .type = type, .immediate = region, .operands = {index}});
    function.insert_last(loop.preheader,
                         {.opcode = Opcode::set_local, .immediate = local, .operands = {first}});
    function.insert_last(loop.latch, {.opcode = Opcode::set_local,
                                      .immediate = local,
                                      .operands = {function[store].operands[1]}});
    function[load] = {.opcode = Opcode::get_local,
                      .type = type,
                      .immediate = local,
                      .block = function[load].block};
}

} // namespace

void forward_echoes(const Module& module, Function& function) {
    const Flow flow(function);
    bool found = false;
    for (std::uint32_t index = 0; index < flow.loops().size(); ++index) {
        const Loop& loop = flow.loops()[index];
        if (!flow.is_innermost(index))
            continue;
        for (const auto& [region, accesses] : accesses_in(function, loop)) {
            const auto is_store = [&](Value access) {
                return function[access].opcode == Opcode::store;
            };
            if (std::ranges::count_if(accesses, is_store) != 1)
                continue;
            const auto store = std::ranges::find_if(accesses, is_store);
            const auto written = moving_index(function, flow, loop, function[*store].operands[0]);
            if (!written || !flow.dominates(function[*store].block, loop.latch))
                continue;
            const Offset next = split_offset(function, function[written->counter].operands[1]);
            for (const Value load : std::span(accesses.begin(), store)) {
                const auto read = moving_index(function, flow, loop, function[load].operands[0]);
                if (read && next.base == read->counter && read->counter == written->counter &&
                    read->base == written->base && read->offset + next.offset == written->offset) {
                    echo(module, function, loop, load, *read, *store);
                    found = true;
                }
            }
        }
    }
    if (found)
        build_ssa(function);
}

} // namespace afterglow::vm::optimize
