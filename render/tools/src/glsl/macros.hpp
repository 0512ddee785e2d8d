// The macros of a shader, and their expansion.
#pragma once

#include "glsl/tokens.hpp"

#include <functional>
#include <map>
#include <memory>

namespace afterglow::render::glsl {

/// Tokens that the macros of one pass may produce in all, counting those that expand again.
inline constexpr std::size_t max_expanded_tokens = 2'000'000;
/// Brackets within brackets, macros within arguments, and includes within includes.
inline constexpr std::size_t max_nesting = 200;

class Macros {
public:
    /// Gives the next token, and end tokens when there are no more.
    using Feed = std::function<Token()>;

    explicit Macros(Sources& sources) : sources_(sources) {}

    /// Takes what follows `#define`, which begins with a name.
    void define(TokenSpan line);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool defined(std::string_view name) const { return macros_.contains(name); }

    /// The feed may define and undefine macros as it goes.
    Tokens expand(const Feed& feed);
    Tokens expand(TokenSpan tokens);

private:
    struct Macro {
        bool takes_arguments = false;
        std::map<std::string_view, std::size_t> parameters;
        Tokens body;
        bool expanding = false;
    };
    class Reader;

    std::vector<Tokens> read_arguments(Reader& reader, const Token& name, const Macro& macro);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments);
    void paste(Tokens& left, TokenSpan right);
    void spend(std::size_t tokens, const Token& cause);

    Sources& sources_;
    std::map<std::string_view, std::shared_ptr<Macro>> macros_;
    std::size_t spent_ = 0;
    std::size_t depth_ = 0;
};

} // namespace afterglow::render::glsl
