#include "shader/own_pixel.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"

#include <algorithm>

namespace afterglow::render {
namespace {

using namespace glsl;

bool is_step(const Token& token) {
    return token == "++" || token == "--";
}

bool may_be_written(TokenSpan tokens, const Outline& outline, std::size_t use) {
    std::size_t before = use - 1;
    while (at(tokens, before) == "(")
        --before;
    std::size_t after = use + 1;
    while (at(tokens, after) == "." || at(tokens, after) == "[" || at(tokens, after) == ")" ||
           at(tokens, after).kind == TokenKind::member)
        after = std::max(after, outline.partner(after)) + 1;
    return is_step(at(tokens, before)) || is_step(at(tokens, after)) ||
           is_assignment(at(tokens, after).text);
}

/// The functions that may write to an argument.
Names find_writers(TokenSpan tokens, const Outline& outline) {
    Names writers = {"modf", "frexp"};
    for (const Definition& definition : outline.definitions()) {
        const auto is_output = [](const Token& token) {
            return token == "out" || token == "inout";
        };
        if (definition.is_function() && std::ranges::any_of(definition.of(tokens), is_output))
            writers.insert(tokens[definition.declarators[0].name].text);
    }
    return writers;
}

bool stays_unchanged(TokenSpan tokens, const Outline& outline, const Definition& function,
                     std::string_view name) {
    const auto declares = [&](const Declarator& other) { return tokens[other.name] == name; };
    if (std::ranges::count_if(function.declarators, declares) != 1)
        return false;
    const Names writers = find_writers(tokens, outline);
    std::size_t call_end = 0;
    for (std::size_t index = function.body; index + 1 < function.end; ++index) {
        if (tokens[index].is_name() && writers.contains(tokens[index].text))
            call_end = std::max(call_end, outline.partner(index + 1));
        if (tokens[index] == name && (index < call_end || may_be_written(tokens, outline, index)))
            return false;
    }
    return true;
}

} // namespace

glsl::Tokens fetch_own_pixel(glsl::TokenSpan tokens, glsl::Sources& sources) {
    const Outline outline(tokens, sources);
    Edits edits(tokens, sources);
    const auto is_main = [](const Token& token) { return token == "mainImage"; };
    if (outline.names(Role::function).contains("previous") ||
        std::ranges::count_if(tokens, is_main) != 1)
        return edits.result();
    for (const Definition& function : outline.definitions()) {
        if (function.declarators.size() < 3 || function.declarators[2].role != Role::parameter ||
            !is_main(tokens[function.declarators[0].name]))
            continue;
        const std::string_view place = tokens[function.declarators[2].name].text;
        if (function.body == 0 || !stays_unchanged(tokens, outline, function, place))
            continue;
        for (std::size_t index = function.body; index + 3 < function.end; ++index) {
            if (tokens[index] == "previous" && tokens[index + 1] == "(" &&
                tokens[index + 2] == place && tokens[index + 3] == ")")
                edits.replace(index, index + 4, "ag_previous_here()");
        }
    }
    return edits.result();
}

} // namespace afterglow::render
