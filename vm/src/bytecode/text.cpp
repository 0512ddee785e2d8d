#include "bytecode/text.hpp"

#include "bytecode/characters.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace afterglow::vm::bytecode {
namespace {

// Each of these writes from `out` on, and gives the end of what it wrote.

/// The largest float with 255 decimals fits, and so does the widest padding.
constexpr std::size_t room_for_a_number = 320;

/// Most pieces are a few letters, which a call of memcpy would take longer over.
char* write_bytes(std::string_view bytes, char* out) {
    constexpr std::size_t few = 8;
    if (bytes.size() > few)
        return std::ranges::copy(bytes, out).out;
    for (std::size_t index = 0; index < few && index < bytes.size(); ++index)
        *out++ = bytes[index];
    return out;
}

char* write_shortest(float value, char* out) {
    const float size = std::abs(value);
    if (size < 0x1p24F && value == static_cast<float>(static_cast<std::int32_t>(value)))
        return std::to_chars(out, out + room_for_a_number, static_cast<std::int32_t>(value)).ptr;
    if (std::isnan(value))
        return write_bytes("nan", out);
    const auto format =
        size >= 1e-5F && size < 1e11F ? std::chars_format::fixed : std::chars_format::scientific;
    return std::to_chars(out, out + room_for_a_number, value, format).ptr;
}

/// As printf rounds, but with no sign on what comes to 0.
char* write_rounded(float value, std::size_t decimals, char* out) {
    // A float times one of these is exact as a double, so rounding that is all there is to do.
    constexpr std::array<std::uint32_t, 7> scales = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000};
    const double size = std::abs(value);
    if (decimals >= scales.size() || size >= 1e9) {
        char* const digits = value < 0 ? write_bytes("-", out) : out;
        char* const end = std::to_chars(digits, out + room_for_a_number, size,
                                        std::chars_format::fixed, static_cast<int>(decimals))
                              .ptr;
        const bool is_zero = std::all_of(digits, end, [](char digit) { return digit <= '0'; });
        return is_zero && digits != out ? std::copy(digits, end, out) : end;
    }
    auto rest = static_cast<std::uint64_t>(std::llrint(size * scales[decimals]));
    if (value < 0 && rest != 0)
        *out++ = '-';
    std::array<char, scales.size()> fraction{};
    for (std::size_t place = decimals; place-- > 0; rest /= 10)
        fraction[place] = static_cast<char>('0' + rest % 10);
    out = std::to_chars(out, out + room_for_a_number, static_cast<std::uint32_t>(rest)).ptr;
    *out = '.';
    return decimals == 0 ? out : write_bytes({fraction.data(), decimals}, out + 1);
}

char* write_character(float code, char* out) {
    const bool valid = code >= 1 && code < 0x1p24F && is_code_point(static_cast<char32_t>(code));
    return code == 0 ? out : utf8::append(valid ? static_cast<char32_t>(code) : U'\ufffd', out);
}

/// Pads what lies from `first` to `end`, which is so many characters.
char* pad(const Piece& piece, bool zeros, char* first, char* end, std::size_t characters) {
    if (characters >= piece.width)
        return end;
    first += zeros && first != end && *first == '-' ? 1 : 0;
    const std::size_t more = piece.width - characters;
    std::copy_backward(first, end, end + more);
    std::fill_n(first, more, zeros ? '0' : ' ');
    return end + more;
}

char* write_value(const Piece& piece, float value, const std::optional<Strings::Entry>& string,
                  char* out) {
    const bool zeros = piece.zeros && std::isfinite(value);
    if (piece.insertion == Insertion::character)
        return pad(piece, zeros, out, write_character(value, out), value != 0 ? 1 : 0);
    if (string || (value == 0 && piece.insertion == Insertion::string)) {
        const Strings::Entry shown = string.value_or(Strings::Entry{});
        return pad(piece, zeros, out, write_bytes(shown.text, out), shown.characters);
    }
    char* const end = piece.decimals && std::isfinite(value)
                          ? write_rounded(value, *piece.decimals, out)
                          : write_shortest(value, out);
    return pad(piece, zeros, out, end, static_cast<std::size_t>(end - out));
}

} // namespace

Text make_text(std::vector<Piece> pieces) {
    std::erase(pieces, Piece{});
    const auto values = std::ranges::count_if(
        pieces, [](const Piece& piece) { return piece.insertion != Insertion::none; });
    return {std::move(pieces), static_cast<std::uint32_t>(values)};
}

std::string number_text(float value) {
    std::array<char, room_for_a_number> digits;
    return {digits.data(), write_shortest(value, digits.data())};
}

std::string plain_text(const Text& text) {
    return text.values > 0 || text.pieces.empty() ? std::string() : text.pieces.front().text;
}

std::string_view write_text(const Text& text, std::span<const float> values, const Strings& strings,
                            std::vector<char>& buffer) {
    std::size_t size = 0;
    std::size_t next = 0;
    for (const Piece& piece : text.pieces) {
        const bool inserts = piece.insertion != Insertion::none;
        const float value = inserts ? values[next++] : 0;
        const auto string = in_string_range(value) ? strings.find(value) : std::nullopt;
        const std::size_t room =
            size + piece.text.size() + room_for_a_number + (string ? string->text.size() : 0);
        if (buffer.size() < room)
            buffer.resize(2 * room);
        char* end = write_bytes(piece.text, buffer.data() + size);
        end = inserts ? write_value(piece, value, string, end) : end;
        size = static_cast<std::size_t>(end - buffer.data());
        if (size > max_text_bytes && text.values > 0)
            throw Error(fmt::format("this text is over the limit of {} bytes", max_text_bytes));
    }
    return {buffer.data(), size};
}

} // namespace afterglow::vm::bytecode
