#include "check/string_flow.hpp"

#include "check/bytecode_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

/// A graph with a node for each thing that holds a value, and an edge for each copy.
class StringFlow {
public:
    explicit StringFlow(Compilation& compilation)
        : compilation_(compilation), first_array_(add_nodes(compilation.layout.arrays.size())) {
        for (const Pool& pool : compilation.layout.pools) {
            first_field_.push_back(add_nodes(pool.fields.size()));
        }
        for (const bytecode::Function& function : compilation.code.functions) {
            result_.push_back(add_nodes(1 + function.locals.size()));
        }
        add_initial_values();
        for (function_ = 0; function_ < result_.size(); ++function_) {
            survey(compilation.code.functions[function_].body);
        }
        spread(&Node::strings);
        spread(&Node::numbers);
        spread(&Node::changing);
    }

    void report_copies() {
        for (const Store& store : stores_) {
            // Where numbers are kept too, the cell that is copied may well hold one.
            if (!nodes_[store.target].numbers) {
                reach_back(store);
            }
        }
        for (const auto& [node, place] : literals_) {
            if (compilation_.reporter.would_drop(place)) {
                continue;
            }
            if (const Store* store = nodes_[node].in_many) {
                compilation_.reporter.error(
                    {place}, "every stored copy of this string would show its latest values",
                    "store the values themselves, and insert them where they are shown, as in "
                    "`text(p.x, p.y, \"+{p.points}\")`",
                    "it is stored at " + compilation_.reporter.line_of(store->place));
            } else if (const auto [first, second] = nodes_[node].in_one;
                       second != nullptr && compilation_.warnings.size() < syntax::max_errors) {
                compilation_.warn(
                    {place},
                    fmt::format("this string is stored at {} and at {}, and both copies show its "
                                "latest values",
                                compilation_.reporter.line_of(first->place),
                                compilation_.reporter.line_of(second->place)),
                    "write the string out for each, or store the values themselves");
            }
        }
    }

    void report_second_calls() {
        for (const Expression* call : second_calls_) {
            if (nodes_[result_[call->index]].changing) {
                compilation_.warn(
                    {call->place},
                    "this call changes the values in the string that the call before it gave",
                    "use each result before the next call, or write the string out for each");
            }
        }
    }

    bool show_numbers() {
        bool changed = false;
        for (const auto& [argument, node] : shown_) {
            if (nodes_[node].numbers && !nodes_[node].strings) {
                const Place place = argument->place;
                const std::uint32_t text =
                    compilation_.strings.add({{.insertion = bytecode::Insertion::number}});
                *argument = emit::node(Op::string, text, place, std::move(*argument));
                changed = true;
            }
        }
        if (changed) {
            compilation_.code.strings = compilation_.strings.strings();
        }
        return changed;
    }

private:
    /// A store to what lasts from tick to tick.
    struct Store {
        std::size_t target = 0;
        std::size_t value = 0;
        std::optional<std::pair<float, float>> cell; ///< Unless it may be any of several.
        Place place = 0;
    };

    struct Node {
        std::vector<std::size_t> to;
        std::vector<std::size_t> from;
        bool strings = false;  ///< Whether one may come here,
        bool numbers = false;  ///< or a number other than 0, which is also "".
        bool changing = false; ///< Whether a literal whose values can change may come here.
        // Stores that its values may come to.
        const Store* in_many = nullptr;
        std::pair<const Store*, const Store*> in_one;
    };

    std::size_t add_nodes(std::size_t count) {
        nodes_.resize(nodes_.size() + count);
        return nodes_.size() - count;
    }

    void link(std::size_t from, std::size_t to) {
        nodes_[from].to.push_back(to);
        nodes_[to].from.push_back(from);
    }

    void add_initial_values() {
        const auto add = [&](std::size_t node, const syntax::Storage& storage, bool all_zero) {
            nodes_[node].strings = compilation_.inference.has_strings(storage.name.place);
            nodes_[node].numbers =
                !all_zero && compilation_.inference.plain_kind(storage.name.place).is(Sort::number);
        };
        const Layout& layout = compilation_.layout;
        const std::size_t first = compilation_.host.cells.size();
        for (std::size_t index = first; index < layout.arrays.size(); ++index) {
            const std::vector<float>& initial = layout.arrays[index].initial;
            const bool all_zero = std::ranges::count(initial, 0.0F) == std::ssize(initial);
            if (layout.arrays[index].hidden) {
                nodes_[first_array_ + index].strings = !all_zero; // A host function's answers.
            } else {
                add(first_array_ + index, compilation_.tree.storage[index - first], all_zero);
            }
        }
        for (std::size_t pool = 0; pool < layout.pools.size(); ++pool) {
            const std::vector<syntax::Storage>& fields = compilation_.tree.pools[pool].fields;
            for (std::size_t index = 0; index < fields.size(); ++index) {
                add(first_field_[pool] + index, fields[index],
                    layout.pools[pool].fields[index].initial == 0);
            }
        }
    }

    std::size_t local_node(std::size_t function, std::size_t local) const {
        return result_[function] + 1 + local;
    }

    /// The node of a cell or of a call's result.
    std::optional<std::size_t> node_of(const Expression& expression) const {
        switch (expression.op) {
        case Op::local:
            return local_node(function_, expression.index);
        case Op::variable:
        case Op::element:
        case Op::grid_element:
            return first_array_ + expression.index;
        case Op::field:
            return first_field_[expression.operands[0].type.pool()] + expression.index;
        case Op::call:
            return result_[expression.index];
        default:
            return std::nullopt;
        }
    }

    void flow(const Expression& value, std::size_t into) {
        const Op op = value.op;
        if (const std::optional<std::size_t> source = node_of(value)) {
            link(*source, into);
        } else if (op == Op::select) {
            flow(value.operands[1], into);
            flow(value.operands[2], into);
        } else if (op == Op::string || (op == Op::constant && compilation_.is_string(value))) {
            nodes_[into].strings = true;
            if (!std::ranges::all_of(value.operands,
                                     [](auto& each) { return each.is_constant(); })) {
                nodes_[into].changing = true;
                literals_.emplace_back(into, value.place);
            }
        } else if (!value.is_constant(0)) {
            nodes_[into].numbers = true;
            // Arithmetic may pick among strings, as `flag * label` does.
            if (op == Op::add || op == Op::multiply || op == Op::min || op == Op::max) {
                flow(value.operands[0], into);
                flow(value.operands[1], into);
            }
        }
    }

    std::size_t node_for(const Expression& value) {
        const std::size_t node = add_nodes(1);
        flow(value, node);
        return node;
    }

    void survey_arguments(std::vector<Expression>& given, const std::vector<Parameter>& wanted) {
        for (std::size_t index = 0; index < given.size(); ++index) {
            if (wanted[index].kind == ParameterKind::string) {
                shown_.emplace_back(&given[index], node_for(given[index]));
            }
        }
    }

    /// Notes `call` if the result of an earlier one of that function is still to be used.
    void note_call(const Expression& call, std::unordered_set<std::uint32_t>& unused) {
        if (call.op == Op::call && !unused.insert(call.index).second) {
            second_calls_.push_back(&call);
        }
    }

    void survey(Expression& expression) {
        const bool holds_all = bytecode::operation(expression.op).kind == bytecode::OpKind::effect;
        std::unordered_set<std::uint32_t> unused;
        for (std::size_t index = 0; index < expression.operands.size(); ++index) {
            survey(expression.operands[index]);
            if (holds_all) {
                note_call(expression.operands[index], unused);
            }
            if (expression.op == Op::call) {
                link(node_for(expression.operands[index]), local_node(expression.index, index));
            }
        }
        if (expression.op == Op::host_call) {
            survey_arguments(expression.operands,
                             compilation_.host.functions[expression.index].parameters);
        }
    }

    /// Which cell of its array or pool a target is, if that is always the same one.
    std::optional<std::pair<float, float>> only_cell(const Expression& target) const {
        const Layout& layout = compilation_.layout;
        const std::vector<Expression>& indexes = target.operands;
        if (target.op == Op::variable ||
            (target.op == Op::field ? layout.pools[indexes[0].type.pool()].capacity
                                    : layout.arrays[target.index].size()) == 1) {
            return std::pair(0.0F, 0.0F);
        }
        if (indexes.front().is_constant() && indexes.back().is_constant()) {
            return std::pair(indexes.front().value, indexes.back().value);
        }
        return std::nullopt;
    }

    void survey_store(const Statement& store) {
        const Expression& target = store.operands[0];
        const std::size_t node = node_of(target).value_or(0);
        const std::size_t value = node_for(store.operands[1]);
        link(value, node);
        nodes_[node].numbers |= store.op.has_value();
        if (target.op != Op::local) {
            stores_.push_back({node, value, only_cell(target), target.place});
        }
    }

    void survey(Block& block) {
        std::unordered_set<std::uint32_t> unused; // Those called by a run of stores to locals.
        for (Statement& statement : block) {
            if (statement.kind == StatementKind::store && statement.operands[0].op == Op::local) {
                note_call(statement.operands[1], unused);
            } else if (!unused.empty()) {
                unused = {};
            }
            for (Expression& operand : statement.operands) {
                survey(operand);
            }
            if (statement.kind == StatementKind::store) {
                survey_store(statement);
            } else if (statement.kind == StatementKind::leave && !statement.operands.empty()) {
                link(node_for(statement.operands[0]), result_[function_]);
            } else if (statement.kind == StatementKind::range_loop) {
                flow(statement.operands[0], local_node(function_, statement.local));
                nodes_[local_node(function_, statement.local)].numbers = true;
            } else if (statement.kind == StatementKind::host_loop) {
                const Iterator& iterator = compilation_.host.iterators[statement.index];
                survey_arguments(statement.operands, iterator.parameters);
                const std::size_t first = statement.local + iterator.items.size();
                for (std::size_t detail = 0; detail < iterator.details.size(); ++detail) {
                    nodes_[local_node(function_, first + detail)].numbers = true;
                }
            }
            for (Block& inner : statement.blocks) {
                survey(inner);
            }
        }
    }

    void spread(bool Node::*mark) {
        std::vector<std::size_t> waiting;
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (nodes_[node].*mark) {
                waiting.push_back(node);
            }
        }
        while (!waiting.empty()) {
            const Node& node = nodes_[waiting.back()];
            waiting.pop_back();
            for (const std::size_t next : node.to) {
                if (!std::exchange(nodes_[next].*mark, true)) {
                    waiting.push_back(next);
                }
            }
        }
    }

    /// Returns whether that is news. A node takes three at most, so the time is linear.
    static bool note(Node& node, const Store& store) {
        auto& [first, second] = node.in_one;
        const Store*& free = !store.cell ? node.in_many : first == nullptr ? first : second;
        if (free != nullptr ||
            (&free == &second && first->target == store.target && first->cell == store.cell)) {
            return false;
        }
        free = &store;
        return true;
    }

    void reach_back(const Store& store) {
        for (std::vector<std::size_t> waiting = {store.value}; !waiting.empty();) {
            Node& node = nodes_[waiting.back()];
            waiting.pop_back();
            if (node.strings && note(node, store)) {
                waiting.insert(waiting.end(), node.from.begin(), node.from.end());
            }
        }
    }

    Compilation& compilation_;
    std::vector<Node> nodes_;
    std::size_t first_array_;
    std::vector<std::size_t> first_field_; ///< For each pool.
    std::vector<std::size_t> result_;      ///< For each function. Its locals follow.
    std::size_t function_ = 0;
    std::vector<Store> stores_;
    std::vector<const Expression*> second_calls_;
    std::vector<std::pair<std::size_t, Place>> literals_;    ///< Those whose values can change.
    std::vector<std::pair<Expression*, std::size_t>> shown_; ///< The inner before the outer.
};

} // namespace

bool follow_strings(Compilation& compilation) {
    StringFlow flow(compilation);
    flow.report_copies();
    flow.report_second_calls();
    return flow.show_numbers();
}

} // namespace afterglow::vm::check
