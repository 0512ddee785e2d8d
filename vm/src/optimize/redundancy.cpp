#include "ir/fold.hpp"
#include "ir/ssa.hpp"
#include "optimize/memory.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

// Nothing is reused from further back, which bounds both the search and the value's lifetime.
constexpr std::uint32_t max_instructions_back = 1000;
constexpr std::size_t max_writes_back = 64;

/// Walks the blocks in order, and remembers the latest instruction of each form.
class RedundancyRemoval {
public:
    RedundancyRemoval(const Module& module, Function& function)
        : module_(module), function_(function), flow_(function),
          loop_writes_(writes_of_loops(module, function, flow_)),
          table_(std::bit_ceil(
              std::min<std::size_t>(4 * function.values.size(), 16 * max_instructions_back))) {}

    void run() {
        for (const BlockId block : function_.order) {
            if (flow_.is_header(block))
                writes_.push_back({.regions = &loop_writes_[flow_.loop_of(block)]});
            last_touch_ = none;
            for (const Value value : function_.blocks[block].code) {
                ++clock_;
                function_.resolve_operands(value);
                visit(value);
            }
        }
        sweep(function_);
    }

private:
    struct Entry {
        Value value = none;
        std::uint32_t clock = 0;
        std::size_t writes = 0; ///< How many there had been.
    };

    /// One store, or else whatever is in `regions`.
    struct Write {
        Value store = none;
        const RegionSet* regions = nullptr;
    };

    /// A store has the form of the load that would read it back.
    static Opcode form_of(const Instruction& instruction) {
        return instruction.opcode == Opcode::store ? Opcode::load : instruction.opcode;
    }
    static std::span<const Value> key_of(const Instruction& instruction) {
        return instruction.opcode == Opcode::store ? instruction.inputs().first(1)
                                                   : instruction.inputs();
    }

    /// Where the last instruction of this form is, if another has not taken its place.
    Entry& entry_for(const Instruction& instruction) {
        constexpr std::uint64_t factor = 0x9e3779b97f4a7c15;
        std::uint64_t hash =
            (static_cast<std::uint64_t>(form_of(instruction)) << 32 | instruction.immediate) *
            factor;
        for (const Value operand : key_of(instruction))
            hash = (std::rotl(hash, 23) + operand) * factor;
        constexpr std::size_t probes = 4;
        Entry* oldest = nullptr;
        for (std::size_t probe = 0; probe < probes; ++probe) {
            Entry& entry = table_[((hash >> 40) + probe) & (table_.size() - 1)];
            if (matches(entry, instruction))
                return entry;
            oldest = oldest == nullptr || entry.clock < oldest->clock ? &entry : oldest;
        }
        *oldest = {};
        return *oldest;
    }

    bool matches(const Entry& entry, const Instruction& instruction) const {
        if (entry.value == none)
            return false;
        const Instruction& earlier = function_[entry.value];
        return form_of(earlier) == form_of(instruction) &&
               earlier.immediate == instruction.immediate &&
               earlier.condition == instruction.condition &&
               (earlier.type == instruction.type || form_of(earlier) == Opcode::load) &&
               std::ranges::equal(key_of(earlier), key_of(instruction));
    }

    bool is_available(const Entry& entry, BlockId block) const {
        return entry.value != none && clock_ - entry.clock <= max_instructions_back &&
               flow_.dominates(function_[entry.value].block, block);
    }

    bool is_overwritten(const Entry& entry, const Instruction& load) const {
        if (module_.regions[load.immediate].steady)
            return false;
        return writes_.size() - entry.writes > max_writes_back ||
               std::ranges::any_of(
                   std::span(writes_).subspan(entry.writes), [&](const Write& write) {
                       if (write.regions != nullptr)
                           return module_.may_change(load.immediate, *write.regions);
                       const Instruction& store = function_[write.store];
                       return store.immediate == load.immediate &&
                              (is_wide(function_[store.operands[1]].type) ||
                               may_coincide(function_, store.operands[0], load.operands[0]));
                   });
    }

    // An instruction with no result is dropped by making it a copy, which nothing then uses.
    void visit(Value value) {
        const Instruction& instruction = function_[value];
        switch (instruction.opcode) {
        case Opcode::store:
        case Opcode::scatter:
            writes_.push_back({value});
            if (!is_wide(function_[instruction.operands[1]].type))
                entry_for(instruction) = {value, clock_, writes_.size()};
            return;
        case Opcode::call:
        case Opcode::serve:
            last_touch_ = none;
            return writes_.push_back(
                {.regions = instruction.opcode == Opcode::call
                                ? &module_.functions[instruction.immediate].writes
                                : &module_.request_writes[instruction.immediate]});
        case Opcode::touch:
            if (matches({last_touch_}, instruction))
                return function_.replace(value, instruction.operands[0]);
            last_touch_ = value;
            return;
        case Opcode::load:
            if (!is_wide(instruction.type))
                reuse(value);
            return;
        case Opcode::check:
            if (fold_condition(function_, function_[value]).known == true)
                return function_.replace(value, instruction.operands[0]);
            return reuse(value);
        case Opcode::branch:
            return visit_branch(value);
        default:
            if (behaviour(instruction.opcode) == Behaviour::pure) {
                Instruction folded = std::move(function_[value]);
                const Value known = fold(function_, folded);
                function_[value] = std::move(folded);
                return known != none ? function_.replace(value, known) : reuse(value);
            }
        }
    }

    void reuse(Value value) {
        const Instruction& instruction = function_[value];
        Entry& entry = entry_for(instruction);
        if (!is_available(entry, instruction.block) ||
            (instruction.opcode == Opcode::load && is_overwritten(entry, instruction))) {
            entry = {value, clock_, writes_.size()};
            return;
        }
        const Instruction& earlier = function_[entry.value];
        function_.replace(value,
                          earlier.opcode == Opcode::store ? earlier.operands[1] : entry.value);
    }

    void visit_branch(Value value) {
        Instruction& branch = function_[value];
        std::vector<BlockId>& successors = function_.blocks[branch.block].successors;
        const auto [known, inverted] = fold_condition(function_, branch);
        if (inverted)
            std::swap(successors[0], successors[1]);
        if (!known)
            return;
        function_.unlink(branch.block, successors[*known ? 1 : 0]);
        function_.blocks[successors[0]].rare = false;
        branch = {.opcode = Opcode::jump, .block = branch.block};
    }

    const Module& module_;
    Function& function_;
    const Flow flow_;
    const std::vector<RegionSet> loop_writes_;
    std::vector<Entry> table_;
    std::vector<Write> writes_;
    Value last_touch_ = none;
    std::uint32_t clock_ = 0;
};

} // namespace

void remove_redundancy(const Module& module, Function& function) {
    RedundancyRemoval(module, function).run();
}

} // namespace afterglow::vm::optimize
