// What people write out of habit from C, Lua, JavaScript and word processors, and what to tell
// them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace afterglow::vm::syntax {

struct Habit {
    std::string_view spelling;
    std::string_view hint;
};

/// The foreign operator with which `text` begins.
std::optional<Habit> find_symbol_habit(std::string_view text);

/// The hint for a foreign keyword or name, or "".
std::string word_hint(std::string_view word);

/// The hint for a number that runs on into `suffix`.
std::string number_hint(std::string_view number, std::string_view suffix);

/// "did you mean", or failing that the choices themselves, if they are few.
std::string choices_hint(std::string_view given, std::span<const std::string> choices);

/// A character that looks like one of Glow's.
struct Lookalike {
    enum class Role { space, quote, symbol };
    std::string_view name;
    std::string_view hint;
    Role role;
};
std::optional<Lookalike> find_lookalike(char32_t code);

} // namespace afterglow::vm::syntax
