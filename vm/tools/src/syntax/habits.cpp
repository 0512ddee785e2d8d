#include "syntax/habits.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <array>

namespace afterglow::vm::syntax {

std::optional<Habit> find_symbol_habit(std::string_view text) {
    static constexpr std::array habits = {
        Habit{"===", "write `==`"},
        Habit{"!==", "write `!=`"},
        Habit{"~=", "write `!=`"},
        Habit{"<>", "write `!=`"},
        Habit{":=", "write `=`"},
        Habit{"->", "a field is written `item.field`"},
        Habit{"=>", "write `>=` to compare, and `fn name(x) { … }` for a function"},
        Habit{"**", "write `pow(a, b)`"},
        Habit{"^", "write `pow(a, b)` for a power, or `xor(a, b)`"},
        Habit{"~", "write `!` for not, or `xor(a, -1)` to flip bits"},
        Habit{"..", R"(insert values as in "score {score}"; count with `for (let i = 0; …)`)"},
        Habit{"#", "a colour is written `0xff8000`"},
        Habit{"`", R"(a string has double quotes, and inserts values as in "score {score}")"},
    };
    for (const Habit& habit : habits)
        if (text[0] == habit.spelling[0] && text.starts_with(habit.spelling))
            return habit;
    return std::nullopt;
}

std::string word_hint(std::string_view word) {
    // Each spelling is a list of words with a space on either side.
    static constexpr std::array habits = {
        Habit{" float int double bool char long auto local ",
              "every value is a number: declare it with `let` in a block, or with `var` to last"},
        Habit{" const ", "name a constant with `inline NAME = value;`"},
        Habit{" function func def void ", "a function is written `fn name(a, b) { … }`"},
        Habit{" struct class ", "a `pool` holds items with fields: `pool rocks[100] { x, y }`"},
        Habit{" enum ", "name each value with `inline NAME = value;`"},
        Habit{" switch case match ", "write `if` and `else if`"},
        Habit{" elif elseif elsif ", "write `else if`"},
        Habit{" then end begin ", "a block is written in braces: `if (test) { … }`"},
        Habit{" do repeat until ", "a loop is written `while (test) { … }`"},
        Habit{" and ", "write `&&`"},
        Habit{" or ", "write `||`"},
        Habit{" not ", "write `!`"},
        Habit{" of ", "write `for (item in pool)`"},
        Habit{" nil null NULL nullptr None undefined ", "0 stands for no item"},
        Habit{" Math math ", "maths functions have plain names: `sin(x)`, `PI`"},
        Habit{" console printf println puts ", "write `print(a, b)`"},
        Habit{" new ", "make an item with `spawn(pool)`"},
        Habit{" delete destroy kill despawn ", "write `remove(item)`"},
        Habit{" require include ", "write `import \"file.glow\";`"},
        Habit{" lerp ", "write `mix(a, b, share)`"},
        Habit{" atan2 ", "write `atan(y, x)`"},
        Habit{" hypot ", "write `length(x, y)`"},
        Habit{" sgn ", "write `sign(x)`"},
        Habit{" str tostring to_string String ", R"(put the value in braces, as in "{score}")"},
        Habit{" deltaTime delta_time ", "write `dt`"},
        Habit{" push append pop ", "an array has a fixed size; a pool has `spawn` and `remove`"},
        Habit{" goto ", "write `goto name;`"},
        Habit{" rand ", "write `random()` or `random(low, high)`"},
        Habit{" sleep yield await ", "write `wait seconds;` in a `sequence { … }`"},
        Habit{" vec2 vec3 vec4 ", "a script has no vectors: use one number for each axis"},
    };
    const std::string spaced = fmt::format(" {} ", word);
    for (const Habit& habit : habits)
        if (habit.spelling.find(spaced) != std::string_view::npos)
            return std::string(habit.hint);
    return {};
}

std::string number_hint(std::string_view number, std::string_view suffix) {
    if (suffix == "f" || suffix == "F")
        return fmt::format("every number is a float already: write `{}`", number.substr(0, 40));
    if (suffix.starts_with('.'))
        return "to count over a range, write `for (let i = 0; i < n; i += 1)`";
    return "a name cannot begin with a digit, and a product needs `*`";
}

std::string choices_hint(std::string_view given, std::span<const std::string> choices) {
    constexpr std::size_t most_listed = 24;
    std::string hint = did_you_mean(given, choices);
    if (hint.empty() && choices.size() <= most_listed)
        for (const std::string& choice : choices)
            hint += (hint.empty() ? "there are: " : ", ") + choice;
    return hint;
}

std::optional<Lookalike> find_lookalike(char32_t code) {
    using Role = Lookalike::Role;
    if (code == 0xa0 || code == 0x202f || code == 0x2007)
        return Lookalike{"a no-break space", "replace it with a plain space", Role::space};
    if ((code >= 0x2000 && code <= 0x200f) || code == 0x2060 || code == 0x3000 || code == 0xfeff)
        return Lookalike{"an invisible character", "replace it with a plain space", Role::space};
    if ((code >= 0x2018 && code <= 0x201f) || code == 0xab || code == 0xbb)
        return Lookalike{"a curly quote", "write a plain `\"` or `'`", Role::quote};
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return Lookalike{"a typographic dash", "write a plain `-`", Role::symbol};
    if (code == 0xd7)
        return Lookalike{"a multiplication sign", "write `*`", Role::symbol};
    if (code == 0x37e || code == 0xff1b)
        return Lookalike{"not a plain semicolon", "write `;`", Role::symbol};
    return std::nullopt;
}

} // namespace afterglow::vm::syntax
