#include "glsl/macros.hpp"

#include <fmt/core.h>

#include <optional>

namespace afterglow::render::glsl {

/// Reads what macros have expanded to before it reads on in the feed. A macro cannot expand again
/// until the last token of its expansion has been passed.
class Macros::Reader {
public:
    explicit Reader(const Feed& feed) : feed_(feed) {}

    Token next() {
        while (!pending_.empty()) {
            Expansion& top = pending_.back();
            if (top.read < top.tokens.size())
                return top.tokens[top.read++];
            if (top.macro)
                top.macro->expanding = false;
            pending_.pop_back();
        }
        return feed_();
    }

    void push(Tokens tokens, std::shared_ptr<Macro> macro = {}) {
        if (macro)
            macro->expanding = true;
        pending_.push_back({std::move(tokens), std::move(macro)});
    }

private:
    struct Expansion {
        Tokens tokens;
        std::shared_ptr<Macro> macro;
        std::size_t read = 0;
    };
    const Feed& feed_;
    std::vector<Expansion> pending_;
};

void Macros::define(TokenSpan line) {
    auto macro = std::make_shared<Macro>();
    std::size_t index = 1;
    if (at(line, 1) == "(" && !line[1].follows_space) {
        macro->takes_arguments = true;
        for (index = 2; at(line, index) != ")"; ++index) {
            if (!macro->parameters.empty() && at(line, index) == ",")
                ++index;
            if (!at(line, index).is_name() ||
                !macro->parameters.emplace(line[index].text, macro->parameters.size()).second)
                throw sources_.error(line[std::min(index, line.size() - 1)],
                                     "expected a new parameter name or `)` in this macro");
        }
        ++index;
    }
    append(macro->body, line.subspan(index));
    macros_[line[0].text] = std::move(macro);
}

Tokens Macros::expand(TokenSpan tokens) {
    std::size_t read = 0;
    return expand([&] { return at(tokens, read++); });
}

Tokens Macros::expand(const Feed& feed) {
    Reader reader(feed);
    Tokens output;
    for (Token token = reader.next(); token.kind != TokenKind::end; token = reader.next()) {
        const auto found =
            token.is_name() && !token.sealed ? macros_.find(token.text) : macros_.end();
        if (found == macros_.end() || found->second->expanding) {
            token.sealed |= found != macros_.end();
            output.push_back(token);
            continue;
        }
        const std::shared_ptr<Macro> macro = found->second;
        std::vector<Tokens> arguments;
        if (macro->takes_arguments) {
            if (const Token after = reader.next(); after != "(") {
                output.push_back(token);
                reader.push({after});
                continue;
            }
            arguments = read_arguments(reader, token, *macro);
        }
        reader.push(substitute(token, *macro, arguments), macro);
    }
    return output;
}

std::vector<Tokens> Macros::read_arguments(Reader& reader, const Token& name, const Macro& macro) {
    std::vector<Tokens> arguments(1);
    for (int open = 1;;) {
        const Token token = reader.next();
        if (token.kind == TokenKind::end)
            throw sources_.error(name, fmt::format("this use of `{}` has no `)`", name.text));
        open += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
        if (open == 0)
            break;
        spend(1, name);
        if (open == 1 && token == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
        arguments.clear();
    if (arguments.size() != macro.parameters.size())
        throw sources_.error(name,
                             fmt::format("the macro `{}` takes {} arguments, not {}", name.text,
                                         macro.parameters.size(), arguments.size()));
    return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro,
                          const std::vector<Tokens>& arguments) {
    if (++depth_ > max_nesting)
        throw sources_.error(name, fmt::format("macros are nested over {} deep", max_nesting));
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens output;
    std::size_t operand = 0; // Where the left side of a `##` would begin.
    for (std::size_t index = 0; index < macro.body.size(); ++index) {
        Token token = macro.body[index];
        if (token == "##")
            continue;
        token.place = name.place;
        TokenSpan piece(&token, 1);
        const bool pasted = at(macro.body, index - 1) == "##";
        if (const auto found = macro.parameters.find(token.text); found != macro.parameters.end()) {
            std::optional<Tokens>& done = expanded[found->second];
            piece = arguments[found->second];
            if (!pasted && at(macro.body, index + 1) != "##") {
                if (!done)
                    done = expand(piece);
                piece = *done;
            }
        }
        spend(piece.size() + 1, name);
        if (pasted && output.size() > operand && !piece.empty()) {
            paste(output, piece);
        } else {
            operand = pasted ? operand : output.size();
            append(output, piece);
        }
    }
    --depth_;
    return output;
}

void Macros::paste(Tokens& left, TokenSpan right) {
    const Token first = left.back();
    spend(first.text.size() + right[0].text.size(), first);
    left.pop_back();
    for (Token token : sources_.write(std::string(first.text).append(right[0].text), first.place)) {
        token.ours = first.ours;
        left.push_back(token);
    }
    append(left, right.subspan(1));
}

void Macros::spend(std::size_t tokens, const Token& cause) {
    spent_ += tokens;
    if (spent_ > max_expanded_tokens)
        throw sources_.error(
            cause, fmt::format("macros expand to more than {} tokens", max_expanded_tokens));
}

} // namespace afterglow::render::glsl
