#include "rewrite/plain_globals.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"

#include <fmt/core.h>

namespace afterglow::render {
namespace {

using namespace glsl;

/// WebGL works out every built-in function of constants, but glslang not these.
bool is_folded(std::string_view function) {
    static const Names unfolded = words_of("sinh cosh tanh asinh acosh atanh matrixCompMult "
                                           "transpose determinant inverse");
    return built_in_functions().contains(function) && !unfolded.contains(function) &&
           function.find("Bits") == std::string_view::npos && !function.ends_with("2x16");
}

class GlobalRewriter {
public:
    GlobalRewriter(TokenSpan tokens, Sources& sources, Names& samplers)
        : tokens_(tokens), samplers_(samplers), outline_(tokens, sources), edits_(tokens, sources),
          constants_(outline_.names(Role::structure)) {
        const Names globals = outline_.names(Role::global);
        for (const std::string_view name : {"PI", "TAU"})
            if (!globals.contains(name))
                constants_.insert(name);
    }

    Tokens run() {
        for (std::size_t index = 0; index < tokens_.size(); ++index) {
            if (tokens_[index] == "precision")
                edits_.remove(index, index + 4);
            if (tokens_[index] == "highp" || tokens_[index] == "mediump" ||
                tokens_[index] == "lowp")
                edits_.remove(index, index + 1);
            if (tokens_[index] == "switch" && at(tokens_, index + 1) == "(")
                end_with_break(outline_.partner(index + 1) + 1);
        }
        for (const Definition& definition : outline_.definitions())
            if (tokens_[definition.begin] == ";")
                edits_.remove(definition.begin, definition.end);
            else if (tokens_[definition.begin] == "const")
                rewrite_constant(definition);
            else
                rewrite_interface(definition);
        return edits_.result();
    }

private:
    /// glslang refuses a last label with only `;` or `{}` after it.
    void end_with_break(std::size_t body) {
        if (at(tokens_, body) != "{")
            return;
        const std::size_t close = outline_.partner(body);
        if (tokens_[close - 1] == ";" || tokens_[close - 1] == "}")
            edits_.insert(close, "break;");
    }

    void rewrite_constant(const Definition& definition) {
        Names declared;
        for (const Declarator& declarator : definition.declarators)
            declared.insert(tokens_[declarator.name].text);
        bool constant = !definition.is_function();
        for (std::size_t index = definition.begin; constant && index < definition.end; ++index) {
            const std::string_view name = tokens_[index].text;
            constant = !tokens_[index].is_name() || is_keyword(name) || is_folded(name) ||
                       constants_.contains(name) || declared.contains(name) ||
                       (at(tokens_, index + 2).text == "length" && at(tokens_, index + 3) == "(");
        }
        if (constant)
            constants_.merge(declared);
        else
            edits_.remove(definition.begin, definition.begin + 1);
    }

    void rewrite_interface(const Definition& definition) {
        if (definition.declarators.empty() || definition.is_function())
            return;
        const std::size_t type = definition.declarators[0].type;
        const Token& first = tokens_[definition.begin];
        if (type == definition.begin || definition.declarators[0].role == Role::local ||
            (first != "uniform" && first != "in" && first != "out" && first != "varying" &&
             first != "layout"))
            return;
        const bool samples = tokens_[type].text.starts_with("sampler");
        edits_.remove(definition.begin, samples ? definition.end : type);
        for (const Declarator& declarator : definition.declarators)
            if (samples)
                samplers_.insert(tokens_[declarator.name].text);
            else if (at(tokens_, declarator.after) != "=")
                copy_shadertoy_uniform(declarator);
    }

    /// Through a constructor, since `uniform vec2 iResolution;` is common too.
    void copy_shadertoy_uniform(const Declarator& declarator) {
        const std::string_view name = tokens_[declarator.name].text;
        const bool array = declarator.after > declarator.name + 1;
        if (shadertoy_names().contains(name))
            edits_.insert(
                declarator.after,
                fmt::format("= {}({})", array ? "" : tokens_[declarator.type].text, name));
    }

    TokenSpan tokens_;
    Names& samplers_;
    Outline outline_;
    Edits edits_;
    Names constants_;
};

} // namespace

glsl::Tokens make_globals_plain(glsl::TokenSpan tokens, glsl::Sources& sources,
                                glsl::Names& samplers) {
    return GlobalRewriter(tokens, sources, samplers).run();
}

} // namespace afterglow::render
