#include "compiler/complexity.hpp"

#include "glsl/macros.hpp"
#include "glsl/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace afterglow::render {
namespace {

using namespace glsl;

/// A bound on the depth of the syntax tree of the tokens from `begin` up to `end`.
std::size_t tree_depth(TokenSpan tokens, const Outline& outline, std::size_t begin, std::size_t end,
                       const Sources& sources) {
    const Token& before = at(tokens, begin - 2);
    const bool is_list =
        at(tokens, begin - 1) == "(" &&
        (before == "]" || (before.is_name() && (is_type(before.text) || !is_keyword(before.text))));
    std::size_t deepest = 0;
    std::size_t operators = 0;
    std::size_t inner = 0;
    for (std::size_t index = begin; index < end; index = outline.partner(index) + 1) {
        const Token& token = tokens[index];
        if (outline.partner(index) > index)
            inner = std::max(
                inner, tree_depth(tokens, outline, index + 1, outline.partner(index), sources));
        operators += token.kind == TokenKind::symbol && token != "(" ? 1 : 0;
        // Loops can be nested with no brackets around them.
        operators += token == "each" || token == "all_of" ? max_expression_depth / max_nesting : 0;
        deepest = std::max(deepest, operators + inner);
        if (deepest > max_expression_depth)
            throw sources.error(
                token,
                fmt::format("this expression has more than {} operators", max_expression_depth),
                "split it into statements");
        if (token == ";" || token == "{" || (token == "," && is_list))
            operators = inner = 0;
    }
    return deepest;
}

class InlinedSizes {
public:
    InlinedSizes(TokenSpan tokens, const Outline& outline, const Sources& sources)
        : tokens_(tokens), sources_(sources) {
        for (const Definition& definition : outline.definitions())
            if (definition.is_function() && definition.body != 0)
                functions_[tokens[definition.declarators[0].name].text].push_back(&definition);
    }

    void check_all() {
        for (const auto& [name, overloads] : functions_)
            extent_of(name, 0);
    }

private:
    struct Extent {
        std::size_t tokens = 0;
        std::size_t height = 0; ///< How many functions deep it goes, with itself.
    };

    /// Takes the largest overload, since only types could tell which one is called.
    Extent extent_of(std::string_view name, std::size_t depth) {
        const auto overloads = functions_.find(name);
        if (overloads == functions_.end())
            return {};
        const auto [known, is_new] = extents_.emplace(name, Extent{});
        for (std::size_t which = 0; is_new && which < overloads->second.size(); ++which) {
            const Definition& function = *overloads->second[which];
            const Token& named = tokens_[function.declarators[0].name];
            const auto check_depth = [&](std::size_t calls) {
                if (calls > max_nesting)
                    throw sources_.error(named,
                                         fmt::format("calls are nested over {} deep", max_nesting));
            };
            check_depth(depth);
            std::size_t size = function.end - function.body;
            std::size_t below = 0;
            for (std::size_t index = function.body; index + 1 < function.end; ++index) {
                if (tokens_[index + 1] != "(" || tokens_[index].text == name)
                    continue;
                const Extent called = extent_of(tokens_[index].text, depth + 1);
                size += called.tokens;
                below = std::max(below, called.height);
            }
            check_depth(below);
            if (size > max_inlined_tokens)
                throw sources_.error(
                    named,
                    fmt::format("with its calls written out, `{}` has over {} tokens", name,
                                max_inlined_tokens),
                    "make repeated calls from a loop");
            known->second = {std::max(known->second.tokens, size),
                             std::max(known->second.height, below + 1)};
        }
        return known->second;
    }

    TokenSpan tokens_;
    const Sources& sources_;
    std::map<std::string_view, std::vector<const Definition*>> functions_;
    std::map<std::string_view, Extent> extents_;
};

} // namespace

void check_complexity(glsl::TokenSpan tokens, const glsl::Sources& sources) {
    const Outline outline(tokens, sources);
    tree_depth(tokens, outline, 0, tokens.size(), sources);
    InlinedSizes(tokens, outline, sources).check_all();
}

void check_memory(const SpirvModule& module, const glsl::Sources& sources) {
    // The numbers in each type. For a constant, which may be an array's length, its value.
    std::map<std::uint32_t, double> sizes;
    double total = 0;
    for (const auto& [op, operands] : module.instructions) {
        switch (op) {
        case spv::OpTypeBool:
        case spv::OpTypeInt:
        case spv::OpTypeFloat:
            sizes[operands[0]] = 1;
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            sizes[operands[0]] = sizes[operands[1]] * operands[2];
            break;
        case spv::OpTypeArray:
            sizes[operands[0]] = sizes[operands[1]] * sizes[operands[2]];
            break;
        case spv::OpTypeStruct:
            for (const std::uint32_t member : std::span(operands).subspan(1))
                sizes[operands[0]] += sizes[member];
            break;
        case spv::OpTypePointer:
            sizes[operands[0]] = sizes[operands[2]];
            break;
        case spv::OpConstant:
            sizes[operands[1]] = operands[2];
            break;
        case spv::OpVariable:
            // One with an initializer is a zero that is only ever copied.
            total += operands.size() == 3 ? sizes[operands[0]] : 0;
            break;
        default:
            break;
        }
    }
    if (total > max_variable_numbers)
        throw sources.error(
            {},
            fmt::format("the shader's variables hold more than {} numbers", max_variable_numbers),
            "keep large tables in an image or an array of the script");
}

} // namespace afterglow::render
