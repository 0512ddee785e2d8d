#include "verify/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterglow::vm::bytecode {
namespace {

void require(bool holds, std::string_view what) {
    if (!holds)
        throw Error(fmt::format("the bytecode is not sound: {}", what));
}

template <typename Entry>
const Entry& entry_at(const std::vector<Entry>& all, std::size_t index) {
    require(index < all.size(), "it names something that does not exist");
    return all[index];
}

void require_fit(Type given, Type wanted) {
    require(!wanted.is_item() || given == wanted, "it takes something else for an item");
}

std::uint32_t item_pool(const Expression& item) {
    require(item.type.is_item(), "it takes a number for an item");
    return item.type.pool();
}

/// The array or pool that a constant operand names.
std::uint32_t static_index(const Expression& operand, std::size_t count) {
    require(operand.is_constant() && !operand.type.is_item() && operand.value >= 0 &&
                operand.value < static_cast<float>(count) &&
                operand.value == std::floor(operand.value),
            "it hands the host an array or pool that does not exist");
    return static_cast<std::uint32_t>(operand.value);
}

const Array& script_array(const Surroundings& around, std::uint32_t index) {
    require(index >= around.host.cells.size(), "it reaches into the host's cells");
    return entry_at(around.layout.arrays, index);
}

void check_host_arguments(const std::vector<Expression>& operands,
                          const std::vector<Parameter>& parameters, const Surroundings& around) {
    require(operands.size() == parameters.size(),
            "it gives the host the wrong number of arguments");
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const Parameter& parameter = parameters[index];
        const Expression& operand = operands[index];
        if (parameter.kind == ParameterKind::array) {
            const Array& array =
                script_array(around, static_index(operand, around.layout.arrays.size()));
            require(array.rank > 0, "it takes a variable for an array");
        } else if (parameter.kind == ParameterKind::pool) {
            static_index(operand, around.layout.pools.size());
        } else if (parameter.kind == ParameterKind::item &&
                   !(parameter.fallback && operand.is_constant(0))) {
            item_pool(operand);
        }
    }
}

/// An item of the pool that is, or that holds, an argument to the host.
Type item_of_argument(const Expression& operand, const Parameter& parameter) {
    return Type::item_of(parameter.kind == ParameterKind::pool
                             ? static_cast<std::uint32_t>(operand.value)
                             : item_pool(operand));
}

Type check_call(const Expression& node, const Surroundings& around) {
    const Function& callee = entry_at(around.code.functions, node.index);
    require(node.operands.size() == callee.parameters, "a call has the wrong number of arguments");
    for (std::size_t index = 0; index < node.operands.size(); ++index)
        require_fit(node.operands[index].type, entry_at(callee.locals, index).type);
    return callee.result;
}

void check_text(const Text& text) {
    const auto values = std::ranges::count_if(
        text.pieces, [](const Piece& piece) { return piece.insertion != Insertion::none; });
    require(values == text.values && text.values <= max_operands, "a string has too many values");
}

void check_tables(const Code& code, const Layout& layout) {
    const auto check_reference = [&](std::optional<std::uint32_t> pool, float initial) {
        require(!pool || (*pool < layout.pools.size() && initial == 0), "an item has no pool");
    };
    require(layout.rate >= min_rate && layout.rate <= max_rate, "its rate is out of range");
    for (const Array& array : layout.arrays) {
        const std::uint64_t cells = std::uint64_t{array.width} * array.height;
        require(array.rank <= 2 && cells > 0 && cells <= max_state_cells &&
                    array.initial.size() <= cells && (array.rank == 2 || array.height == 1) &&
                    (array.rank > 0 || cells == 1),
                "an array has the wrong size");
        require(!array.refers_to || array.lifetime != Lifetime::save, "an item is saved");
        check_reference(array.refers_to, 0);
        for (const float initial : array.initial)
            check_reference(array.refers_to, initial);
    }
    require(layout.pools.size() <= max_pools, "it has too many pools");
    for (const Pool& pool : layout.pools) {
        require(pool.capacity > 0 && pool.fields.size() <= max_fields &&
                    pool.lifetime != Lifetime::save,
                "a pool has the wrong shape");
        for (const Field& field : pool.fields)
            check_reference(field.refers_to, field.initial);
    }
    require(!code.strings.empty() && !code.messages.empty(), "it has no strings");
    require(code.strings.size() <= max_strings, "it has too many strings");
    std::ranges::for_each(code.messages, check_text);
    std::ranges::for_each(code.strings, check_text);
    require(code.scenes.size() == layout.scenes.size(), "a scene has no code");
    const auto check_entry = [&](const Entry& entry) {
        for (const std::optional<std::uint32_t>& function : {entry.start, entry.tick})
            require(!function || entry_at(code.functions, *function).parameters == 0,
                    "a tick begins in a function with parameters");
    };
    check_entry(code.top);
    std::ranges::for_each(code.scenes, check_entry);
}

class FunctionVerifier {
public:
    FunctionVerifier(const Surroundings& around, std::size_t& nodes)
        : around_(around), uses_(around.function.locals.size()), nodes_(nodes) {
        const Function& function = around.function;
        require(function.parameters <= std::min<std::size_t>(max_operands, uses_.size()),
                "a function has too many parameters");
        std::fill_n(uses_.begin(), function.parameters, Use::plain);
        const auto check_type = [&](Type type) {
            require(type.code <= around.layout.pools.size(), "an item has no pool");
        };
        check_type(function.result);
        for (const Local& local : function.locals)
            check_type(local.type);
    }

    void block(Block& statements, std::uint32_t depth) {
        for (Statement& each : statements) {
            count(each.place, depth, max_block_depth);
            statement(each, depth);
        }
    }

private:
    enum class Use : std::uint8_t { none, plain, in_its_loop, after_its_loop };

    /// The compiler's own limits come first, but what it adds to a script may yet pass these.
    void count(Place place, std::uint32_t depth, std::uint32_t max_depth) {
        last_place_ = place != 0 ? place : last_place_;
        if (depth >= max_depth || ++nodes_ > max_nodes) {
            throw Error(around_.code.sources.locate(last_place_),
                        depth >= max_depth
                            ? "this is nested too deeply"
                            : fmt::format("the script grows past {} operations here", max_nodes));
        }
    }

    void expression(Expression& node, std::uint32_t depth) {
        count(node.place, depth, max_expression_depth);
        for (Expression& operand : node.operands)
            expression(operand, depth + 1);
        node.type = check_node(node, around_);
        if (node.op == Op::local) {
            Use& use = uses_[node.index];
            require(use != Use::after_its_loop, "a loop's local is used outside it");
            use = use == Use::none ? Use::plain : use;
        }
    }

    void statement(Statement& node, std::uint32_t depth) {
        for (Expression& operand : node.operands)
            expression(operand, 0);
        const std::size_t operands = node.operands.size();
        const auto require_shape = [&](bool right_operands, std::size_t blocks) {
            require(right_operands && node.blocks.size() == blocks,
                    "a statement has the wrong parts");
        };
        switch (node.kind) {
        case StatementKind::store:
            require_shape(operands == 2, 0);
            return store(node);
        case StatementKind::call:
            return require_shape(operands == 1, 0);
        case StatementKind::branch:
            require_shape(operands > 0, node.blocks.size() > operands ? operands + 1 : operands);
            for (Block& arm : node.blocks)
                block(arm, depth + 1);
            return;
        case StatementKind::block:
            require_shape(operands == 0, 1);
            return construct(node.blocks[0], false, depth);
        case StatementKind::loop: {
            require_shape(operands == 1, 2);
            construct(node.blocks[0], true, depth);
            std::vector<bool> outer = std::exchange(constructs_, {});
            const bool was_in_step = std::exchange(in_step_, true);
            block(node.blocks[1], depth + 1);
            in_step_ = was_in_step;
            constructs_ = std::move(outer);
            return;
        }
        case StatementKind::range_loop:
        case StatementKind::pool_loop:
        case StatementKind::host_loop:
            require_shape(true, 1);
            return loop_with_locals(node, depth);
        case StatementKind::jump_out:
        case StatementKind::jump_next:
            require_shape(operands == 0, 0);
            return require(node.index < constructs_.size() &&
                               (node.kind == StatementKind::jump_out ||
                                constructs_[constructs_.size() - 1 - node.index]),
                           "a jump leads nowhere");
        case StatementKind::leave:
            require_shape(operands <= 1 && !in_step_, 0);
            for (const Expression& result : node.operands)
                require_fit(result.type, around_.function.result);
        }
    }

    void store(const Statement& node) const {
        const Expression& target = node.operands[0];
        require(operation(target.op).kind == OpKind::cell &&
                    (target.op != Op::local || uses_[target.index] == Use::plain),
                "it stores into what is not a cell");
        require(!node.op || (*node.op >= Op::add && *node.op <= Op::modulo),
                "a store has an unknown operation");
        require_fit(node.op ? Type{} : node.operands[1].type, target.type);
    }

    void construct(Block& body, bool is_loop, std::uint32_t depth) {
        constructs_.push_back(is_loop);
        block(body, depth + 1);
        constructs_.pop_back();
    }

    void loop_with_locals(Statement& loop, std::uint32_t depth) {
        const std::vector<Type> types = check_loop_head(loop, around_);
        require(loop.local <= uses_.size() && types.size() <= uses_.size() - loop.local,
                "a loop has no locals");
        for (std::size_t index = 0; index < types.size(); ++index) {
            require(uses_[loop.local + index] == Use::none &&
                        around_.function.locals[loop.local + index].type == types[index],
                    "a loop's local is used outside it");
        }
        std::fill_n(uses_.begin() + loop.local, types.size(), Use::in_its_loop);
        construct(loop.blocks[0], true, depth);
        std::fill_n(uses_.begin() + loop.local, types.size(), Use::after_its_loop);
    }

    const Surroundings& around_;
    std::vector<Use> uses_;
    std::size_t& nodes_;
    std::vector<bool> constructs_; ///< For each that a jump may name: whether it is a loop.
    bool in_step_ = false;
    Place last_place_ = 0;
};

} // namespace

Type check_node(const Expression& node, const Surroundings& around) {
    const std::vector<Expression>& operands = node.operands;
    const std::uint8_t wanted = operation(node.op).operands;
    require(wanted == varies ? operands.size() <= max_operands : operands.size() == wanted,
            "an operation has the wrong number of operands");
    switch (node.op) {
    case Op::constant:
        require(!node.type.is_item() || (node.type.pool() < around.layout.pools.size() &&
                                         (node.value == no_item || node.value == stale_item)),
                "it makes up an item");
        return node.type;
    case Op::local:
        return entry_at(around.function.locals, node.index).type;
    case Op::variable:
    case Op::element:
    case Op::grid_element: {
        const Array& array = script_array(around, node.index);
        require(node.op == Op::element ? array.rank > 0 : array.rank == operands.size(),
                "an array has the wrong number of indexes");
        return Type::of(array.refers_to);
    }
    case Op::field:
        return Type::of(
            entry_at(entry_at(around.layout.pools, item_pool(operands[0])).fields, node.index)
                .refers_to);
    case Op::trace:
        entry_at(entry_at(around.layout.pools, item_pool(operands[0])).fields, node.index);
        return {};
    case Op::call:
        return check_call(node, around);
    case Op::host_call: {
        const vm::Function& function = entry_at(around.host.functions, node.index);
        check_host_arguments(operands, function.parameters, around);
        return function.item_of ? item_of_argument(operands[*function.item_of],
                                                   function.parameters[*function.item_of])
                                : Type{};
    }
    case Op::string:
    case Op::print:
    case Op::fail:
        require(
            entry_at(node.op == Op::string ? around.code.strings : around.code.messages, node.index)
                    .values == operands.size(),
            "a string has the wrong number of values");
        return {};
    case Op::select:
        return operands[1].type == operands[2].type ? operands[1].type : Type{};
    case Op::spawn:
    case Op::count:
    case Op::room:
    case Op::clear:
        entry_at(around.layout.pools, node.index);
        return node.op == Op::spawn ? Type::item_of(node.index) : Type{};
    case Op::alive:
    case Op::remove:
        item_pool(operands[0]);
        return {};
    case Op::enter:
        entry_at(around.layout.scenes, node.index);
        return {};
    default:
        return {};
    }
}

std::vector<Type> check_loop_head(const Statement& loop, const Surroundings& around) {
    if (loop.kind == StatementKind::range_loop) {
        require(loop.operands.size() == 3 && loop.operands[2].is_constant() && loop.op &&
                    is_ordering(*loop.op),
                "a range has the wrong parts");
        return {Type{}};
    }
    if (loop.kind == StatementKind::pool_loop) {
        require(loop.operands.empty(), "a statement has the wrong parts");
        entry_at(around.layout.pools, loop.index);
        return {Type::item_of(loop.index)};
    }
    const Iterator& iterator = entry_at(around.host.iterators, loop.index);
    check_host_arguments(loop.operands, iterator.parameters, around);
    std::vector<Type> types(iterator.items.size() + iterator.details.size());
    std::ranges::transform(iterator.items, types.begin(), [&](std::uint8_t argument) {
        return item_of_argument(loop.operands[argument], iterator.parameters[argument]);
    });
    return types;
}

void verify(Code& code, const Layout& layout, const Host& host) {
    check_tables(code, layout);
    std::size_t nodes = 0;
    for (Function& function : code.functions) {
        const Surroundings around{code, layout, host, function};
        FunctionVerifier(around, nodes).block(function.body, 0);
    }
}

} // namespace afterglow::vm::bytecode
