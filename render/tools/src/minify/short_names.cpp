#include "minify/short_names.hpp"

#include "glsl/outline.hpp"

#include <map>

namespace afterglow::render {
namespace {

using namespace glsl;

using NewNames = std::map<std::string_view, std::string_view>;

// Globals are capitals and locals are not, so that neither can hide the other. Every function
// starts its locals afresh, with letters that GLSL has many of, which compresses best.
constexpr std::string_view global_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view local_letters = "cepatrolinmdfgsvxyhbuqkwjz";

class NameShortener {
public:
    NameShortener(Tokens tokens, const Names& reserved, Sources& sources)
        : tokens_(std::move(tokens)), outline_(tokens_, sources), reserved_(reserved),
          sources_(sources), callable_(outline_.names(Role::function)) {
        callable_.merge(outline_.names(Role::structure));
    }

    Tokens run() {
        for (const Definition& definition : outline_.definitions()) {
            for (const Declarator& declarator : definition.declarators)
                if (declarator.role == Role::field)
                    tokens_[declarator.name].kind = TokenKind::member;
                else if (declarator.role != Role::local && declarator.role != Role::parameter)
                    give(tokens_[declarator.name].text, globals_, global_letters, next_global_);
        }
        for (const Definition& definition : outline_.definitions())
            rename(definition, name_locals(definition));
        return std::move(tokens_);
    }

private:
    NewNames name_locals(const Definition& definition) {
        NewNames locals;
        std::size_t next = 0;
        auto declarator = definition.declarators.begin();
        for (std::size_t index = definition.begin; index < definition.end; ++index) {
            if (declarator != definition.declarators.end() && declarator->name == index) {
                if (declarator->role == Role::local || declarator->role == Role::parameter)
                    give(tokens_[index].text, locals, local_letters, next);
                ++declarator;
            } else if (is_pool_loop(index)) {
                tokens_[index + 2].kind = TokenKind::member; // The pool's name is the script's.
                give(tokens_[index + 4].text, locals, local_letters, next);
            }
        }
        return locals;
    }

    bool is_pool_loop(std::size_t index) const {
        const Token& word = tokens_[index];
        return (word == "each" || word == "all_of") && !callable_.contains(word.text) &&
               at(tokens_, index + 1) == "(" && at(tokens_, index + 2).is_name() &&
               at(tokens_, index + 4).is_name();
    }

    /// A local that is named like a global takes the global's new name, and hides it as before.
    void give(std::string_view name, NewNames& names, std::string_view letters, std::size_t& next) {
        if (reserved_.contains(name) || globals_.contains(name) || names.contains(name) ||
            (callable_.contains(name) && built_in_functions().contains(name)))
            return;
        std::string fresh;
        do {
            fresh.clear();
            for (std::size_t rest = ++next; rest > 0; rest = (rest - 1) / letters.size())
                fresh += letters[(rest - 1) % letters.size()];
        } while (reserved_.contains(fresh) || is_keyword(fresh) ||
                 built_in_functions().contains(fresh));
        names[name] = sources_.keep(fresh);
    }

    void rename(const Definition& definition, const NewNames& locals) {
        for (std::size_t index = definition.begin; index < definition.end; ++index) {
            Token& token = tokens_[index];
            const bool calls_other =
                at(tokens_, index + 1) == "(" && !callable_.contains(token.text);
            const NewNames& names = locals.contains(token.text) ? locals : globals_;
            if (const auto found = names.find(token.text);
                found != names.end() && token.is_name() && !calls_other)
                token.text = found->second;
        }
    }

    Tokens tokens_;
    Outline outline_;
    const Names& reserved_;
    Sources& sources_;
    Names callable_;
    NewNames globals_;
    std::size_t next_global_ = 0;
};

} // namespace

glsl::Tokens shorten_names(glsl::Tokens tokens, const glsl::Names& reserved,
                           glsl::Sources& sources) {
    return NameShortener(std::move(tokens), reserved, sources).run();
}

} // namespace afterglow::render
