#include "afterglow/vm/compiler.hpp"
#include "bytecode/text.hpp"
#include "code_builder.hpp"

#include <fmt/core.h>

namespace afterglow::vm {
namespace {

using bytecode::Code;
using bytecode::Insertion;
using bytecode::number_text;
using bytecode::Piece;
using bytecode::Text;

std::string quoted(const Text& text) {
    std::string result = "\"";
    for (const Piece& piece : text.pieces) {
        for (const char character : piece.text) {
            result += character == '\n'
                          ? "\\n"
                          : std::string(1, character < ' ' && character >= 0 ? '?' : character);
        }
        result += piece.insertion == Insertion::none ? "" : "{}";
    }
    return result + '"';
}

/// One line for each statement, with each expression as a prefix tree in brackets.
class Listing {
public:
    Listing(const Program& program, const Host& host)
        : code_(*program.code), layout_(*program.layout), host_(host) {}

    std::string run() {
        for (std::uint32_t index = 0; index < code_.functions.size(); ++index) {
            function_ = &code_.functions[index];
            text_ += function_name(index);
            for (std::uint32_t local = 0; local < function_->parameters; ++local)
                text_ += ' ' + local_name(local);
            text_ += ":\n";
            block(function_->body, 1);
        }
        return std::move(text_);
    }

private:
    std::string function_name(std::uint32_t index) const {
        const std::string& name = code_.functions[index].name;
        return name.empty() ? fmt::format("#{}", index) : fmt::format("{} #{}", name, index);
    }

    std::string local_name(std::uint32_t index) const {
        return fmt::format("{}%{}", function_->locals[index].name, index);
    }

    std::string subject(const Expression& node) const {
        switch (node.op) {
        case Op::element:
        case Op::grid_element:
            return layout_.arrays[node.index].name;
        case Op::field:
        case Op::trace:
            return layout_.pools[node.operands[0].type.pool()].fields[node.index].name;
        case Op::call:
            return function_name(node.index);
        case Op::host_call:
            return host_.functions[node.index].name;
        case Op::string:
            return quoted(code_.strings[node.index]);
        case Op::print:
        case Op::fail:
            return quoted(code_.messages[node.index]);
        case Op::spawn:
        case Op::count:
        case Op::room:
        case Op::clear:
            return layout_.pools[node.index].name;
        case Op::enter:
            return layout_.scenes[node.index];
        default:
            return {};
        }
    }

    void expression(const Expression& node) {
        text_ += ' ';
        if (node.op == Op::constant && string_number(node.value) < code_.strings.size()) {
            text_ += quoted(code_.strings[string_number(node.value)]);
        } else if (node.op == Op::constant) {
            text_ += number_text(node.value);
        } else if (node.op == Op::local) {
            text_ += local_name(node.index);
        } else if (node.op == Op::variable) {
            text_ += layout_.arrays[node.index].name;
        } else {
            const std::string named = subject(node);
            text_ +=
                fmt::format("({}{}{}", operation(node.op).name, named.empty() ? "" : " ", named);
            for (const Expression& operand : node.operands)
                expression(operand);
            text_ += ')';
        }
    }

    void line(std::size_t depth, std::string_view head, std::span<const Expression> operands = {}) {
        text_.append(2 * depth, ' ').append(head);
        for (const Expression& operand : operands)
            expression(operand);
        text_ += '\n';
    }

    std::string head(const Statement& node) const {
        const std::string op = node.op ? fmt::format(" {}", operation(*node.op).name) : "";
        switch (node.kind) {
        case StatementKind::store:
            return (node.travels && !node.op ? "travel" : "store") + op;
        case StatementKind::call:
            return "do";
        case StatementKind::block:
            return "block";
        case StatementKind::loop:
            return "while";
        case StatementKind::range_loop:
            return fmt::format("range {}{}", local_name(node.local), op);
        case StatementKind::pool_loop:
            return fmt::format("each {} {}", local_name(node.local),
                               layout_.pools[node.index].name);
        case StatementKind::host_loop:
            return fmt::format("each %{} {}", node.local, host_.iterators[node.index].name);
        case StatementKind::jump_out:
            return fmt::format("jump out {}", node.index);
        case StatementKind::jump_next:
            return fmt::format("jump next {}", node.index);
        default:
            return "return";
        }
    }

    void block(const Block& statements, std::size_t depth) {
        for (const Statement& node : statements) {
            if (node.kind != StatementKind::branch)
                line(depth, head(node), node.operands);
            for (std::size_t index = 0; index < node.blocks.size(); ++index) {
                if (node.kind == StatementKind::branch && index < node.operands.size())
                    line(depth, index == 0 ? "if" : "else if", {&node.operands[index], 1});
                else if (index > 0 && !node.blocks[index].empty())
                    line(depth, node.kind == StatementKind::branch ? "else" : "step");
                block(node.blocks[index], depth + 1);
            }
        }
    }

    const Code& code_;
    const Layout& layout_;
    const Host& host_;
    const bytecode::Function* function_ = nullptr;
    std::string text_;
};

} // namespace

std::string list_bytecode(const Program& program, const Host& host) {
    const std::size_t size = encode(program, host, {std::set<std::string>{}}).size();
    return Listing(program, host).run() + fmt::format("bytecode: {} bytes\n", size);
}

} // namespace afterglow::vm
