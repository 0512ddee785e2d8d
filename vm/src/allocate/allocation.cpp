#include "allocate/allocation.hpp"

#include "allocate/lifetimes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace afterglow::vm::allocate {
namespace {

using ir::Opcode;
using ir::Value;

/// The positions at which a register is taken.
class Occupancy {
public:
    bool is_free(const Lifetime& lifetime) const {
        return std::ranges::all_of(
            lifetime,
            [&](Interval wanted) {
                const auto next = starts_.upper_bound(wanted.from);
                return next == starts_.end() || next->second >= wanted.to;
            });
    }
    void take(const Lifetime& lifetime) {
        for (const auto [from, to] : lifetime)
            starts_.emplace(to, from);
    }

private:
    std::map<std::uint32_t, std::uint32_t> starts_; ///< Of the intervals, by their ends.
};

/// Instructions that call out, in order.
struct Calls {
    std::vector<Value> values;
    std::vector<std::uint32_t> positions;
    std::vector<double> total_frequency{0}; ///< Of those before each.

    void add(Value value, std::uint32_t position, float frequency) {
        values.push_back(value);
        positions.push_back(position);
        total_frequency.push_back(total_frequency.back() + frequency);
    }
    /// The first call at or after `position`.
    std::size_t from(std::uint32_t position) const {
        return std::ranges::lower_bound(positions, position) - positions.begin();
    }
};

class Allocator {
public:
    Allocator(const ir::Module& module, const ir::Function& function)
        : module_(module), function_(function), lifetimes_(find_lifetimes(function)),
          leaders_(function.values.size()), weights_(function.values.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        result_.homes.resize(function.values.size());
    }

    Allocation run(const Registers& registers, runtime::Workspace& workspace) {
        const ir::Flow flow(function_);
        const std::vector<float> frequencies = estimate_frequencies(function_, flow);
        join_phis(frequencies);
        weigh(frequencies);
        if (!registers.vectors.empty())
            give_registers(registers);
        for (const Value value : groups_) {
            Home& home = result_.homes[value];
            if (!home.is_register())
                home.index = workspace.add_cells(ir::cells_in(function_[value].type));
            if (!home.is_register() && function_[value].opcode == Opcode::hold)
                continue;
            note_endangered(value, home.is_register() ? calls_ : recursions_);
        }
        for (Value value = 0; value < function_.values.size(); ++value)
            result_.homes[value] = result_.homes[leader(value)];
        return std::move(result_);
    }

private:
    Value leader(Value value) {
        while (leaders_[value] != value)
            value = leaders_[value] = leaders_[leaders_[value]];
        return value;
    }

    /// Coalescing: a phi shares its home with each input that it can, so that no move is needed.
    void join_phis(const std::vector<float>& frequencies) {
        constexpr std::size_t max_intervals = 200;
        struct Edge {
            float frequency;
            Value phi;
            Value input;
        };
        std::vector<Edge> edges;
        for (const ir::BlockId block : function_.order) {
            for (const Value phi : function_.phis(block)) {
                for (std::size_t index = 0; index < function_[phi].operands.size(); ++index) {
                    edges.push_back({frequencies[function_.blocks[block].predecessors[index]], phi,
                                     function_[phi].operands[index]});
                }
            }
        }
        std::ranges::stable_sort(edges, std::greater(), &Edge::frequency);
        for (const Edge& edge : edges) {
            Lifetime& kept = lifetimes_.of[leader(edge.phi)];
            Lifetime& joined = lifetimes_.of[leader(edge.input)];
            if (!joined.empty() && kept.size() + joined.size() <= max_intervals &&
                !overlap(kept, joined)) {
                kept.insert(kept.end(), joined.begin(), joined.end());
                tidy(kept);
                joined.clear();
                leaders_[leader(edge.input)] = leader(edge.phi);
            }
        }
    }

    void weigh(const std::vector<float>& frequencies) {
        for (const ir::BlockId block : function_.order) {
            for (const Value value : function_.blocks[block].code) {
                const ir::Instruction& instruction = function_[value];
                if (!lifetimes_.of[value].empty())
                    groups_.push_back(value);
                const Opcode opcode = instruction.opcode;
                if (opcode == Opcode::phi) {
                    // In memory, each turn would wait for the one before to store it.
                    constexpr float weight_of_a_wait = 6;
                    weights_[leader(value)] +=
                        function_.blocks[block].repeats ? weight_of_a_wait * frequencies[block] : 0;
                    continue;
                }
                weights_[leader(value)] += frequencies[block];
                for (const Value input : instruction.inputs())
                    weights_[leader(input)] += frequencies[block];
                if (ir::calls_out(opcode) || opcode == Opcode::maths)
                    calls_.add(value, lifetimes_.positions[value], frequencies[block]);
                if (opcode == Opcode::call &&
                    module_.functions[instruction.immediate].component == function_.component)
                    recursions_.add(value, lifetimes_.positions[value], frequencies[block]);
            }
        }
    }

    double calls_crossed(Value group, const Calls& calls) const {
        double total = 0;
        for (const auto [from, to] : lifetimes_.of[group]) {
            total +=
                calls.total_frequency[calls.from(to - 1)] - calls.total_frequency[calls.from(from)];
        }
        return total;
    }

    /// The values with the most uses for the length of their lives get registers first.
    void give_registers(const Registers& registers) {
        std::vector<std::pair<float, Value>> queue;
        queue.reserve(groups_.size());
        for (const Value group : groups_) {
            constexpr std::uint32_t shortest = 16;
            std::uint32_t length = shortest;
            for (const auto [from, to] : lifetimes_.of[group])
                length += to - from;
            queue.emplace_back(-weights_[group] / static_cast<float>(length), group);
        }
        std::ranges::sort(queue);

        std::vector<Occupancy> generals(registers.generals.size());
        std::vector<Occupancy> vectors(registers.vectors.size());
        for (const auto& [priority, group] : queue) {
            const bool is_general = ir::is_scalar_integer(function_[group].type);
            std::vector<Occupancy>& file = is_general ? generals : vectors;
            const double saves = calls_crossed(group, calls_) - calls_crossed(group, recursions_);
            const bool is_worth_saving = 2 * saves <= weights_[group];
            const std::size_t choices = is_worth_saving ? file.size()
                                        : is_general    ? registers.preserved
                                                        : 0;
            for (std::size_t choice = 0; choice < choices; ++choice) {
                const std::size_t index = saves > 0 ? file.size() - 1 - choice : choice;
                if (file[index].is_free(lifetimes_.of[group])) {
                    file[index].take(lifetimes_.of[group]);
                    result_.homes[group] =
                        is_general ? Home{Home::Kind::general, registers.generals[index]}
                                   : Home{Home::Kind::vector, registers.vectors[index]};
                    break;
                }
            }
        }
    }

    void note_endangered(Value group, const Calls& calls) {
        for (const auto [from, to] : lifetimes_.of[group])
            for (std::size_t call = calls.from(from), end = calls.from(to - 1); call < end; ++call)
                result_.endangered[calls.values[call]].push_back(group);
    }

    const ir::Module& module_;
    const ir::Function& function_;
    Lifetimes lifetimes_;
    std::vector<Value> leaders_; ///< A union-find of the values that share a home.
    std::vector<Value> groups_;  ///< The leader of each such group.
    std::vector<float> weights_;
    Calls calls_;
    Calls recursions_;
    Allocation result_;
};

} // namespace

Allocation allocate_homes(const ir::Module& module, const ir::Function& function,
                          const Registers& registers, runtime::Workspace& workspace) {
    return Allocator(module, function).run(registers, workspace);
}

} // namespace afterglow::vm::allocate
