#include "check/resolve/guesses.hpp"

#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::vm::check {

std::string host_hint(const Host& host, std::string_view word) {
    const auto found = std::ranges::find_if(host.hints, [&](const Hint& hint) {
        return std::ranges::find(hint.words, word) != hint.words.end();
    });
    return found != host.hints.end() ? found->text : std::string();
}

std::string longer_or_shorter(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t shortest_stem = 4;
    const std::string first_word = fmt::format("{}_", name);
    const std::string last_word = fmt::format("_{}", name);
    const auto found = std::ranges::find_if(candidates, [&](const std::string& candidate) {
        return candidate.starts_with(first_word) || candidate.ends_with(last_word) ||
               (candidate.size() >= shortest_stem && name.starts_with(candidate) &&
                name.find('_') == std::string_view::npos);
    });
    return found != candidates.end() ? fmt::format("did you mean `{}`?", *found) : std::string();
}

std::string unknown_name_hint(const Resolved& script, const syntax::Reporter& reporter,
                              std::string_view name, std::span<const std::string> candidates) {
    for (const syntax::Statement& statement : script.tree.top.tick) {
        if (statement.kind == syntax::StatementKind::let && statement.name.text == name) {
            return fmt::format("the `let` at {} is seen only by the top-level statements after it; "
                               "make it `var {};` to share it",
                               reporter.line_of(statement.name.place), name);
        }
    }
    std::string hint = host_hint(script.host, name);
    if (hint.empty())
        hint = syntax::word_hint(name);
    if (hint.empty() && name.size() > 3) // A shorter name is a part of too many others.
        hint = longer_or_shorter(name, candidates);
    return hint.empty() ? did_you_mean(name, candidates) : hint;
}

void refuse_mark(const syntax::Tree& tree, const syntax::Name& mark, syntax::Reporter& reporter) {
    if (reporter.would_drop(mark.place))
        return;
    const std::string hint = did_you_mean(mark.text, names_of(tree.pools));
    reporter.error(mark.span(), fmt::format("there is no pool `{}`", mark.text),
                   hint.empty() ? "`: name` marks an item of a pool; a number needs no mark"
                                : hint);
}

} // namespace afterglow::vm::check
