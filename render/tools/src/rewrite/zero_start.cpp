#include "rewrite/zero_start.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::render {
namespace {

using namespace glsl;

// `= {}` zeroes a value of any type, but only once a call, not each time round a loop. So every
// zero is a variable of its own that is never written, and is copied where it is needed.
class ZeroRewriter {
public:
    ZeroRewriter(TokenSpan tokens, Sources& sources)
        : tokens_(tokens), outline_(tokens, sources), edits_(tokens, sources),
          structures_(outline_.names(Role::structure)) {}

    Tokens run() {
        for (const Definition& definition : outline_.definitions()) {
            if (definition.body != 0 && definition.is_function())
                rewrite_function(definition);
            for (const Declarator& declarator : definition.declarators) {
                const bool variable = declarator.role == Role::global ||
                                      (declarator.role == Role::local && definition.body != 0);
                const Token& next = at(tokens_, declarator.after);
                if (variable && (next == "," || next == ";") &&
                    at(tokens_, declarator.type - 1) != "const")
                    rewrite_variable(declarator);
            }
        }
        return edits_.result();
    }

private:
    void rewrite_variable(const Declarator& variable) {
        const bool looped = can_clear_in_loop(variable);
        const std::size_t sizes = looped ? outline_.partner(variable.name + 1) : variable.name;
        const std::string zero = declare_zero(variable.name, sizes + 1, variable.after);
        // After a comma, the name in `light light;` or `float light;` would be read as a type.
        const bool hides_type = structures_.contains(tokens_[variable.name].text);
        edits_.insert(variable.name, hides_type ? ";" : ",");
        if (hides_type)
            edits_.copy(variable.name, variable.type, variable.type + 1);
        if (looped)
            clear_in_loop(variable, zero);
        else
            edits_.insert(variable.after, "= " + zero);
    }

    /// Whether it is an array, and a statement may follow its declaration before it is used.
    bool can_clear_in_loop(const Declarator& variable) const {
        const Token& before = at(tokens_, variable.type - 1);
        if (variable.after == variable.name + 1 ||
            (variable.type > 0 && before != ";" && before != "{" && before != "}"))
            return false;
        const std::size_t end = outline_.find(variable.after, ";");
        const TokenSpan rest = tokens_.subspan(variable.after, end - variable.after);
        return std::ranges::find(rest, tokens_[variable.name].text, &Token::text) == rest.end();
    }

    /// Drivers write out a copy element by element, and can take minutes over a long one.
    void clear_in_loop(const Declarator& array, const std::string& zero) {
        const std::size_t next = outline_.find(array.after, ";") + 1;
        const bool global = array.role == Role::global;
        if (global)
            edits_.insert(next, fmt::format("bool {}_clear() {{", zero));
        edits_.insert(next, "for (int ag_index = 0; ag_index <");
        edits_.copy(next, array.name, array.name + 1);
        edits_.insert(next, ".length(); ++ag_index)");
        edits_.copy(next, array.name, array.name + 1);
        edits_.insert(next, fmt::format("[ag_index] = {};", zero));
        if (global)
            edits_.insert(next, fmt::format("return true; }} bool {0}_done = {0}_clear();", zero));
    }

    void rewrite_function(const Definition& function) {
        for (const Declarator& parameter : function.declarators) {
            if (parameter.role != Role::parameter || at(tokens_, parameter.type - 1) != "out")
                continue;
            edits_.copy(function.body + 1, parameter.name, parameter.name + 1);
            edits_.insert(function.body + 1,
                          fmt::format("= {};", declare_global_zero(function, parameter)));
        }
        // The inner block lets a local take a parameter's name, as WebGL 1 did.
        edits_.insert(function.body + 1, "{");

        const Declarator& result = function.declarators[0];
        const std::string leave = fmt::format(
            "return {};",
            tokens_[result.type] == "void" ? "" : declare_global_zero(function, result));
        // A discarded pixel goes on, for its neighbours' derivatives, unless that might never end.
        bool may_loop = false;
        for (std::size_t index = function.body; index + 1 < function.end; ++index) {
            may_loop |=
                tokens_[index] == "for" || tokens_[index] == "while" || tokens_[index] == "do";
            if (tokens_[index] == "discard" && tokens_[index + 1] == ";")
                edits_.replace(index, index + 2,
                               fmt::format("{{ ag_discarded = true; {} }}", may_loop ? leave : ""));
        }
        edits_.insert(function.end, leave + "}");
    }

    /// Outside the function, where no parameter can hide the type's name.
    std::string declare_global_zero(const Definition& function, const Declarator& like) {
        edits_.copy(function.begin, like.type, like.name);
        std::string zero = declare_zero(function.begin, like.name + 1, like.after);
        edits_.insert(function.begin, ";");
        return zero;
    }

    std::string declare_zero(std::size_t index, std::size_t sizes_begin, std::size_t sizes_end) {
        std::string zero = fmt::format("ag_zero_{}", zeros_++);
        edits_.insert(index, zero);
        edits_.copy(index, sizes_begin, sizes_end);
        edits_.insert(index, "= {}");
        return zero;
    }

    TokenSpan tokens_;
    Outline outline_;
    Edits edits_;
    Names structures_;
    std::size_t zeros_ = 0;
};

} // namespace

glsl::Tokens start_at_zero(glsl::TokenSpan tokens, glsl::Sources& sources) {
    return ZeroRewriter(tokens, sources).run();
}

} // namespace afterglow::render
