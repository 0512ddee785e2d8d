#include "code_builder.hpp"
#include "stored/bodies.hpp"
#include "stored/repeats.hpp"

#include <span>

namespace afterglow::vm::stored {
namespace {

bool is_exactly(const Expression& node, float value) {
    return !node.type.is_item() && emit::same(node, emit::constant(value));
}

class BodyWriter {
public:
    BodyWriter(const Layout& layout, const Host& host) : layout_(layout), host_(host) {}

    void function(const bytecode::Function& function) {
        positions_.assign(function.locals.size(), std::nullopt);
        push_locals(0, function.parameters);
        block(function.body, code::end);
        pop_locals(0);
    }

    std::string finish() const { return share_repeats(out_.bytes, expressions_); }

private:
    void push_locals(std::uint32_t first, std::size_t count) {
        for (std::uint32_t local = first; local < first + count; ++local) {
            positions_[local] = stack_.size();
            stack_.push_back(local);
        }
    }

    void pop_locals(std::size_t size) { stack_.resize(size); }

    void indexed(Run run, Op op, std::size_t index) {
        if (index < run.count) {
            out_.byte(run.first + index);
        } else {
            out_.byte(static_cast<std::uint8_t>(op));
            out_.count(index);
        }
    }

    void constant(const Expression& node) {
        if (node.type.is_item()) {
            out_.byte(code::item);
            out_.count(2 * node.type.pool() + (node.value != 0 ? 1 : 0));
        } else if (layout_.rate != 1 && is_exactly(node, 1 / layout_.rate)) {
            out_.byte(code::dt);
        } else {
            out_.number(node.value);
        }
    }

    /// The arguments without those at the end that equal their defaults, which are not stored.
    static std::span<const Expression> given(std::span<const Expression> arguments,
                                             const std::vector<Parameter>& parameters) {
        while (!arguments.empty()) {
            const std::optional<float> fallback = parameters[arguments.size() - 1].fallback;
            if (!fallback || !is_exactly(arguments.back(), *fallback))
                break;
            arguments = arguments.first(arguments.size() - 1);
        }
        return arguments;
    }

    void host_arguments(std::span<const Expression> arguments,
                        const std::vector<Parameter>& parameters) {
        for (std::size_t index = 0; index < arguments.size(); ++index)
            if (parameters[index].kind == ParameterKind::array)
                out_.number(arguments[index].value - static_cast<float>(host_.cells.size()));
            else
                expression(arguments[index]);
    }

    void host_call(const Expression& node) {
        const Function& function = host_.functions[node.index];
        const std::span<const Expression> arguments = given(node.operands, function.parameters);
        indexed(code::host_calls, Op::host_call, arguments.size());
        out_.count(function.id);
        host_arguments(arguments, function.parameters);
    }

    /// Writes all but the operands, and returns those.
    std::span<const Expression> head(const Expression& node) {
        const std::span<const Expression> operands = node.operands;
        if (node.op == Op::constant) {
            constant(node);
        } else if (node.op == Op::local) {
            const std::size_t position = positions_[node.index].value_or(stack_.size());
            expect(position < stack_.size() && stack_[position] == node.index,
                   "a local is used outside its block");
            indexed(code::locals, node.op, position);
        } else if (node.op == Op::field) {
            indexed(code::fields, node.op, node.index);
        } else if (node.op >= Op::variable && node.op <= Op::grid_element) {
            const bool by_rank = layout_.arrays[node.index].rank == operands.size();
            indexed(by_rank ? code::arrays : Run{}, node.op, node.index - host_.cells.size());
        } else if (node.op == Op::host_call) {
            host_call(node);
            return {};
        } else if (node.op == Op::greater && is_exactly(operands[1], emit::classic_threshold)) {
            out_.byte(code::above_half);
            return operands.first(1);
        } else if (node.op == Op::less_equal && is_exactly(operands[1], emit::classic_tolerance) &&
                   operands[0].op == Op::abs && operands[0].operands[0].op == Op::subtract) {
            out_.byte(code::nearly_equal);
            return operands[0].operands[0].operands;
        } else {
            out_.byte(static_cast<std::uint8_t>(node.op));
            if (has_index(node.op))
                out_.count(node.index);
        }
        return operands;
    }

    void expression(const Expression& node) {
        const std::size_t extent = expressions_.size();
        expressions_.push_back({out_.bytes.size()});
        all(head(node));
        expressions_[extent].end = out_.bytes.size();
    }

    void all(std::span<const Expression> nodes) {
        for (const Expression& node : nodes)
            expression(node);
    }

    void store(const Statement& node) {
        const Expression& target = node.operands[0];
        if (target.op == Op::local && !positions_[target.index] && !node.op) {
            out_.byte(code::let);
            expression(node.operands[1]);
            push_locals(target.index, 1);
            return;
        }
        if (node.op)
            out_.byte(code::add_to + static_cast<int>(*node.op) - static_cast<int>(Op::add));
        else if (node.travels)
            out_.byte(code::travel);
        all(node.operands);
    }

    void branch(const Statement& node) {
        if (node.blocks.size() == 1 && node.blocks[0].size() == 1) {
            out_.byte(code::when);
            all(node.operands);
            block(node.blocks[0], std::nullopt);
            return;
        }
        out_.byte(code::branch);
        for (std::size_t arm = 0; arm < node.blocks.size(); ++arm) {
            if (arm < node.operands.size())
                expression(node.operands[arm]);
            block(node.blocks[arm], arm + 1 < node.operands.size() ? code::otherwise_if
                                    : arm + 1 < node.blocks.size() ? code::otherwise
                                                                   : code::end);
        }
    }

    void loop_with_locals(const Statement& node) {
        std::size_t locals = 1;
        if (node.kind == StatementKind::pool_loop) {
            out_.byte(code::pool_loop);
            out_.count(node.index);
        } else if (node.kind == StatementKind::host_loop) {
            const Iterator& iterator = host_.iterators[node.index];
            const std::span<const Expression> arguments = given(node.operands, iterator.parameters);
            out_.byte(code::host_loop);
            out_.count(iterator.id);
            out_.count(iterator.details.size());
            out_.count(arguments.size());
            host_arguments(arguments, iterator.parameters);
            locals = iterator.items.size() + iterator.details.size();
        } else if (node.op == Op::less && is_exactly(node.operands[0], 0) &&
                   is_exactly(node.operands[2], 1)) {
            out_.byte(code::count);
            expression(node.operands[1]);
        } else {
            out_.byte(code::range);
            out_.byte(static_cast<std::uint8_t>(node.op.value_or(Op::less)));
            all(node.operands);
        }
        push_locals(node.local, locals);
        block(node.blocks[0], code::end);
        pop_locals(stack_.size() - locals);
    }

    void statement(const Statement& node) {
        switch (node.kind) {
        case StatementKind::store:
            return store(node);
        case StatementKind::call:
            if (operation(node.operands[0].op).kind == bytecode::OpKind::cell)
                out_.byte(code::discard);
            return all(node.operands);
        case StatementKind::branch:
            return branch(node);
        case StatementKind::block:
            out_.byte(code::block);
            return block(node.blocks[0], code::end);
        case StatementKind::loop:
            out_.byte(code::loop);
            all(node.operands);
            if (!node.blocks[1].empty())
                block(node.blocks[0], code::otherwise);
            return block(node.blocks[node.blocks[1].empty() ? 0 : 1], code::end);
        case StatementKind::jump_out:
        case StatementKind::jump_next:
            out_.byte(node.kind == StatementKind::jump_out ? code::jump_out : code::jump_next);
            return out_.count(node.index);
        case StatementKind::leave:
            out_.byte(node.operands.empty() ? code::leave : code::leave_with);
            return all(node.operands);
        default:
            return loop_with_locals(node);
        }
    }

    void block(const Block& statements, std::optional<std::uint8_t> ending) {
        const std::size_t outer = stack_.size();
        for (const Statement& node : statements)
            statement(node);
        pop_locals(outer);
        if (ending)
            out_.byte(*ending);
    }

    const Layout& layout_;
    const Host& host_;
    ByteWriter out_;
    std::vector<Extent> expressions_;
    std::vector<std::uint32_t> stack_;
    std::vector<std::optional<std::size_t>> positions_; ///< Of each local, once it has been pushed.
};

} // namespace

std::string write_bodies(const bytecode::Code& code, const Layout& layout, const Host& host) {
    BodyWriter writer(layout, host);
    for (const bytecode::Function& function : code.functions)
        writer.function(function);
    return writer.finish();
}

} // namespace afterglow::vm::stored
