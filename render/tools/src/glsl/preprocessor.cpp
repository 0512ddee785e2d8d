#include "glsl/preprocessor.hpp"

#include "afterglow/render/shader.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "glsl/condition.hpp"
#include "glsl/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace afterglow::render::glsl {
namespace {

/// What Shadertoy defines. Desktop names such as GL_core_profile are left out on purpose.
constexpr std::array<const char*, 6> predefined_macros = {
    "GL_ES 1",          "GL_FRAGMENT_PRECISION_HIGH 1",
    "__VERSION__ 300",  "__FILE__ 0",
    "HW_PERFORMANCE 1", "__LINE__ 1"};

std::string joined_text(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    return text;
}

std::string_view unquoted(const Token& token) {
    return token.text.substr(1, token.text.size() - 2);
}

bool declares_main_image(TokenSpan tokens) {
    return std::ranges::adjacent_find(
               tokens, [](const Token& type,
                          const Token& name) { return type == "void" && name == "mainImage"; }) !=
           tokens.end();
}

class Preprocessor {
public:
    Preprocessor(Sources& sources, const GameFiles& files)
        : sources_(sources), files_(files), macros_(sources) {
        for (const char* definition : predefined_macros)
            macros_.define(sources.write(definition));
    }

    Unit run(std::vector<Part> parts) {
        for (std::size_t index = parts.size(); index-- > 0;) {
            included_.insert(parts[index].file);
            open_.push_back({std::move(parts[index])});
        }
        unit_.tokens = macros_.expand([this] { return next(); });
        if (!branches_.empty())
            throw sources_.error(branches_.back().opener, "this condition has no `#endif`");
        if (macros_.defined("mainImage") && !declares_main_image(unit_.tokens))
            make_main_image_from_macro();
        finish_tokens();
        return std::move(unit_);
    }

private:
    struct OpenPart {
        Part part;
        std::size_t read = 0;
    };
    struct Branch {
        Token opener;
        bool active = false;
        bool settled = false; ///< No later branch of this condition is to be taken.
    };

    bool active() const { return branches_.empty() || branches_.back().active; }

    Token next() {
        while (!open_.empty()) {
            OpenPart& top = open_.back();
            const TokenSpan rest = TokenSpan(top.part.tokens).subspan(top.read);
            if (rest.empty()) {
                open_.pop_back();
            } else if (rest[0].starts_line && rest[0] == "#") {
                const auto end = std::ranges::find_if(rest.subspan(1), &Token::starts_line);
                top.read += end - rest.begin();
                if (end - rest.begin() > 1)
                    directive({rest.begin() + 1, end});
            } else {
                ++top.read;
                if (active())
                    return rest[0];
            }
        }
        return {};
    }

    void directive(TokenSpan line) {
        const Token& word = line[0];
        if (word == "if" || word == "ifdef" || word == "ifndef") {
            const bool taken = active() && holds(line);
            branches_.push_back({word, taken, taken || !active()});
        } else if (word == "elif" || word == "else" || word == "endif") {
            next_branch(line);
        } else if (active()) {
            command(line);
        }
    }

    bool holds(TokenSpan line) {
        if (line[0] == "ifdef" || line[0] == "ifndef")
            return macros_.defined(named_macro(line)) == (line[0] == "ifdef");
        return line[0] == "else" || condition_holds(line, macros_, sources_);
    }

    void next_branch(TokenSpan line) {
        if (branches_.empty())
            throw sources_.error(line[0], fmt::format("this `#{}` has no `#if`", line[0].text));
        if (line[0] == "endif") {
            branches_.pop_back();
            return;
        }
        Branch& branch = branches_.back();
        branch.active = !branch.settled && holds(line);
        branch.settled |= branch.active;
    }

    void command(TokenSpan line) {
        const Token& word = line[0];
        if (word == "define") {
            named_macro(line);
            macros_.define(line.subspan(1));
        } else if (word == "undef") {
            macros_.undefine(named_macro(line));
        } else if (word == "include") {
            include(line);
        } else if (word.text.starts_with("iChannel")) {
            channel(line);
        } else if (word == "error") {
            throw sources_.error(word, "#" + joined_text(line));
        } else if (word != "version" && word != "extension" && word != "pragma" && word != "line") {
            const std::vector<std::string> known = {"define", "undef", "include", "if",   "ifdef",
                                                    "ifndef", "elif",  "else",    "endif"};
            throw sources_.error(word, fmt::format("there is no directive `#{}`", word.text),
                                 did_you_mean(word.text, known));
        }
    }

    std::string_view named_macro(TokenSpan line) const {
        if (!at(line, 1).is_name())
            throw sources_.error(line[0], fmt::format("`#{}` needs a name", line[0].text));
        return line[1].text;
    }

    void include(TokenSpan line) {
        const std::string written = joined_text(line.subspan(1));
        if (written.size() < 3 || (line[1].kind != TokenKind::string && line[1] != "<"))
            throw sources_.error(line[0], "`#include` needs a file",
                                 "write #include <afterglow.glsl> or #include \"mine.glsl\"");
        const std::string name = written.substr(1, written.size() - 2);
        const std::string file = name_beside(open_.back().part.file, name);
        if (name == library_file && (line[1] == "<" || !files_.exists(file))) {
            unit_.includes_library = true;
            return;
        }
        if (open_.size() > max_nesting)
            throw sources_.error(line[1], "includes are nested too deeply");
        try {
            if (included_.insert(file).second)
                open_.push_back({read_part(sources_, files_, file)});
        } catch (const Error& error) {
            throw Error(error.at(sources_.locate(line[1].place)));
        }
    }

    void channel(TokenSpan line) {
        const auto number = static_cast<std::size_t>(line[0].text.back() - '0');
        if (line[0].text.size() != 9 || number >= channel_count ||
            at(line, 1).kind != TokenKind::string)
            throw sources_.error(line[0], "expected a channel from 0 to 3, and a file",
                                 "write #iChannel0 \"buffer_a.glsl\"");
        const std::string_view name = unquoted(line[1]);
        unit_.channels[number] = {line[1],
                                  is_built_in_channel(name)
                                      ? std::string(name)
                                      : name_beside(open_.back().part.file, name),
                                  Tokens(line.begin() + 2, line.end())};
    }

    /// Code golfers write the whole picture as `#define mainImage(O, U) ...`.
    void make_main_image_from_macro() {
        Tokens head = sources_.write("void mainImage(out vec4 color_, in vec2 fragCoord_) {");
        Tokens call = sources_.write("mainImage(color_, fragCoord_); }");
        for (Tokens* tokens : {&head, &call})
            for (Token& token : *tokens)
                token.ours = false;
        append(unit_.tokens, head);
        append(unit_.tokens, macros_.expand(call));
    }

    void finish_tokens() {
        bool after_dot = false;
        for (Token& token : unit_.tokens) {
            if (token.text == "'" && unit_.includes_library)
                throw sources_.error(token, "GLSL has no characters in quotes",
                                     "write inline WALL = '#'; in the script, and game.WALL here");
            if (token.kind == TokenKind::stray || token.kind == TokenKind::string ||
                token.text.starts_with('#'))
                throw sources_.error(
                    token, fmt::format("`{}` cannot stand here", token.text),
                    "outside comments GLSL is plain ASCII, with no quotes, and `#` begins a line");
            if (after_dot && token.is_name())
                token.kind = TokenKind::member;
            after_dot = token == ".";
        }
    }

    Sources& sources_;
    const GameFiles& files_;
    Macros macros_;
    std::vector<OpenPart> open_;
    std::vector<Branch> branches_;
    std::set<std::string> included_;
    Unit unit_;
};

} // namespace

Part read_part(Sources& sources, const GameFiles& files, std::string file) {
    std::string text = files.read_text(file, max_shader_file_bytes);
    return {sources.read(files.display_name(file), std::move(text)), std::move(file)};
}

Unit preprocess(Sources& sources, const GameFiles& files, std::vector<Part> parts) {
    return Preprocessor(sources, files).run(std::move(parts));
}

} // namespace afterglow::render::glsl
