#include "check/travel.hpp"

#include "check/bytecode_names.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace afterglow::vm::check {
namespace {

/// A shorter step is not taken for a wrap, unless `%` says how wide the field of play is.
constexpr float shortest_wrap = 1;
constexpr float any_step = std::numeric_limits<float>::infinity();

// These keep the time and the added code in proportion to the script.
constexpr std::size_t max_origins = 4;
constexpr std::size_t max_edges = 8;
constexpr int max_copied_nodes = 32;

/// A store travels if its step is shorter than this. With none, it always places the item.
using Limit = std::optional<Expression>;

Limit tighter(Limit first, Limit second) {
    if (!first || !second) {
        return std::nullopt;
    }
    if (first->is_constant(any_step) || emit::same(*first, *second)) {
        return second;
    }
    if (second->is_constant(any_step)) {
        return first;
    }
    return first->is_constant() && second->is_constant()
               ? Limit(emit::constant(std::min(first->value, second->value)))
               : std::nullopt;
}

/// What is known of a value that is one of two. At an edge, either may be a wrap.
Limit one_of(Limit first, Limit second, bool at_edge) {
    if (at_edge && (first || second)) {
        const Limit doubt = emit::constant(shortest_wrap);
        return tighter(tighter(first ? first : doubt, second ? second : doubt), doubt);
    }
    return tighter(std::move(first), std::move(second));
}

/// Whether it is small, and can be worked out again beside `cell` with no effect and no new fault.
bool can_copy(const Expression& expression, const Expression& cell) {
    int nodes = 0;
    return !any_node(expression, [&](const Expression& node) {
        const bytecode::OpKind kind = bytecode::operation(node.op).kind;
        return ++nodes > max_copied_nodes || kind == bytecode::OpKind::effect ||
               node.op == Op::element || node.op == Op::grid_element ||
               (node.op == Op::field && !emit::same(node.operands[0], cell.operands[0]));
    });
}

class TravelMarker {
public:
    TravelMarker(bytecode::Function& function, const Layout& layout, const Host& host)
        : function_(function), layout_(layout), host_(host) {}

    bool run() {
        const std::size_t locals = function_.locals.size();
        mark(function_.body);
        return function_.locals.size() > locals;
    }

private:
    /// A local's value follows from what `cell` held at the time `read`.
    struct Origin {
        Expression cell;
        Expression limit;
        std::uint32_t read = 0;
    };
    /// The local or variable that holds an item, and a field of that item or `holder_itself`.
    using Key = std::tuple<Op, std::uint32_t, std::uint32_t>;
    static constexpr std::uint32_t holder_itself = bytecode::max_fields;

    const Field& field_of(const Expression& cell) const {
        return layout_.pools[cell.operands[0].type.pool()].fields[cell.index];
    }

    bool is_traced(const Expression& cell) const {
        return cell.op == Op::field && field_of(cell).trace;
    }

    /// Then the host tells a wrap from travel by that.
    bool has_velocity(const Expression& cell) const {
        const auto axis =
            static_cast<std::size_t>(std::ranges::find(host_.traced_fields, field_of(cell).name) -
                                     host_.traced_fields.begin());
        return axis < host_.velocity_fields.size() &&
               layout_.pools[cell.operands[0].type.pool()].find_field(
                   host_.velocity_fields[axis]) != nullptr;
    }

    static bool is_named(const Expression& item) {
        return item.op == Op::local || item.op == Op::variable;
    }

    /// The origins of `node`, if it is a local, whose item has been neither placed nor changed.
    std::vector<Origin> origins_of(const Expression& node) const {
        const auto found = node.op == Op::local ? origins_.find(node.index) : origins_.end();
        std::vector<Origin> origins = found != origins_.end() ? found->second : decltype(origins){};
        std::erase_if(origins, [&](const Origin& origin) {
            const Expression& item = origin.cell.operands[0];
            const auto written_since = [&](std::uint32_t field) {
                const auto written = written_.find({item.op, item.index, field});
                return written != written_.end() && written->second > origin.read;
            };
            return written_since(holder_itself) || written_since(origin.cell.index);
        });
        return origins;
    }

    Limit limit_of_leaf(const Expression& node, const Expression& cell) const {
        if (emit::same(node, cell)) {
            return emit::constant(any_step);
        }
        for (Origin& origin : origins_of(node)) {
            if (emit::same(origin.cell, cell)) {
                return std::move(origin.limit);
            }
        }
        return std::nullopt;
    }

    bool reads(const Expression& expression, const Expression& cell) const {
        return any_node(expression, [&](const Expression& node) {
            return limit_of_leaf(node, cell).has_value();
        });
    }

    /// The short way round.
    static Limit limit_of_modulo(const Expression& width, const Expression& cell) {
        if (!can_copy(width, cell)) {
            return std::nullopt;
        }
        return emit::maths(Op::multiply, emit::maths(Op::abs, width), emit::constant(0.5F));
    }

    /// For storing `value` in `cell`.
    Limit limit_of(const Expression& value, const Expression& cell) const {
        const std::vector<Expression>& operands = value.operands;
        const auto of_any_operand = [&] {
            Limit limit;
            for (const Expression& operand : operands) {
                Limit next = limit_of(operand, cell);
                if (!limit || (next && next->is_constant(any_step))) {
                    limit = std::move(next);
                }
            }
            return limit;
        };
        switch (value.op) {
        case Op::add:
        case Op::min:
        case Op::max:
            return of_any_operand();
        case Op::subtract:
        case Op::clamp:
        case Op::mix:
        case Op::floor:
        case Op::ceil:
        case Op::round:
            return limit_of(operands[0], cell);
        case Op::modulo:
            return tighter(limit_of(operands[0], cell), limit_of_modulo(operands[1], cell));
        case Op::fract:
            return tighter(limit_of(operands[0], cell), limit_of_modulo(emit::constant(1), cell));
        case Op::select:
            return one_of(limit_of(operands[1], cell), limit_of(operands[2], cell),
                          can_copy(operands[0], cell) && reads(operands[0], cell));
        case Op::call:
            return tighter(of_any_operand(), emit::constant(shortest_wrap));
        default:
            return limit_of_leaf(value, cell);
        }
    }

    void add_edges(const Expression& test) {
        if (test.op >= Op::less && test.op <= Op::greater_equal) {
            edges_.push_back(&test);
        } else {
            for (const Expression& operand : test.operands) {
                add_edges(operand);
            }
        }
    }

    std::span<const Expression* const> latest_edges() const {
        return std::span(edges_).last(std::min(edges_.size(), max_edges));
    }

    /// As in `if (s.x > edge) s.x = edge;`.
    bool stops_at_edge(const Expression& cell, const Expression& value) const {
        return std::ranges::any_of(latest_edges(), [&](const Expression* edge) {
            return emit::same(edge->operands[0], cell) && emit::same(edge->operands[1], value);
        });
    }

    /// How far `cell` is from the nearest bound that it was just compared with, if there is one.
    std::optional<Expression> distance_to_edge(const Expression& cell) const {
        std::optional<Expression> least;
        for (const Expression* edge : latest_edges()) {
            if (can_copy(*edge, cell) && reads(*edge, cell)) {
                Expression gap = emit::maths(
                    Op::abs, emit::maths(Op::subtract, edge->operands[0], edge->operands[1]));
                least = least ? emit::maths(Op::min, std::move(*least), std::move(gap))
                              : std::move(gap);
            }
        }
        return least;
    }

    void note_written(const Expression& holder, std::uint32_t field) {
        if (is_named(holder)) {
            const Key key{holder.op, holder.index, field};
            undo_.emplace_back(key, std::exchange(written_[key], ++clock_));
        }
    }

    /// What a store gives its target, with `+=` and its kin written out.
    static Expression whole_value(const Statement& store) {
        return store.op
                   ? emit::node(*store.op, 0, store.place, store.operands[0], store.operands[1])
                   : store.operands[1];
    }

    /// The traced fields that a store to a local may make it follow from.
    std::vector<Origin> candidates(const Statement& store) const {
        std::vector<Origin> found;
        const auto add = [&](const Origin& origin) {
            if (found.size() < max_origins && std::ranges::none_of(found, [&](const Origin& known) {
                    return emit::same(known.cell, origin.cell);
                })) {
                found.push_back(origin);
            }
        };
        for (const Expression& operand : store.operands) {
            any_node(operand, [&](const Expression& node) {
                if (is_traced(node) && is_named(node.operands[0])) {
                    add({node, {}, clock_});
                }
                std::ranges::for_each(origins_of(node), add);
                return found.size() == max_origins;
            });
        }
        return found;
    }

    void follow_local(const Statement& store) {
        const Expression& local = store.operands[0];
        const bool first = local.index >= function_.parameters && !origins_.contains(local.index);
        std::vector<Origin> origins;
        for (Origin& origin : candidates(store)) {
            Limit limit = limit_of(whole_value(store), origin.cell);
            if (!first) {
                limit = one_of(limit_of(local, origin.cell), std::move(limit),
                               distance_to_edge(origin.cell).has_value());
            }
            // Another local may be out of sight where the limit comes to be used.
            if (limit && !any_node(*limit, [](const auto& node) { return node.op == Op::local; })) {
                origins.push_back({std::move(origin.cell), std::move(*limit), origin.read});
            }
        }
        origins_[local.index] = std::move(origins);
    }

    /// As in `if (s.x > edge) s.x -= width;`, a wrap is long, and begins near a bound.
    Limit limit_of_store(const Statement& store) {
        const Expression& cell = store.operands[0];
        const Expression& given = store.operands[1];
        Limit limit = limit_of(whole_value(store), cell);
        if (!limit && !store.op && stops_at_edge(cell, given)) {
            return emit::constant(shortest_wrap);
        }
        const bool is_short =
            store.op && given.is_constant() && std::abs(given.value) < shortest_wrap;
        if (!limit || !limit->is_constant(any_step) || is_short || has_velocity(cell)) {
            return limit;
        }
        const std::size_t outer = edges_.size();
        add_edges(given);
        std::optional<Expression> gap = distance_to_edge(cell);
        edges_.resize(outer);
        return gap ? emit::maths(Op::max, emit::constant(shortest_wrap),
                                 emit::maths(Op::multiply, std::move(*gap), emit::constant(2)))
                   : limit;
    }

    Expression hold(Expression value, Block& into) {
        Expression local = emit::local(static_cast<std::uint32_t>(function_.locals.size()));
        function_.locals.emplace_back();
        into.push_back(emit::store(local, std::move(value)));
        return local;
    }

    void mark_store(Statement store, Block& into) {
        const Expression& cell = store.operands[0];
        const bool offsets = store.op == Op::add || store.op == Op::subtract;
        Limit limit = limit_of_store(store);
        if (!limit) {
            note_written(cell.operands[0], cell.index);
        }
        if (!limit || limit->is_constant(any_step) || emit::has_effects(cell)) {
            store.travels = offsets || (!store.op && limit && limit->is_constant(any_step));
            into.push_back(std::move(store));
            return;
        }
        Expression value = hold(std::move(store.operands[1]), into);
        if (store.op) {
            value = hold(emit::node(*store.op, 0, store.place, cell, value), into);
        }
        Statement place = emit::store(cell, value);
        Statement travel = place;
        travel.travels = true;
        Expression step = emit::maths(Op::abs, emit::maths(Op::subtract, value, cell));
        into.push_back(emit::when(emit::maths(Op::less, std::move(step), std::move(*limit)),
                                  std::move(travel)));
        into.back().blocks.emplace_back().push_back(std::move(place));
    }

    void mark_inner_blocks(Statement& statement) {
        const bool tests =
            statement.kind == StatementKind::branch || statement.kind == StatementKind::loop;
        for (std::size_t arm = 0; arm < statement.blocks.size(); ++arm) {
            const std::size_t outer = edges_.size();
            if (tests && arm < statement.operands.size()) {
                add_edges(statement.operands[arm]);
            }
            mark(statement.blocks[arm]);
            edges_.resize(outer);
        }
    }

    void mark(Block& block) {
        const std::size_t outer = undo_.size();
        for (Statement& statement : std::exchange(block, {})) {
            if (statement.kind != StatementKind::store) {
                mark_inner_blocks(statement);
            } else if (is_traced(statement.operands[0])) {
                mark_store(std::move(statement), block);
                continue;
            } else if (statement.operands[0].type.is_item()) {
                note_written(statement.operands[0], holder_itself);
            } else if (statement.operands[0].op == Op::local) {
                follow_local(statement);
            }
            block.push_back(std::move(statement));
        }
        // What one arm of an `if` wrote says nothing of the next.
        for (; undo_.size() > outer; undo_.pop_back()) {
            written_[undo_.back().first] = undo_.back().second;
        }
    }

    bytecode::Function& function_;
    const Layout& layout_;
    const Host& host_;
    std::vector<const Expression*> edges_; ///< The comparisons that led to this statement.
    std::map<std::uint32_t, std::vector<Origin>> origins_; ///< Of each local stored to so far.
    std::map<Key, std::uint32_t> written_;                 ///< When, by `clock_`.
    std::vector<std::pair<Key, std::uint32_t>> undo_;
    std::uint32_t clock_ = 0;
};

} // namespace

bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host) {
    bool added = false;
    for (bytecode::Function& function : code.functions) {
        added = TravelMarker(function, layout, host).run() || added;
    }
    return added;
}

} // namespace afterglow::vm::check
