#include "shader/zero_start.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"

#include <fmt/core.h>

namespace afterglow::render {
namespace {

using namespace glsl;

// `= {}` zeroes a value of any type, but only once a call, not each time round a loop. So every
// zero is a variable of its own that is never written, and is copied where it is needed.
class ZeroRewriter {
public:
    ZeroRewriter(TokenSpan tokens, Sources& sources)
        : tokens_(tokens), outline_(tokens, sources), edits_(tokens, sources) {}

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
        const std::string zero = declare_zero(variable.name, variable);
        edits_.insert(variable.name, ",");
        edits_.insert(variable.after, "= " + zero);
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
            "return {};", tokens_[result.type] == "void" ? "" : declare_global_zero(function, result));
        // A discarded pixel goes on, for its neighbours' derivatives, unless that might never end.
        bool may_loop = false;
        for (std::size_t index = function.body; index + 1 < function.end; ++index) {
            may_loop |= tokens_[index] == "for" || tokens_[index] == "while" || tokens_[index] == "do";
            if (tokens_[index] == "discard" && tokens_[index + 1] == ";")
                edits_.replace(index, index + 2,
                               fmt::format("{{ ag_discarded = true; {} }}", may_loop ? leave : ""));
        }
        edits_.insert(function.end - 1, "}" + leave);
    }

    /// Outside the function, where no parameter can hide the type's name.
    std::string declare_global_zero(const Definition& function, const Declarator& like) {
        edits_.copy(function.begin, like.type, like.name);
        std::string zero = declare_zero(function.begin, like);
        edits_.insert(function.begin, ";");
        return zero;
    }

    std::string declare_zero(std::size_t index, const Declarator& like) {
        std::string zero = fmt::format("ag_zero_{}", zeros_++);
        edits_.insert(index, zero);
        edits_.copy(index, like.name + 1, like.after);
        edits_.insert(index, "= {}");
        return zero;
    }

    TokenSpan tokens_;
    Outline outline_;
    Edits edits_;
    std::size_t zeros_ = 0;
};

} // namespace

glsl::Tokens start_at_zero(glsl::TokenSpan tokens, glsl::Sources& sources) {
    return ZeroRewriter(tokens, sources).run();
}

} // namespace afterglow::render
