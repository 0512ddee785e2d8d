#include "code_builder.hpp"
#include "stored/bodies.hpp"
#include "verify/verify.hpp"

#include <utility>

namespace afterglow::vm::stored {
namespace {

class BodyReader {
public:
    BodyReader(ByteReader& in, const bytecode::Code& code, const Layout& layout, const Host& host)
        : in_(in), code_(code), layout_(layout), host_(host) {}

    void function(bytecode::Function& function) {
        function_ = &function;
        stack_.clear();
        for (std::uint32_t parameter = 0; parameter < function.parameters; ++parameter)
            stack_.push_back(parameter);
        function.body = closed_block(0);
    }

private:
    bytecode::Surroundings around() const { return {code_, layout_, host_, *function_}; }

    void count_node(std::uint32_t depth, std::uint32_t max_depth) {
        expect(depth < max_depth, "it is nested too deeply");
        expect(++nodes_ <= bytecode::max_nodes, "it is too large");
    }

    void push_local(bytecode::Type type) {
        stack_.push_back(emit::add_local(*function_, type).index);
    }

    /// An expression, which may be one that is written only once for all its uses.
    Expression expression(std::uint32_t depth) {
        const std::uint8_t first = in_.byte();
        if (first == code::define || first == code::define_far) {
            if (!recalling_)
                (first == code::define ? near_ : far_).push_back(in_.position);
            return node(in_.byte(), depth);
        }
        if (first != code::recall_far && !code::recalls.holds(first))
            return node(first, depth);
        const std::vector<std::size_t>& defined = first == code::recall_far ? far_ : near_;
        const std::size_t number =
            first == code::recall_far ? in_.count() : first - code::recalls.first;
        expect(number < defined.size(), "it recalls what was never defined");
        const std::size_t resume = std::exchange(in_.position, defined[number]);
        const bool was_recalling = std::exchange(recalling_, true);
        Expression recalled = node(in_.byte(), depth);
        recalling_ = was_recalling;
        in_.position = resume;
        return recalled;
    }

    Expression node(std::uint8_t first, std::uint32_t depth) {
        count_node(depth, bytecode::max_expression_depth);
        if (const std::optional<float> value = in_.number_after(first))
            return emit::constant(*value);
        Expression result = is_abbreviation(first) ? abbreviation(first, depth) : head(first);
        if (result.op == Op::host_call) {
            const std::size_t given =
                std::exchange(result.index, find_by_id(host_.functions, in_.count()));
            result.operands =
                host_arguments(given, host_.functions[result.index].parameters, depth + 1);
        }
        for (const std::size_t count = operand_count(result); result.operands.size() < count;)
            result.operands.push_back(expression(depth + 1));
        result.type = bytecode::check_node(result, around());
        return result;
    }

    static bool is_abbreviation(std::uint8_t first) {
        return first >= code::dt && first <= code::nearly_equal;
    }

    Expression abbreviation(std::uint8_t first, std::uint32_t depth) {
        if (first == code::dt)
            return emit::constant(1 / layout_.rate);
        if (first == code::item) {
            const std::uint32_t item = in_.count();
            return emit::constant(static_cast<float>(item % 2), bytecode::Type::item_of(item / 2));
        }
        Expression left = expression(depth + 1);
        if (first == code::above_half)
            return emit::above_half(std::move(left));
        Expression right = expression(depth + 3);
        return emit::nearly_equal(std::move(left), std::move(right));
    }

    /// The operation and its index, which for a call to the host is the number of its arguments.
    Expression head(std::uint8_t first) {
        Expression result;
        const auto from = [&](Run run, Op op) {
            if (run.holds(first))
                result = {.op = op, .index = static_cast<std::uint32_t>(first - run.first)};
            return run.holds(first);
        };
        const bool by_rank = from(code::arrays, Op::variable);
        if (!by_rank && !from(code::locals, Op::local) && !from(code::fields, Op::field) &&
            !from(code::host_calls, Op::host_call)) {
            expect(first < bytecode::operations.size(), "it has an unknown operation");
            result.op = static_cast<Op>(first);
            result.index = has_index(result.op) ? in_.count() : 0;
        }
        if (result.op == Op::local) {
            expect(result.index < stack_.size(), "a local is used outside its block");
            result.index = stack_[result.index];
        } else if (result.op >= Op::variable && result.op <= Op::grid_element) {
            result.index += static_cast<std::uint32_t>(host_.cells.size());
            expect(result.index < layout_.arrays.size(), "an array does not exist");
            const int rank = by_rank ? layout_.arrays[result.index].rank : 0;
            result.op = static_cast<Op>(static_cast<int>(result.op) + rank);
        }
        return result;
    }

    std::size_t operand_count(const Expression& node) const {
        if (node.op == Op::call) {
            expect(node.index < code_.functions.size(), "a function does not exist");
            return code_.functions[node.index].parameters;
        }
        if (node.op == Op::string || node.op == Op::print || node.op == Op::fail) {
            const std::vector<bytecode::Text>& texts =
                node.op == Op::string ? code_.strings : code_.messages;
            expect(node.index < texts.size(), "a string does not exist");
            return texts[node.index].values;
        }
        return node.op == Op::host_call ? 0 : operation(node.op).operands;
    }

    std::vector<Expression> host_arguments(std::size_t given,
                                           const std::vector<Parameter>& parameters,
                                           std::uint32_t depth) {
        expect(given <= parameters.size(), "a built-in has too many arguments");
        std::vector<Expression> arguments;
        for (const Parameter& parameter : parameters) {
            if (arguments.size() >= given) {
                count_node(depth, bytecode::max_expression_depth);
                expect(parameter.fallback.has_value(), "a built-in has too few arguments");
                arguments.push_back(emit::constant(parameter.fallback.value_or(0)));
            } else if (parameter.kind == ParameterKind::array) {
                arguments.push_back(
                    emit::constant(in_.number() + static_cast<float>(host_.cells.size())));
            } else {
                arguments.push_back(expression(depth));
            }
        }
        return arguments;
    }

    Statement store(Expression target, std::optional<Op> op) {
        return emit::store(std::move(target), expression(0), op);
    }

    Statement branch(std::uint32_t depth) {
        Statement branch{.kind = StatementKind::branch};
        do {
            branch.operands.push_back(expression(0));
            branch.blocks.push_back(open_block(depth + 1));
        } while (in_.accept(code::otherwise_if));
        if (in_.byte() == code::otherwise)
            branch.blocks.push_back(closed_block(depth + 1));
        return branch;
    }

    Statement loop_with_locals(std::uint8_t first, std::uint32_t depth) {
        Statement loop{.kind = StatementKind::range_loop, .op = Op::less};
        std::size_t named = 1;
        if (first == code::pool_loop) {
            loop = {.kind = StatementKind::pool_loop, .index = in_.count()};
        } else if (first == code::host_loop) {
            loop = {.kind = StatementKind::host_loop,
                    .index = find_by_id(host_.iterators, in_.count())};
            const Iterator& iterator = host_.iterators[loop.index];
            named = iterator.items.size() + in_.index(iterator.details.size() + 1);
            loop.operands = host_arguments(in_.count(), iterator.parameters, 0);
        } else if (first == code::count) {
            loop.operands = {emit::constant(0), {}, emit::constant(1)};
            loop.operands[1] = expression(0);
        } else {
            loop.op = static_cast<Op>(in_.byte());
            while (loop.operands.size() < 3)
                loop.operands.push_back(expression(0));
        }
        const std::size_t outer = stack_.size();
        loop.local = static_cast<std::uint32_t>(function_->locals.size());
        for (const bytecode::Type type : bytecode::check_loop_head(loop, around()))
            push_local(type);
        stack_.resize(outer + named);
        loop.blocks.push_back(closed_block(depth + 1));
        stack_.resize(outer);
        return loop;
    }

    Statement statement(std::uint32_t depth) {
        count_node(depth, bytecode::max_block_depth);
        if (in_.peek() < code::let || in_.peek() > code::leave_with) {
            Expression subject = expression(0);
            return operation(subject.op).kind == bytecode::OpKind::cell
                       ? store(std::move(subject), {})
                       : emit::call(std::move(subject));
        }
        const std::uint8_t first = in_.byte();
        Statement result;
        switch (first) {
        case code::let: {
            Expression value = expression(0);
            push_local(value.type);
            return emit::store(emit::local(stack_.back()), std::move(value));
        }
        case code::travel:
            result = store(expression(0), {});
            result.travels = result.operands[0].op == Op::field;
            return result;
        case code::discard:
            return emit::call(expression(0));
        case code::when: {
            const std::size_t outer = stack_.size();
            Expression test = expression(0);
            result = emit::when(std::move(test), statement(depth + 1));
            stack_.resize(outer);
            return result;
        }
        case code::branch:
            return branch(depth);
        case code::block:
            result.kind = StatementKind::block;
            result.blocks.push_back(closed_block(depth + 1));
            return result;
        case code::loop:
            result.kind = StatementKind::loop;
            result.operands.push_back(expression(0));
            result.blocks.push_back(open_block(depth + 1));
            result.blocks.push_back(in_.byte() == code::end ? Block{} : closed_block(depth + 1));
            return result;
        case code::count:
        case code::range:
        case code::pool_loop:
        case code::host_loop:
            return loop_with_locals(first, depth);
        case code::jump_out:
        case code::jump_next:
            return {.kind = first == code::jump_out ? StatementKind::jump_out
                                                    : StatementKind::jump_next,
                    .index = in_.count()};
        case code::leave:
        case code::leave_with:
            result.kind = StatementKind::leave;
            if (first == code::leave_with)
                result.operands.push_back(expression(0));
            return result;
        default:
            return store(expression(0),
                         static_cast<Op>(static_cast<int>(Op::add) + first - code::add_to));
        }
    }

    /// The statements up to a code that ends a block, which is left to be read.
    Block open_block(std::uint32_t depth) {
        const std::size_t outer = stack_.size();
        Block block;
        while (in_.peek() < code::end || in_.peek() > code::otherwise_if)
            block.push_back(statement(depth));
        stack_.resize(outer);
        return block;
    }

    Block closed_block(std::uint32_t depth) {
        Block block = open_block(depth);
        expect(in_.byte() == code::end, "a block has no end");
        return block;
    }

    ByteReader& in_;
    const bytecode::Code& code_;
    const Layout& layout_;
    const Host& host_;
    bytecode::Function* function_ = nullptr;
    std::vector<std::uint32_t> stack_;
    std::vector<std::size_t> near_; ///< Where each defined expression begins.
    std::vector<std::size_t> far_;
    bool recalling_ = false;
    std::size_t nodes_ = 0;
};

} // namespace

void read_bodies(ByteReader& in, bytecode::Code& code, const Layout& layout, const Host& host) {
    BodyReader reader(in, code, layout, host);
    for (bytecode::Function& function : code.functions)
        reader.function(function);
}

} // namespace afterglow::vm::stored
