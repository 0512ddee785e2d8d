#include "runtime/string_operations.hpp"

#include "bytecode/text.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

namespace afterglow::vm::runtime {
namespace {

constexpr std::int64_t work_of_a_string = 30;
constexpr std::int64_t work_of_a_value = 30;

Strings::Entry string_operand(const Call& call) {
    const std::optional<Strings::Entry> string = call.state.strings().find(call[0]);
    if (!string && call[0] != 0) {
        throw Error("expected a string, found the number " + bytecode::number_text(call[0]),
                    "`\"{value}\"` makes a string of a number");
    }
    return string.value_or(Strings::Entry{});
}

/// Where the character with this index begins. Only in ASCII is that known without counting.
const char* find_character(const Call& call, const Strings::Entry& string, std::uint32_t index) {
    const char* at = string.text.data();
    if (string.characters == string.text.size())
        return at + index;
    call.spend(2 * std::int64_t{index});
    utf8::unchecked::advance(at, index);
    return at;
}

float intern_and_pay(const Call& call, std::string_view text) {
    call.spend(work_of_a_string + work_of_a_value * std::ssize(call.arguments) + std::ssize(text));
    return call.state.strings().intern(text);
}

} // namespace

float make_string(const Call& call, const bytecode::Text& text, std::vector<char>& buffer) {
    return intern_and_pay(call,
                          bytecode::write_text(text, call.arguments, call.state.strings(), buffer));
}

float count_characters(const Call& call) {
    return static_cast<float>(string_operand(call).characters);
}

float character_at(const Call& call) {
    const Strings::Entry string = string_operand(call);
    if (!(call[1] >= 0 && call[1] < static_cast<float>(string.characters))) {
        throw Error(fmt::format("index {} is outside this string, which has {} character{}",
                                bytecode::number_text(call[1]), string.characters,
                                string.characters == 1 ? "" : "s"),
                    "its indexes run from 0 to `len(…) - 1`");
    }
    return static_cast<float>(utf8::unchecked::peek_next(
        find_character(call, string, static_cast<std::uint32_t>(call[1]))));
}

float slice_string(const Call& call, std::vector<char>& buffer) {
    const Strings::Entry string = string_operand(call);
    const auto within = [&](float index) {
        return index > 0 ? static_cast<std::uint32_t>(
                               std::min(static_cast<double>(index), 1.0 * string.characters))
                         : 0;
    };
    const std::uint32_t from = within(call[1]);
    const char* const first = find_character(call, string, from);
    buffer.assign(first, find_character(call, string, std::max(from, within(call[2]))));
    return intern_and_pay(call, {buffer.data(), buffer.size()});
}

} // namespace afterglow::vm::runtime
