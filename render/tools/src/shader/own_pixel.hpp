// Finds the expressions that provably stand for the pixel that is being drawn. There `previous` is
// one texel, which a software renderer fetches several times faster than it filters four, and
// `each` needs only the items that reach the centres of a tile's pixels.
#pragma once

#include "glsl/outline.hpp"

#include <map>

namespace afterglow::render {

enum class OwnPixel : std::uint8_t {
    no,
    coordinate, ///< `fragCoord` as mainImage or finish was given it.
    point,      ///< `game_point` of that.
};

class OwnPixelFinder {
public:
    OwnPixelFinder(glsl::TokenSpan tokens, const glsl::Outline& outline);

    /// Of the expression from the token `begin` up to `end`.
    OwnPixel meaning(std::size_t begin, std::size_t end) const;

private:
    OwnPixel meaning_of_parameter(const glsl::Definition& function, std::size_t number) const;
    OwnPixel meaning_of_local(const glsl::Declarator& variable) const;
    void read_function(const glsl::Definition& function);
    /// Gives `meaning` to the uses of a variable, if it keeps its first value.
    void follow(const glsl::Definition& function, const glsl::Declarator& variable,
                OwnPixel meaning);

    glsl::TokenSpan tokens_;
    const glsl::Outline& outline_;
    glsl::Names writers_; ///< The functions that may write to an argument.
    bool redefines_game_point_;
    std::map<std::string_view, std::vector<std::size_t>> mentions_; ///< Of each function.
    std::vector<OwnPixel> meanings_;                                ///< Of each token.
};

/// Makes `previous` of the pixel's own coordinate fetch.
glsl::Tokens fetch_own_pixel(glsl::TokenSpan tokens, glsl::Sources& sources);

} // namespace afterglow::render
