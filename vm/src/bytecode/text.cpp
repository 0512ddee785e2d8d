#include "bytecode/text.hpp"

#include "syntax/characters.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace afterglow::vm::bytecode {
namespace {

/// Room for the largest float with 255 decimals.
using Digits = std::array<char, 320>;

std::string_view shortest_digits(float value, Digits& digits) {
    if (std::isnan(value)) {
        return "nan";
    }
    char* const end = digits.data() + digits.size();
    const float size = std::abs(value);
    if (size < 0x1p24F && value == static_cast<float>(static_cast<std::int32_t>(value))) {
        return {digits.data(),
                std::to_chars(digits.data(), end, static_cast<std::int32_t>(value)).ptr};
    }
    const auto format =
        size >= 1e-5F && size < 1e11F ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits.data(), std::to_chars(digits.data(), end, value, format).ptr};
}

/// As printf rounds, but with no sign on what comes to 0.
std::string_view rounded_digits(float value, std::size_t decimals, Digits& digits) {
    // A float times one of these is exact as a double, so rounding that is all there is to do.
    constexpr std::array<double, 7> scales = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    char* const end = digits.data() + digits.size();
    if (decimals >= scales.size() || std::abs(value) >= 1e9F) {
        const std::string_view text(
            digits.data(), std::to_chars(digits.data(), end, static_cast<double>(value),
                                         std::chars_format::fixed, static_cast<int>(decimals))
                               .ptr);
        const bool is_zero = text.find_first_not_of("-0.") == std::string_view::npos;
        return text.substr(is_zero && text.front() == '-' ? 1 : 0);
    }
    const auto scaled = static_cast<std::uint64_t>(std::llrint(std::abs(value) * scales[decimals]));
    char* first = end;
    std::uint64_t rest = scaled;
    for (std::size_t place = 0; place <= decimals || rest != 0; ++place, rest /= 10) {
        if (place == decimals && place > 0) {
            *--first = '.';
        }
        *--first = static_cast<char>('0' + rest % 10);
    }
    if (value < 0 && scaled != 0) {
        *--first = '-';
    }
    return {first, end};
}

std::string_view character_bytes(float value, Digits& bytes) {
    const bool valid =
        value >= 1 && value < 0x1p24F && syntax::is_code_point(static_cast<char32_t>(value));
    return {bytes.data(),
            utf8::append(valid ? static_cast<char32_t>(value) : U'\ufffd', bytes.data())};
}

void insert_value(const Piece& piece, float value, const Strings& strings, std::string& into) {
    Digits digits;
    std::string_view shown;
    std::size_t characters = 0;
    if (piece.insertion == Insertion::character) {
        shown = value != 0 ? character_bytes(value, digits) : "";
        characters = value != 0 ? 1 : 0;
    } else if (const auto string = in_string_range(value) ? strings.find(value) : std::nullopt) {
        shown = string->text;
        characters = string->characters;
    } else if (value != 0 || piece.insertion == Insertion::number) {
        shown = piece.decimals && std::isfinite(value)
                    ? rounded_digits(value, *piece.decimals, digits)
                    : shortest_digits(value, digits);
        characters = shown.size();
    }
    if (characters < piece.width) {
        const bool zeros = piece.zeros && std::isfinite(value);
        if (zeros && shown.starts_with('-')) {
            into += '-';
            shown.remove_prefix(1);
        }
        into.append(piece.width - characters, zeros ? '0' : ' ');
    }
    into += shown;
}

} // namespace

Text make_text(std::vector<Piece> pieces) {
    std::erase(pieces, Piece{});
    const auto values = std::ranges::count_if(
        pieces, [](const Piece& piece) { return piece.insertion != Insertion::none; });
    return {std::move(pieces), static_cast<std::uint32_t>(values)};
}

std::string number_text(float value) {
    Digits digits;
    return std::string(shortest_digits(value, digits));
}

std::string plain_text(const Text& text) {
    return text.values > 0 || text.pieces.empty() ? std::string() : text.pieces.front().text;
}

void write_text(const Text& text, std::span<const float> values, const Strings& strings,
                std::string& into) {
    std::size_t next = 0;
    for (const Piece& piece : text.pieces) {
        into += piece.text;
        if (piece.insertion != Insertion::none) {
            insert_value(piece, values[next++], strings, into);
        }
        if (into.size() > max_text_bytes && text.values > 0) {
            throw Error(fmt::format("this text is over the limit of {} bytes", max_text_bytes));
        }
    }
}

} // namespace afterglow::vm::bytecode
