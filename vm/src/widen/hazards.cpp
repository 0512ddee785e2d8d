// Whether the cells that the lanes of a group read and write can get in one another's way.
#include "widen/plan.hpp"

#include <algorithm>
#include <numeric>

namespace afterglow::vm::widen {
namespace {

/// An index as a constant plus multiples of other integers.
class Formula {
public:
    Formula(const Plan& plan, Value access) : plan_(plan), block_(plan.function[access].block) {
        constexpr int max_depth = 6;
        add(plan.index_of(access), 1, max_depth);
    }

    /// How much greater it is in each lane than in the one before, if that is known.
    std::optional<std::int64_t> stride() const {
        std::int64_t total = 0;
        for (const auto& [value, factor] : terms) {
            const auto counter = std::ranges::find(plan_.carried, value, &Carried::phi);
            if (counter != plan_.carried.end() && counter->kind == Carried::Kind::counter)
                total += factor * counter->step * plan_.direction();
            else if (plan_.shape(value, block_) == Shape::linear)
                total += factor;
            else if (plan_.shape(value, block_) != Shape::uniform)
                return std::nullopt;
        }
        return total != 0 && std::abs(total) <= ir::max_whole ? std::optional(total) : std::nullopt;
    }

    std::int64_t factor_of(Value value) const {
        return terms.contains(value) ? terms.at(value) : 0;
    }

    std::map<Value, std::int64_t> terms;
    std::int64_t constant = 0;

private:
    void add(Value value, std::int64_t factor, int depth) {
        value = plan_.past_phis(value);
        const ir::Instruction& part = plan_.function[value];
        const std::vector<Value>& operands = part.operands;
        const bool opens = depth > 0 && !plan_.escapes(value, block_);
        if (part.is_constant()) {
            constant += factor * part.integer();
        } else if (opens && (part.opcode == Opcode::add || part.opcode == Opcode::subtract)) {
            add(operands[0], factor, depth - 1);
            add(operands[1], part.opcode == Opcode::add ? factor : -factor, depth - 1);
        } else if (opens && part.opcode == Opcode::multiply &&
                   plan_.function[operands[1]].is_constant() &&
                   std::abs(factor * plan_.function[operands[1]].integer()) <= ir::max_whole) {
            add(operands[0], factor * plan_.function[operands[1]].integer(), depth - 1);
        } else {
            terms[value] += factor;
        }
    }

    const Plan& plan_;
    BlockId block_;
};

enum class Clash : std::uint8_t { never, maybe, surely };

using Formulas = std::unordered_map<Value, Formula>;

Clash clash_of(const Plan& plan, Formulas& formulas, Value store, Value other) {
    const ir::Function& function = plan.function;
    const Shape shape = plan.index_shape(store);
    const Formula& written = formulas.try_emplace(store, plan, store).first->second;
    const std::optional<std::int64_t> stride = shape == Shape::varying ? written.stride() : 1;
    const bool is_load = function[other].opcode == Opcode::load;
    if (!stride) {
        // Lanes may meet in one cell, where the last turn must win.
        return store == other && plan.step > 0 ? Clash::never : Clash::surely;
    }
    if (plan.index_of(store) == plan.index_of(other)) {
        const bool stored_alike = !is_load && plan.is_mirror(store) == plan.is_mirror(other);
        return shape != Shape::uniform || (stored_alike && (plan.step > 0 || plan.is_mirror(store)))
                   ? Clash::never
                   : Clash::surely;
    }
    const Formula& used = formulas.try_emplace(other, plan, other).first->second;
    const std::int64_t gap = used.constant - written.constant;
    if (written.terms != used.terms || std::abs(gap) > ir::max_whole) {
        const bool can_be_tested = shape != Shape::varying &&
                                   !plan.is_in_inner_loop(function[store].block) &&
                                   !plan.is_in_inner_loop(function[other].block) &&
                                   (is_load || plan.index_shape(other) != Shape::varying);
        return can_be_tested ? Clash::maybe : Clash::surely;
    }
    // A load may run ahead of the stores, as it then sees old values either way.
    const std::int64_t lead = gap / *stride * plan.direction();
    const bool is_apart =
        shape == Shape::uniform
            ? gap != 0
            : gap % *stride != 0 || std::abs(lead) >= ir::lanes || (is_load && lead > 0);
    return is_apart ? Clash::never : Clash::surely;
}

/// Whether an access may be to other cells on each turn of an inner loop.
bool wanders(const Plan& plan, Value access) {
    const ir::Instruction& instruction = plan.function[access];
    return std::ranges::any_of(plan.inner_loops, [&](const auto& entry) {
        return plan.flow.contains(entry.second.loop, instruction.block) &&
               plan.flow.contains(entry.second.loop, plan.function[plan.index_of(access)].block);
    });
}

/// Whether the cells of any one lane differ only by whole rows, of eight cells or more.
bool keep_to_columns(const Plan& plan, std::span<const Value> accesses) {
    const Formula first(plan, accesses.front());
    std::int64_t row = 0;
    for (const Value access : accesses) {
        if (plan.index_shape(access) != Shape::linear || plan.is_mirror(access))
            return false;
        const Formula index(plan, access);
        row = std::gcd(row, index.constant - first.constant);
        for (const Formula* formula : {&first, &index}) {
            for (const auto& [value, factor] : formula->terms) {
                row = std::gcd(row, plan.is_in_inner_loop(plan.function[value].block)
                                        ? factor
                                        : index.factor_of(value) - first.factor_of(value));
            }
        }
    }
    return row >= ir::lanes;
}

/// Returns whether `store` can run wide, once the group has passed the tests that this adds.
bool add_hazards(Plan& plan, Formulas& formulas, Value store, std::span<const Value> accesses) {
    constexpr std::size_t max_hazards = 24;
    const ir::Function& function = plan.function;
    for (const Value other : accesses) {
        const auto is_same_test = [&](const std::pair<Value, Value>& hazard) {
            return plan.index_of(hazard.first) == plan.index_of(store) &&
                   plan.index_of(hazard.second) == plan.index_of(other) &&
                   function[hazard.first].immediate == function[store].immediate &&
                   plan.index_shape(other) <= Shape::linear;
        };
        const Clash clash =
            wanders(plan, other) ? Clash::surely : clash_of(plan, formulas, store, other);
        if (clash == Clash::maybe && std::ranges::none_of(plan.hazards, is_same_test))
            plan.hazards.emplace_back(store, other);
        if (clash == Clash::surely || plan.hazards.size() > max_hazards)
            return false;
    }
    return true;
}

} // namespace

std::optional<Obstacle> find_hazards(Plan& plan) {
    // Of a region that is written, since each pair of them is looked at.
    constexpr std::size_t max_accesses = 100;
    std::unordered_map<std::uint32_t, std::vector<Value>> accesses;
    std::vector<Value> writes;
    plan.for_each_value([&](Value value) {
        const Opcode opcode = plan.function[value].opcode;
        if (opcode == Opcode::load || opcode == Opcode::store)
            accesses[plan.function[value].immediate].push_back(value);
        if (opcode == Opcode::store || opcode == Opcode::touch)
            writes.push_back(value);
    });

    plan.hazards.clear();
    plan.columns.clear();
    Formulas formulas;
    Value store = none;
    for (const Value write : writes) {
        const ir::Instruction& instruction = plan.function[write];
        if (instruction.opcode == Opcode::touch) {
            if (plan.index_shape(write) > Shape::linear)
                return Obstacle{Obstacle::Kind::scatter, store, instruction.block};
            continue;
        }
        store = write;
        const std::span<const Value> all = accesses[instruction.immediate];
        if (all.size() > max_accesses)
            return Obstacle{Obstacle::Kind::too_large};
        if (plan.columns.contains(instruction.immediate) ||
            (std::ranges::any_of(all, [&](Value access) { return wanders(plan, access); }) &&
             keep_to_columns(plan, all))) {
            plan.columns.insert(instruction.immediate);
        } else if (!add_hazards(plan, formulas, store, all)) {
            const bool is_scattered = plan.index_shape(store) == Shape::varying;
            return Obstacle{is_scattered ? Obstacle::Kind::scatter : Obstacle::Kind::dependent,
                            store, instruction.block};
        }
    }
    return std::nullopt;
}

} // namespace afterglow::vm::widen
