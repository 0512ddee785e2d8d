#include "check/guesses.hpp"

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

} // namespace afterglow::vm::check
