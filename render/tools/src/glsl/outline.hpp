// What a shader declares, and where. This is as much parsing as rewriting needs; judging the
// shader is left to the GLSL compiler, so any tokens whose brackets match have an outline.
#pragma once

#include "glsl/tokens.hpp"
#include "glsl/vocabulary.hpp"

namespace afterglow::render::glsl {

enum class Role : std::uint8_t { global, local, parameter, field, function, structure };

/// One declared name. The numbers are those of tokens.
struct Declarator {
    Role role = Role::global;
    std::size_t type = 0; ///< Where its type begins. Qualifiers stand before.
    std::size_t name = 0;
    std::size_t after = 0; ///< Past the name and its array sizes.
};

/// Something at the top level, up to and including its `;` or the `}` of its body.
struct Definition {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t body = 0;                ///< The `{` of a function that has one, or 0.
    std::vector<Declarator> declarators; ///< In order, so a function's name is the first.

    bool is_function() const {
        return !declarators.empty() && declarators[0].role == Role::function;
    }
    TokenSpan of(TokenSpan tokens) const { return tokens.subspan(begin, end - begin); }
};

class Outline {
public:
    /// Throws an Error for brackets that do not match or are nested too deeply.
    Outline(TokenSpan tokens, const Sources& sources);

    const std::vector<Definition>& definitions() const { return definitions_; }
    /// The other bracket of a pair. For any other token, itself.
    std::size_t partner(std::size_t index) const { return partners_[index]; }
    /// The first `symbol` from `index` on that is in no further brackets, or else the bracket that
    /// closes those around `index`, or the end.
    std::size_t find(std::size_t index, std::string_view symbol) const;
    /// Past the statement that begins at `index`.
    std::size_t statement_end(std::size_t index) const { return statement_end(index, 0); }

    /// The names declared in one role.
    Names names(Role role) const;
    /// The types of a function's parameters, as text to compare.
    std::string signature(const Definition& function) const;
    /// For each definition, whether `names` lead to it. Adds every name that those mention.
    std::vector<bool> reach(Names& names) const;

private:
    void match_brackets(const Sources& sources);
    std::size_t statement_end(std::size_t index, std::size_t depth) const;
    Definition read_definition(std::size_t begin) const;
    void find_declarators(std::size_t begin, std::size_t end, Role role,
                          std::vector<Declarator>& found) const;
    std::size_t past_sizes(std::size_t index) const;

    TokenSpan tokens_;
    std::vector<std::size_t> partners_;
    std::vector<Definition> definitions_;
};

} // namespace afterglow::render::glsl
