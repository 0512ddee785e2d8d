// Dependence analysis: whether a turn may store to a cell that another turn of its group uses.
#include "widen/plan.hpp"

#include <algorithm>
#include <numeric>

namespace afterglow::vm::widen {
namespace {

/// An index as a constant plus multiples of other integers.
class AffineIndex {
public:
    AffineIndex(const Plan& plan, Value access) : plan_(plan) {
        constexpr int max_depth = 6;
        add(plan.index_of(access), 1, max_depth);
    }

    /// How much greater it is in each lane than in the one before, if that is known.
    std::optional<std::int64_t> stride() const {
        std::int64_t total = 0;
        for (const auto& [value, factor] : terms) {
            const auto counter = std::ranges::find(plan_.carried, value, &Carried::phi);
            if (counter != plan_.carried.end() && counter->kind == Carried::Kind::counter)
                total += factor * counter->step * plan_.range.direction();
            else if (plan_.shape(value) == Shape::linear)
                total += factor;
            else if (plan_.shape(value) != Shape::uniform)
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
        if (part.is_constant()) {
            constant += factor * part.integer();
        } else if (depth > 0 && (part.opcode == Opcode::add || part.opcode == Opcode::subtract)) {
            add(operands[0], factor, depth - 1);
            add(operands[1], part.opcode == Opcode::add ? factor : -factor, depth - 1);
        } else if (depth > 0 && part.opcode == Opcode::multiply &&
                   plan_.function[operands[1]].is_constant() &&
                   std::abs(factor * plan_.function[operands[1]].integer()) <= ir::max_whole) {
            add(operands[0], factor * plan_.function[operands[1]].integer(), depth - 1);
        } else {
            terms[value] += factor;
        }
    }

    const Plan& plan_;
};

using AffineIndexes = std::unordered_map<Value, AffineIndex>;

/// Whether running eight turns at once could change what `other` reads, or what ends up in a cell.
bool conflicts(const Plan& plan, AffineIndexes& indexes, Value store, Value other) {
    const bool is_load = plan.function[other].opcode == Opcode::load;
    const bool is_same_index = plan.index_of(store) == plan.index_of(other);
    const AffineIndex& written = indexes.try_emplace(store, plan, store).first->second;
    const AffineIndex& used = indexes.try_emplace(other, plan, other).first->second;
    const std::int64_t gap = used.constant - written.constant;
    const bool has_known_gap = written.terms == used.terms && std::abs(gap) <= ir::max_whole;
    // Every lane stores to the same cell. Only a write-back may, since it is made after the run.
    if (plan.index_shape(store) == Shape::uniform) {
        return !plan.is_write_back(store) ||
               (is_same_index ? !plan.is_write_back(other) : !has_known_gap || gap == 0);
    }
    // Lanes may meet in any cell. A scatter lets the last lane win, which is right if that has the
    // last turn, and if nothing else uses the region.
    const std::optional<std::int64_t> stride =
        plan.index_shape(store) == Shape::linear ? 1 : written.stride();
    if (!stride)
        return store != other || plan.range.step < 0;
    if (is_same_index || !has_known_gap)
        return !is_same_index;
    // `other` uses the cell that the store writes this many turns later. A load that is ahead of
    // the store sees the old value either way.
    const std::int64_t lead = gap / *stride * plan.range.direction();
    return gap % *stride == 0 && std::abs(lead) < ir::lanes && !(is_load && lead > 0);
}

/// Whether an access may be to other cells on each turn of an inner loop.
bool moves_in_inner_loop(const Plan& plan, Value access) {
    const InnerLoop* inner = plan.inner_loop_of(plan.function[access].block);
    return inner != nullptr &&
           plan.flow.contains(inner->loop, plan.function[plan.index_of(access)].block);
}

/// Whether a group of a loop that holds another is sure to finish: it checks nothing, and its whole
/// budget is reserved. Such a loop has no side exit and nothing guarded in any case.
bool never_bails_out(const Plan& plan) {
    return plan.all(Opcode::check).empty() &&
           std::ranges::all_of(
               plan.inner_loops, [](const auto& entry) { return entry.second.turns.has_value(); });
}

/// Whether the cells of any one lane differ only by whole rows, of eight cells or more. Then no two
/// lanes ever use the same cell: in `grid[x, y] += grid[x, y - 1]`, each keeps to its own x.
bool keep_to_columns(const Plan& plan, std::span<const Value> accesses) {
    const AffineIndex first(plan, accesses.front());
    std::int64_t row = 0;
    for (const Value access : accesses) {
        if (plan.index_shape(access) != Shape::linear || plan.is_write_back(access))
            return false;
        const AffineIndex index(plan, access);
        row = std::gcd(row, index.constant - first.constant);
        for (const AffineIndex* formula : {&first, &index}) {
            for (const auto& [value, factor] : formula->terms) {
                row = std::gcd(row, plan.is_in_inner_loop(plan.function[value].block)
                                        ? factor
                                        : index.factor_of(value) - first.factor_of(value));
            }
        }
    }
    return row >= ir::lanes;
}

} // namespace

std::optional<Obstacle> find_dependences(Plan& plan) {
    // Each pair of the accesses to a region that is written is looked at.
    constexpr std::size_t max_accesses = 100;
    std::unordered_map<std::uint32_t, std::vector<Value>> accesses;
    for (const Opcode opcode : {Opcode::store, Opcode::load})
        for (const Value access : plan.all(opcode))
            accesses[plan.function[access].immediate].push_back(access);

    plan.columns.clear();
    AffineIndexes indexes;
    Value store = none;
    for (const Value write : plan.values) {
        const ir::Instruction& instruction = plan.function[write];
        // A touch follows the store to the item's field, which is what the note then names.
        if (instruction.opcode == Opcode::touch && plan.index_shape(write) > Shape::linear)
            return Obstacle{Obstacle::Kind::scatter, store, instruction.block};
        if (instruction.opcode != Opcode::store)
            continue;
        store = write;
        const std::span<const Value> all = accesses[instruction.immediate];
        if (all.size() > max_accesses)
            return Obstacle{Obstacle::Kind::too_large};
        const auto moves = [&](Value access) { return moves_in_inner_loop(plan, access); };
        const auto is_in_conflict = [&](Value other) {
            return moves(other) || conflicts(plan, indexes, store, other);
        };
        // In `for (x) for (y) grid[x, y] = …` a group makes too many stores to hold them back.
        if (plan.columns.contains(instruction.immediate) ||
            (std::ranges::any_of(all, moves) && keep_to_columns(plan, all) &&
             never_bails_out(plan))) {
            plan.columns.insert(instruction.immediate);
        } else if (std::ranges::any_of(all, is_in_conflict)) {
            const bool is_scattered = plan.index_shape(store) > Shape::linear;
            return Obstacle{is_scattered ? Obstacle::Kind::scatter : Obstacle::Kind::dependent,
                            store, instruction.block};
        }
    }
    return std::nullopt;
}

} // namespace afterglow::vm::widen
