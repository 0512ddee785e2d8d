// In `at = next[at]` each turn waits for a load and for its conversion to an index. Those take half
// as long if the number is loaded as bits, and converted without leaving the integer registers.

#include "ir/fold.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// The conversions on the way from `phi` round to its next value, the last first. Empty unless that
/// way is only loads, each at the index that the one before gave.
std::vector<Value> conversions_round(const Function& function, Value phi) {
    constexpr std::size_t max_links = 4;
    std::vector<Value> conversions;
    for (Value link = function[phi].operands[1]; link != phi;) {
        const Value index = function[link].opcode == Opcode::load && conversions.size() < max_links
                                ? split_offset(function, function[link].operands[0]).base
                                : none;
        if (index == none || (function[index].opcode != Opcode::to_index &&
                              function[index].opcode != Opcode::to_integer))
            return {};
        conversions.push_back(index);
        link = function[index].operands[0];
    }
    return conversions;
}

Value convert_at_load(Function& function, Value load, Opcode conversion) {
    Instruction as_bits = function[load];
    as_bits.type = Type::integer;
    const Value bits = function.add(as_bits);
    const Value index = function.add({.opcode = Opcode::convert_bits,
                                      .type = Type::integer,
                                      .immediate = static_cast<std::uint32_t>(conversion),
                                      .block = as_bits.block,
                                      .operands = {bits}});
    std::vector<Value>& code = function.blocks[as_bits.block].code;
    code.insert(std::ranges::find(code, load), {bits, index});
    return index;
}

void shorten(Function& function, BlockId header, Value phi, std::span<const Value> conversions) {
    for (const Value conversion : conversions.first(conversions.size() - 1)) {
        function.replace(conversion, convert_at_load(function, function[conversion].operands[0],
                                                     function[conversion].opcode));
    }
    const Opcode opcode = function[conversions.back()].opcode;
    const Value first = function.insert_last(
        function.blocks[header].predecessors[0],
        {.opcode = opcode, .type = Type::integer, .operands = {function[phi].operands[0]}});
    const Value next = convert_at_load(function, function[phi].operands[1], opcode);
    const Value index = function.add({.opcode = Opcode::phi,
                                      .type = Type::integer,
                                      .immediate = none,
                                      .block = header,
                                      .operands = {first, next}});
    std::vector<Value>& code = function.blocks[header].code;
    code.insert(code.begin(), index);
    function.replace(conversions.back(), index);
}

} // namespace

void shorten_links(Function& function) {
    bool found = false;
    for (const BlockId header : function.order) {
        if (!function.blocks[header].repeats || function.blocks[header].predecessors.size() != 2)
            continue;
        const std::span<const Value> phis = function.phis(header);
        for (const Value phi : std::vector(phis.begin(), phis.end())) {
            if (const std::vector<Value> conversions = conversions_round(function, phi);
                !conversions.empty() && function[phi].type == Type::number) {
                shorten(function, header, phi, conversions);
                found = true;
            }
        }
    }
    if (found)
        sweep(function);
}

} // namespace afterglow::vm::optimize
