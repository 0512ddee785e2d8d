#include "rewrite/naming.hpp"

#include <map>

namespace afterglow::render {
namespace {

using namespace glsl;

constexpr std::string_view replacement_prefix = "ag_own_";

std::size_t count_arguments(const Outline& outline, std::size_t open) {
    std::size_t count = 0;
    for (std::size_t index = open; index < outline.partner(open); ++count)
        index = outline.find(index + 1, ",");
    return count;
}

/// A function's name and its number of parameters.
using Arity = std::pair<std::string_view, std::size_t>;

/// The user's functions that may repeat a built-in one, as `float round(float)` does, which the
/// compiler refuses. Those of other types, such as `int mod(int, int)`, are mere overloads.
std::set<Arity> find_redefinitions(TokenSpan tokens, const Outline& outline) {
    std::set<Arity> found;
    for (const Definition& function : outline.definitions()) {
        Names types;
        for (const Declarator& declarator : function.declarators)
            if (declarator.role == Role::parameter)
                types.insert(tokens[declarator.type].text);
        const std::string_view type = types.size() == 1 ? *types.begin() : "";
        if (function.is_function() &&
            (type == "float" || type.starts_with("vec") || type.starts_with("mat"))) {
            const std::size_t name = function.declarators[0].name;
            found.emplace(tokens[name].text, count_arguments(outline, name + 1));
        }
    }
    return found;
}

class Renamer {
public:
    Renamer(TokenSpan tokens, const Outline& outline, const Outline& library, Sources& sources)
        : sources_(sources), redefinitions_(find_redefinitions(tokens, outline)),
          functions_(outline.names(Role::function)), structures_(outline.names(Role::structure)),
          globals_(outline.names(Role::global)), our_functions_(library.names(Role::function)),
          our_globals_(library.names(Role::global)) {}

    std::string_view field(std::string_view name) {
        return is_swizzle(name) ? name : prefixed(name);
    }

    std::string_view call(std::string_view name, std::size_t arguments, bool must_be_constant) {
        if (structures_.contains(name) || redefinitions_.contains({name, arguments}))
            return prefixed(name);
        if (functions_.contains(name))
            return built_in_functions().contains(name) ? name : prefixed(name);
        if (must_be_constant &&
            (name == "pow" || name == "step" || name == "smoothstep" || name == "refract"))
            return name;
        return replacement(name, our_functions_);
    }

    std::string_view value(std::string_view name) {
        if (name.starts_with("gl_"))
            return replacement(name, our_globals_);
        const bool ours = our_globals_.contains(name) && !name.starts_with("ag_") &&
                          !globals_.contains(name) && !structures_.contains(name);
        return ours ? name : prefixed(name);
    }

private:
    std::string_view prefixed(std::string_view name) {
        std::string_view& known = prefixed_[name];
        if (known.empty())
            known = sources_.keep(std::string(user_prefix).append(name));
        return known;
    }

    static std::string_view replacement(std::string_view name, const Names& ours) {
        const auto found = ours.find(std::string(replacement_prefix).append(name));
        return found != ours.end() ? *found : name;
    }

    Sources& sources_;
    std::set<Arity> redefinitions_;
    Names functions_;
    Names structures_;
    Names globals_;
    Names our_functions_;
    Names our_globals_;
    std::map<std::string_view, std::string_view> prefixed_;
};

/// Past the expression that `index` begins, if the compiler must work that out. Otherwise 0.
std::size_t constant_expression_end(TokenSpan tokens, const Outline& outline, std::size_t index) {
    if (tokens[index] == "const")
        return outline.find(index, ";");
    if (tokens[index] == "case")
        return outline.find(index, ":");
    return tokens[index] == "[" ? outline.partner(index) : 0;
}

} // namespace

std::string field_spelling(std::string_view name) {
    return std::string(glsl::is_swizzle(name) ? "" : user_prefix).append(name);
}

glsl::Tokens rename_user_names(glsl::TokenSpan tokens, const glsl::Outline& outline,
                               const glsl::Outline& library, glsl::Sources& sources) {
    Tokens renamed(tokens.begin(), tokens.end());
    for (const Definition& definition : outline.definitions()) {
        for (const Declarator& declarator : definition.declarators)
            if (declarator.role == Role::field)
                renamed[declarator.name].kind = TokenKind::member;
    }
    Renamer renamer(tokens, outline, library, sources);
    std::size_t constant_end = 0;
    for (std::size_t index = 0; index < renamed.size(); ++index) {
        Token& token = renamed[index];
        if (index >= constant_end)
            constant_end = constant_expression_end(tokens, outline, index);
        const bool called = at(tokens, index + 1) == "(";
        if (token.ours)
            continue;
        if (token.kind == TokenKind::member && !called)
            token.text = renamer.field(token.text);
        else if (token == "samplerCube" || token == "sampler3D")
            token.text = "sampler2D";
        else if (token.is_name() && !is_keyword(token.text))
            token.text = called ? renamer.call(token.text, count_arguments(outline, index + 1),
                                               index < constant_end)
                                : renamer.value(token.text);
    }
    return renamed;
}

} // namespace afterglow::render
