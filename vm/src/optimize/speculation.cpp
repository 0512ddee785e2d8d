// A number from a parameter or a cell could be anything, but one that an index is counted from is
// nearly always whole. So its loop is compiled twice: once behind a test that it is, where range
// analysis then finds integers, and once as it was.
#include "ir/builder.hpp"
#include "ir/flow.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

constexpr std::size_t max_copied_instructions = 400;
constexpr std::size_t max_guesses = 10;
constexpr float max_guessed_size = max_whole / 4.0F;

/// The operands whose being whole makes `instruction` whole.
std::span<const Value> whole_parts(const Function& function, const Instruction& instruction) {
    const auto is_fraction = [&](Value operand) {
        return function[operand].is_constant() &&
               function[operand].number() != std::floor(function[operand].number());
    };
    constexpr std::array keeping = {
        Opcode::phi, Opcode::add, Opcode::subtract, Opcode::multiply, Opcode::modulo,
        Opcode::min, Opcode::max, Opcode::negate,   Opcode::abs,      Opcode::select};
    if (instruction.type != Type::number || std::ranges::count(keeping, instruction.opcode) == 0) {
        return {};
    }
    const auto parts = instruction.inputs().subspan(instruction.opcode == Opcode::select ? 2 : 0);
    return std::ranges::any_of(parts, is_fraction) ? std::span<const Value>() : parts;
}

class Speculation {
public:
    explicit Speculation(Function& function)
        : function_(function), flow_(function), indexing_(function.values.size()),
          unknown_(function.values.size()) {}

    void run() {
        find_indexing_values();
        find_unknown_values();
        std::vector<std::pair<Loop, std::vector<Value>>> chosen;
        for (const Loop& loop : flow_.loops()) {
            if (chosen.empty() || !flow_.contains(chosen.back().first, loop.header)) {
                if (std::vector<Value> guesses = guesses_for(loop); !guesses.empty()) {
                    chosen.emplace_back(loop, std::move(guesses));
                }
            }
        }
        if (chosen.empty()) {
            return;
        }
        std::vector<BlockId> order;
        auto next = function_.order.begin();
        for (const auto& [loop, guesses] : chosen) {
            order.insert(order.end(), next, function_.order.begin() + loop.first);
            copy_loop(loop, guesses, order);
            next = function_.order.begin() + loop.last + 1;
        }
        order.insert(order.end(), next, function_.order.end());
        function_.order = std::move(order);
        merge_results();
        build_ssa(function_);
    }

private:
    void find_indexing_values() {
        std::vector<Value> waiting;
        for (const BlockId block : function_.order) {
            for (const Value value : function_.blocks[block].code) {
                if (function_[value].opcode == Opcode::to_index && flow_.loop_of(block) != none) {
                    waiting.push_back(function_[value].operands[0]);
                }
            }
        }
        while (!waiting.empty()) {
            const Value value = waiting.back();
            waiting.pop_back();
            if (!indexing_[value]) {
                indexing_[value] = true;
                std::ranges::copy(whole_parts(function_, function_[value]),
                                  std::back_inserter(waiting));
            }
        }
    }

    /// Twice, for what goes round a loop.
    void find_unknown_values() {
        for (int round = 0; round < 2; ++round) {
            for (const BlockId block : function_.order) {
                for (const Value value : function_.blocks[block].code) {
                    const Opcode opcode = function_[value].opcode;
                    unknown_[value] =
                        opcode == Opcode::load || opcode == Opcode::parameter ||
                        opcode == Opcode::call || opcode == Opcode::floor ||
                        std::ranges::any_of(whole_parts(function_, function_[value]),
                                            [&](Value part) { return unknown_[part]; });
                }
            }
        }
    }

    std::vector<Value> guesses_for(const Loop& loop) const {
        std::vector<Value> guesses;
        std::size_t size = 0;
        for (const BlockId block : blocks_of(function_, loop)) {
            if ((size += function_.blocks[block].code.size()) > max_copied_instructions) {
                return {};
            }
            for (const Value value : function_.blocks[block].code) {
                for (const Value part : whole_parts(function_, function_[value])) {
                    if (indexing_[value] && unknown_[part] &&
                        !flow_.contains(loop, function_[part].block) &&
                        guesses.size() < max_guesses && std::ranges::count(guesses, part) == 0) {
                        guesses.push_back(part);
                    }
                }
            }
        }
        return guesses;
    }

    void end_with_jump(BlockId from, BlockId to) {
        function_.append(from, {.opcode = Opcode::jump});
        function_.blocks[from].successors = {to};
    }

    void copy_loop(const Loop& loop, const std::vector<Value>& guesses,
                   std::vector<BlockId>& order) {
        Builder builder(function_, order);
        function_.blocks[loop.preheader].code.pop_back();
        function_.blocks[loop.preheader].successors.clear();
        builder.begin(loop.preheader);
        Label wrong;
        for (const Value guess : guesses) {
            builder.require_at_run_time(
                Condition::equal, builder.emit(Opcode::trunc, Type::number, {guess}), guess, wrong);
            builder.require_at_run_time(Condition::less_equal, guess,
                                        function_.number(max_guessed_size), wrong);
            builder.require_at_run_time(Condition::less_equal, function_.number(-max_guessed_size),
                                        guess, wrong);
        }
        const BlockId right = builder.detach();
        end_with_jump(right, loop.header);
        function_.blocks[loop.header].predecessors[0] = right;

        const std::span<const BlockId> blocks = blocks_of(function_, loop);
        order.insert(order.end(), blocks.begin(), blocks.end());
        builder.place(wrong);
        std::unordered_map<BlockId, BlockId> copies{{right, builder.detach()}};
        for (const BlockId block : blocks) {
            order.push_back(copies[block] = function_.add_block());
            owners_[block] = owners_[copies[block]] = loop.header;
            function_.blocks[copies[block]] = function_.blocks[block];
            for (const Value value : std::exchange(function_.blocks[copies[block]].code, {})) {
                copies_[value] = function_.append(copies[block], function_[value]);
            }
        }
        end_with_jump(copies[right], copies[loop.header]);
        for (const BlockId block : blocks) {
            connect_copy(loop, block, copies, order);
        }
    }

    Value copy_of(const Loop& loop, Value value) {
        return flow_.contains(loop, function_[value].block) ? copies_[value] : value;
    }

    void connect_copy(const Loop& loop, BlockId block, std::unordered_map<BlockId, BlockId>& copies,
                      std::vector<BlockId>& order) {
        const BlockId copy = copies[block];
        for (const Value value : function_.blocks[copy].code) {
            for (Value& operand : function_[value].operands) {
                operand = copy_of(loop, operand);
            }
        }
        for (BlockId& predecessor : function_.blocks[copy].predecessors) {
            predecessor = copies[predecessor];
        }
        for (std::size_t way = 0; way < function_.blocks[block].successors.size(); ++way) {
            const BlockId to = function_.blocks[block].successors[way];
            if (flow_.contains(loop, to)) {
                function_.blocks[copy].successors[way] = copies[to];
            } else if (function_.blocks[block].successors.size() == 1) {
                for (const Value phi : function_.phis(to)) {
                    function_[phi].operands.push_back(copy_of(
                        loop, function_[phi].operands[function_.predecessor_index(block, to)]));
                }
                function_.blocks[to].predecessors.push_back(copy);
            } else {
                function_.blocks[to].predecessors.clear();
                for (const BlockId from : {block, copy}) {
                    const BlockId edge = order.emplace_back(function_.add_block());
                    function_.blocks[edge].predecessors = {from};
                    function_.blocks[from].successors[way] = edge;
                    end_with_jump(edge, to);
                    function_.blocks[to].predecessors.push_back(edge);
                }
            }
        }
    }

    BlockId owner_of(BlockId block) const {
        const auto found = owners_.find(block);
        return found == owners_.end() ? none : found->second;
    }

    /// What is used after a loop now comes from either copy, by way of a local.
    void merge_results() {
        std::unordered_map<Value, std::uint32_t> locals;
        for (const BlockId block : function_.order) {
            for (const Value user : std::vector(function_.blocks[block].code)) {
                const bool is_phi = function_[user].opcode == Opcode::phi;
                for (std::size_t index = 0; index < function_[user].operands.size(); ++index) {
                    const Value value = function_[user].operands[index];
                    const BlockId where =
                        is_phi ? function_.blocks[block].predecessors[index] : block;
                    if (owner_of(function_[value].block) == none ||
                        owner_of(function_[value].block) == owner_of(where)) {
                        continue;
                    }
                    const auto [entry, is_new] = locals.try_emplace(value, function_.locals.size());
                    if (is_new) {
                        function_.add_local(function_[value].type);
                        for (const Value version : {value, copies_[value]}) {
                            function_.insert_last(function_[version].block,
                                                  {.opcode = Opcode::set_local,
                                                   .immediate = entry->second,
                                                   .operands = {version}});
                        }
                    }
                    const Value merged = function_.add({.opcode = Opcode::get_local,
                                                        .type = function_[value].type,
                                                        .immediate = entry->second,
                                                        .block = where});
                    function_.blocks[where].code.insert(function_.blocks[where].code.begin() +
                                                            std::ssize(function_.phis(where)),
                                                        merged);
                    function_[user].operands[index] = merged;
                }
            }
        }
    }

    Function& function_;
    const Flow flow_;
    std::vector<bool> indexing_; ///< An index in a loop is computed from it.
    std::vector<bool> unknown_;  ///< Nothing says that it is small and whole.
    std::unordered_map<Value, Value> copies_;
    std::unordered_map<BlockId, BlockId> owners_; ///< The header of the loop that was copied.
};

} // namespace

void speculate_on_indexes(Function& function) {
    Speculation(function).run();
}

} // namespace afterglow::vm::optimize
