#include "compiler/compiler_errors.hpp"

#include "rewrite/naming.hpp"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

namespace afterglow::render {
namespace {

using namespace glsl;

/// One line of the log: `pass:LINE: error: 'SUBJECT' : COMPLAINT`.
struct Complaint {
    std::size_t line = 0;
    std::string_view subject;
    std::string_view text;
};

std::optional<Complaint> read_complaint(std::string_view line) {
    constexpr std::string_view marker = ": error: ";
    const std::size_t marked = line.find(marker);
    if (marked == std::string_view::npos)
        return std::nullopt;
    Complaint complaint{.text = line.substr(marked + marker.size())};
    std::from_chars(line.data() + line.find(':') + 1, line.data() + line.size(), complaint.line);
    if (const std::size_t close = complaint.text.find("' : ");
        complaint.text.starts_with('\'') && close != std::string_view::npos && close > 0) {
        complaint.subject = complaint.text.substr(1, close - 1);
        complaint.text.remove_prefix(close + 4);
    }
    return complaint;
}

/// An error in linking has no line, and names its function on the next one.
std::optional<Diagnostic> explain_linking(std::string_view log, const LinkedPass& pass,
                                          const Sources& sources) {
    const std::size_t named = log.find(user_prefix, log.find("error: Linking"));
    if (named == std::string_view::npos || log.find("error: ") != log.find("error: Linking"))
        return std::nullopt;
    const std::string_view function = log.substr(named, log.find('(', named) - named);
    const auto first = std::ranges::find(pass.tokens, function, &Token::text);
    const bool recurses = log.find("Recursion") != std::string_view::npos;
    return Diagnostic{sources.locate(at(pass.tokens, first - pass.tokens.begin()).place),
                      fmt::format("`{}` {}", function.substr(user_prefix.size()),
                                  recurses ? "leads to a call of itself, which GLSL does not allow"
                                           : "is called, but has no body")};
}

/// glslang often gives the place where it had read to, so the subject may lie a little before.
std::size_t find_culprit(const Complaint& complaint, TokenSpan tokens) {
    const std::size_t last = std::min(complaint.line - 1, tokens.size() - 1);
    for (std::size_t index = last; index < tokens.size() && tokens[index] != "{"; --index) {
        if (tokens[index].text == complaint.subject)
            return index;
        if (index + 1 < last && tokens[index] == ";")
            break;
    }
    return last;
}

std::string in_users_words(std::string_view original) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 21> rewordings = {{
        {user_prefix, ""},
        {"ag_own_", ""},
        {" temp ", ""},
        {" global ", ""},
        {" const ", ""},
        {"highp ", ""},
        {"layout( column_major std140)", ""},
        {"2-component vector of float", "vec2"},
        {"3-component vector of float", "vec3"},
        {"4-component vector of float", "vec4"},
        {"2-component vector of int", "ivec2"},
        {"3-component vector of int", "ivec3"},
        {"4-component vector of int", "ivec4"},
        {"2X2 matrix of float", "mat2"},
        {"3X3 matrix of float", "mat3"},
        {"4X4 matrix of float", "mat4"},
        {" (or there is no acceptable conversion)", ""},
        {"SEMICOLON", "`;`"},
        {"COMMA", "`,`"},
        {"RIGHT_PAREN", "`)`"},
        {"  ", " "},
    }};
    std::string text(original);
    for (const auto& [from, to] : rewordings) {
        for (std::size_t found = 0; (found = text.find(from, found)) != std::string::npos;) {
            text.replace(found, from.size(), to);
            found += to.size();
        }
    }
    text.erase(0, text.find_first_not_of(' '));
    return text.erase(text.find_last_not_of(' ') + 1);
}

Diagnostic explain_unknown(const std::string& name, bool called, const LinkedPass& pass) {
    std::vector<std::string> known = pass.known_names;
    known.insert(known.end(), built_in_functions().begin(), built_in_functions().end());
    const bool declared = std::ranges::find(known, name) != known.end();
    if (called && declared)
        return {.message = fmt::format("no function `{}` takes these arguments", name),
                .hint = "check their number and types, and that the function stands above this"};
    const bool needs_include = !declared && library_names().contains(name);
    return {.message = fmt::format("`{}` is not declared", name),
            .hint = needs_include ? "it comes with #include <afterglow.glsl>"
                                  : did_you_mean(name, known)};
}

Diagnostic explain(const Complaint& complaint, const Token& culprit, const LinkedPass& pass) {
    const std::string subject = in_users_words(complaint.subject);
    const std::string text = in_users_words(complaint.text);
    if (subject == "ag_element")
        return {.message = "an array's index must be a number, two numbers or a vec2"};
    if (subject.starts_with("ag_first"))
        return {.message = "the point of an `each` must be a vec2"};
    if (text.starts_with("undeclared identifier") || text.starts_with("no matching overloaded"))
        return explain_unknown(subject, text.starts_with("no"), pass);
    if (text.starts_with("syntax error")) {
        const std::size_t expecting = text.find("expecting ");
        return {.message = culprit.ours
                               ? "syntax error"
                               : fmt::format("syntax error at `{}`", in_users_words(culprit.text)),
                .hint = expecting == std::string::npos
                            ? ""
                            : fmt::format("is {} missing before it?", text.substr(expecting + 10))};
    }
    const bool named = !subject.empty() && !subject.starts_with("ag_");
    return {.message = named ? fmt::format("`{}`: {}", subject, text) : text};
}

} // namespace

void report_compiler_errors(std::string_view log, const LinkedPass& pass,
                            Compilation& compilation) {
    if (auto diagnostic = explain_linking(log, pass, compilation.sources))
        return compilation.diagnostics.add(std::move(*diagnostic));
    constexpr std::size_t most_errors = 10;
    std::set<std::pair<std::string, std::uint32_t>> reported_lines;
    std::istringstream lines{std::string(log)};
    for (std::string line; std::getline(lines, line);) {
        const std::optional<Complaint> complaint = read_complaint(line);
        if (!complaint || reported_lines.size() == most_errors)
            continue;
        const Token& culprit = pass.tokens[find_culprit(*complaint, pass.tokens)];
        Diagnostic diagnostic = explain(*complaint, culprit, pass);
        diagnostic.location = compilation.sources.locate(culprit.place);
        const Location& place = diagnostic.location;
        // What follows the first error of a line, or has no place, mostly follows from it.
        if ((place.line > 0 || reported_lines.empty()) &&
            reported_lines.emplace(place.file, place.line).second)
            compilation.diagnostics.add(std::move(diagnostic));
    }
    if (reported_lines.empty())
        compilation.error({}, fmt::format("the shader does not compile: {}", log));
}

} // namespace afterglow::render
