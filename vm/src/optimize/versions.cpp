#include "optimize/versions.hpp"

#include "ir/builder.hpp"
#include "ir/ssa.hpp"

#include <utility>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// Small enough that the sum of a few is still exact.
constexpr float max_guessed_size = max_whole / 8.0F;

class Versioning {
public:
    Versioning(Function& function, const Flow& flow) : function_(function), flow_(flow) {}

    void run(std::span<const Guarded> parts) {
        std::vector<BlockId> order;
        auto next = function_.order.begin();
        for (const Guarded& part : parts) {
            order.insert(order.end(), next, function_.order.begin() + part.blocks.first);
            copy_part(part, order);
            next = function_.order.begin() + part.blocks.last + 1;
        }
        order.insert(order.end(), next, function_.order.end());
        function_.order = std::move(order);
        merge_results();
        build_ssa(function_);
    }

private:
    void copy_part(const Guarded& part, std::vector<BlockId>& order) {
        Builder builder(function_, order);
        builder.reopen(part.blocks.preheader);
        Label wrong;
        for (const Value guess : part.guesses) {
            builder.expect(Condition::equal, builder.emit(Opcode::trunc, Type::number, {guess}),
                           guess, wrong);
            builder.expect(Condition::less_equal, guess, function_.number(max_guessed_size), wrong);
            builder.expect(Condition::less_equal, function_.number(-max_guessed_size), guess,
                           wrong);
        }
        const BlockId right = builder.block();
        builder.reconnect(part.blocks.header, 0);

        const std::span<const BlockId> blocks = blocks_of(function_, part.blocks);
        order.insert(order.end(), blocks.begin(), blocks.end());
        builder.place(wrong);
        std::unordered_map<BlockId, BlockId> copies{{right, builder.block()}};
        for (const BlockId block : blocks) {
            copies[block] = function_.add_block();
            order.push_back(copies[block]);
            owners_[block] = owners_[copies[block]] = part.blocks.header;
            function_.blocks[copies[block]] = function_.blocks[block];
            function_.blocks[copies[block]].loop_place = 0; // Notes are about the usual version.
            for (const Value value : std::exchange(function_.blocks[copies[block]].code, {}))
                copies_[value] = function_.append(copies[block], function_[value]);
        }
        for (const BlockId block : blocks)
            connect_copy(part, block, copies, order);
        builder.reconnect(copies[part.blocks.header], 0);
    }

    Value copy_of(const Guarded& part, Value value) {
        return flow_.contains(part.blocks, function_[value].block) ? copies_[value] : value;
    }

    void connect_copy(const Guarded& part, BlockId block,
                      std::unordered_map<BlockId, BlockId>& copies, std::vector<BlockId>& order) {
        const BlockId copy = copies[block];
        for (const Value value : function_.blocks[copy].code)
            for (Value& operand : function_[value].operands)
                operand = copy_of(part, operand);
        for (BlockId& predecessor : function_.blocks[copy].predecessors)
            predecessor = copies[predecessor];
        for (std::size_t way = 0; way < function_.blocks[block].successors.size(); ++way) {
            const BlockId to = function_.blocks[block].successors[way];
            if (flow_.contains(part.blocks, to)) {
                function_.blocks[copy].successors[way] = copies[to];
            } else if (function_.blocks[block].successors.size() == 1) {
                for (const Value phi : function_.phis(to)) {
                    function_[phi].operands.push_back(copy_of(
                        part, function_[phi].operands[function_.predecessor_index(block, to)]));
                }
                function_.blocks[to].predecessors.push_back(copy);
            } else {
                function_.blocks[to].predecessors.clear();
                for (const BlockId from : {block, copy}) {
                    const BlockId edge = order.emplace_back(function_.add_block());
                    function_.blocks[edge].predecessors = {from};
                    function_.blocks[from].successors[way] = edge;
                    function_.end_with_jump(edge, to);
                }
            }
        }
    }

    BlockId owner_of(BlockId block) const {
        const auto found = owners_.find(block);
        return found == owners_.end() ? none : found->second;
    }

    /// What is used after a part now comes from either copy, by way of a local.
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
                        owner_of(function_[value].block) == owner_of(where))
                        continue;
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
    const Flow& flow_;
    std::unordered_map<Value, Value> copies_;
    std::unordered_map<BlockId, BlockId> owners_; ///< For each block of a part, its first one.
};

} // namespace

void make_versions(Function& function, const Flow& flow, std::span<const Guarded> parts) {
    if (!parts.empty())
        Versioning(function, flow).run(parts);
}

} // namespace afterglow::vm::optimize
