#include "glsl/outline.hpp"

#include "glsl/macros.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::render::glsl {
namespace {

bool is_free_name(const Token& token) {
    return token.is_name() && !is_keyword(token.text);
}

bool may_be_type(const Token& token) {
    return token.is_name() && (is_type(token.text) || !is_keyword(token.text));
}

} // namespace

Outline::Outline(TokenSpan tokens, const Sources& sources) : tokens_(tokens) {
    match_brackets(sources);
    for (std::size_t begin = 0; begin < tokens.size(); begin = definitions_.back().end)
        definitions_.push_back(read_definition(begin));
}

void Outline::match_brackets(const Sources& sources) {
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    std::vector<std::size_t> open;
    const auto unclosed = [&] {
        const Token& opener = tokens_[open.back()];
        return sources.error(opener, fmt::format("this `{}` is never closed", opener.text));
    };
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        const Token& token = tokens_[index];
        partners_.push_back(index);
        if (openers.find(token.text[0]) != std::string_view::npos) {
            open.push_back(index);
            if (open.size() > max_nesting)
                throw sources.error(token,
                                    fmt::format("brackets are nested over {} deep", max_nesting));
        } else if (const auto kind = closers.find(token.text[0]); kind != std::string_view::npos) {
            if (open.empty() || (tokens_[open.back()] == "{" && token != "}"))
                throw sources.error(token, fmt::format("this `{}` closes nothing", token.text));
            if (tokens_[open.back()].text[0] != openers[kind])
                throw unclosed();
            std::swap(partners_[index], partners_[open.back()]);
            open.pop_back();
        }
    }
    if (!open.empty())
        throw unclosed();
}

std::size_t Outline::find(std::size_t index, std::string_view symbol) const {
    while (index < tokens_.size() && tokens_[index] != symbol && partners_[index] >= index)
        index = partners_[index] + 1;
    return std::min(index, tokens_.size());
}

std::size_t Outline::statement_end(std::size_t index, std::size_t depth) const {
    while (index < tokens_.size() && depth < max_nesting) {
        const Token& first = tokens_[index];
        const bool headed = at(tokens_, index + 1) == "(";
        if (first == "{")
            return partners_[index] + 1;
        if (headed && (first == "for" || first == "while" || first == "switch" || first == "each" ||
                       first == "all_of")) {
            index = partners_[index + 1] + 1;
        } else if (headed && first == "if") {
            index = statement_end(partners_[index + 1] + 1, depth + 1);
            if (at(tokens_, index) != "else")
                return index;
            ++index;
        } else {
            index = first == "do" ? statement_end(index + 1, depth + 1) : index;
            break;
        }
    }
    index = find(index, ";");
    return at(tokens_, index) == ";" ? index + 1 : index;
}

Definition Outline::read_definition(std::size_t begin) const {
    Definition definition{.begin = begin, .end = begin};
    while (definition.end < tokens_.size()) {
        const std::size_t index = definition.end;
        definition.end = partners_[index] + 1;
        if (index > begin && tokens_[index] == "{" && tokens_[index - 1] == ")")
            definition.body = index;
        if (definition.body != 0 || tokens_[index] == ";")
            break;
    }
    find_declarators(begin, definition.end, Role::global, definition.declarators);
    return definition;
}

std::size_t Outline::past_sizes(std::size_t index) const {
    while (at(tokens_, index) == "[")
        index = partners_[index] + 1;
    return index;
}

// Two names in a row, with at most array sizes between them, occur only in a declaration.
void Outline::find_declarators(std::size_t begin, std::size_t end, Role role,
                               std::vector<Declarator>& found) const {
    constexpr std::size_t none = -1;
    std::size_t type = none; // Of the declaration that a comma would continue.
    for (std::size_t index = begin; index < end;) {
        const Token& token = tokens_[index];
        const std::size_t first = index;
        std::size_t name = none;
        index = partners_[index] + 1;
        if (token == "struct") {
            if (is_free_name(at(tokens_, index))) {
                found.push_back({Role::structure, first, index, index + 1});
                ++index;
            }
            if (at(tokens_, index) == "{") {
                find_declarators(index + 1, partners_[index], Role::field, found);
                index = partners_[index] + 1;
            }
        } else if (index > first + 1) {
            find_declarators(first + 1, index - 1, Role::local, found);
        }
        if ((token == "struct" || may_be_type(token)) &&
            is_free_name(at(tokens_, past_sizes(index)))) {
            type = first;
            name = past_sizes(index);
        } else if (token == "," && type != none && role != Role::parameter &&
                   is_free_name(at(tokens_, index))) {
            name = index;
        } else if (token == ";") {
            type = none;
        }
        if (name >= end)
            continue;
        index = name + 1;
        if (at(tokens_, index) == "(") {
            found.push_back({Role::function, type, name, index});
            find_declarators(index + 1, partners_[index], Role::parameter, found);
            index = partners_[index] + 1;
        } else {
            found.push_back({role, type, name, past_sizes(index)});
        }
    }
}

Names Outline::names(Role role) const {
    Names names;
    for (const Definition& definition : definitions_) {
        for (const Declarator& declarator : definition.declarators)
            if (declarator.role == role)
                names.insert(tokens_[declarator.name].text);
    }
    return names;
}

std::string Outline::signature(const Definition& function) const {
    std::string types;
    const std::size_t open = function.declarators[0].after;
    for (std::size_t begin = open + 1; begin < partners_[open]; begin = find(begin, ",") + 1) {
        const TokenSpan parameter = tokens_.subspan(begin, find(begin, ",") - begin);
        if (const auto type = std::ranges::find_if(parameter, may_be_type); type != parameter.end())
            types.append(type->text).append(parameter.back() == "]" ? "[]," : ",");
    }
    return types;
}

std::vector<bool> Outline::reach(Names& names) const {
    std::multimap<std::string_view, std::size_t> definers;
    for (std::size_t index = 0; index < definitions_.size(); ++index) {
        for (const Declarator& declarator : definitions_[index].declarators) {
            if (declarator.name < definitions_[index].body || definitions_[index].body == 0) {
                if (declarator.role != Role::parameter && declarator.role != Role::field)
                    definers.emplace(tokens_[declarator.name].text, index);
            }
        }
    }
    std::vector<bool> reached(definitions_.size());
    std::vector<std::string_view> pending(names.begin(), names.end());
    while (!pending.empty()) {
        const auto [first, last] = definers.equal_range(pending.back());
        pending.pop_back();
        for (auto definer = first; definer != last; ++definer) {
            if (reached[definer->second])
                continue;
            reached[definer->second] = true;
            for (const Token& token : definitions_[definer->second].of(tokens_))
                if (token.is_name() && names.insert(token.text).second)
                    pending.push_back(token.text);
        }
    }
    return reached;
}

} // namespace afterglow::render::glsl
