#include "stored/bytes.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/strings.hpp"
#include "afterglow/core/tiny_numbers.hpp"
#include "bytecode/characters.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>

namespace afterglow::vm::stored {
namespace {

constexpr std::array<double, 8> powers_of_ten = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
constexpr int digit_bits = 12;
constexpr int max_digits = (1 << digit_bits) - 1;
constexpr std::uint32_t decimal_sign = 0x8000;

float from_digits(int digits, std::size_t places) {
    return static_cast<float>(digits / powers_of_ten[places]);
}

/// The digits, from `least` to `most`, that give back exactly `value`.
std::optional<int> to_digits(float value, std::size_t places, int least, int most) {
    const double digits = std::round(static_cast<double>(value) * powers_of_ten[places]);
    if (digits >= least && digits <= most &&
        std::bit_cast<std::uint32_t>(from_digits(static_cast<int>(digits), places)) ==
            std::bit_cast<std::uint32_t>(value))
        return static_cast<int>(digits);
    return std::nullopt;
}

} // namespace

void ByteWriter::count(std::size_t value) {
    for (; value >= 0x80; value >>= 7)
        byte(value | 0x80);
    byte(value);
}

void ByteWriter::text(std::string_view value) {
    count(value.size());
    bytes += value;
}

void ByteWriter::number(float value) {
    if (in_string_range(value)) {
        byte(code::literal);
        return count(string_number(value));
    }
    if (const auto small = to_digits(value, 0, 0, code::wholes.count - 1))
        return byte(code::wholes.first + *small);
    for (std::size_t places = 0; places <= 2; ++places) {
        if (const auto digits =
                to_digits(value, places, places == 0 ? 0 : -128, places == 0 ? 255 : 127)) {
            byte(code::whole + places);
            return byte(static_cast<std::uint8_t>(*digits));
        }
    }
    for (std::size_t places = 0; places < powers_of_ten.size(); ++places) {
        if (const auto digits = to_digits(value, places, -max_digits, max_digits)) {
            const std::size_t bits =
                std::abs(*digits) | places << digit_bits | (value < 0 ? decimal_sign : 0);
            byte(code::decimal);
            byte(bits);
            return byte(bits >> 8);
        }
    }
    byte(static_cast<std::uint8_t>(bytecode::Op::constant));
    for (int shift = 0; shift < 32; shift += 8)
        byte(std::bit_cast<std::uint32_t>(value) >> shift);
}

void expect(bool holds, std::string_view what) {
    if (!holds)
        throw Error(fmt::format("the bytecode is damaged: {}", what));
}

std::uint8_t ByteReader::peek() const {
    expect(left() > 0, "it ends too soon");
    return static_cast<std::uint8_t>(bytes_[position]);
}

std::uint8_t ByteReader::byte() {
    const std::uint8_t next = peek();
    ++position;
    return next;
}

bool ByteReader::accept(std::uint8_t code) {
    const bool found = peek() == code;
    position += found ? 1 : 0;
    return found;
}

std::uint32_t ByteReader::count() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        const std::uint8_t next = byte();
        value |= std::uint64_t{next & 0x7fU} << shift;
        expect(value <= INT32_MAX && shift <= 28, "a count is too large");
        if (next < 0x80)
            return static_cast<std::uint32_t>(value);
    }
}

std::uint32_t ByteReader::index(std::size_t limit) {
    const std::uint32_t value = count();
    expect(value < limit, "it names something that does not exist");
    return value;
}

std::uint32_t ByteReader::entries() {
    const std::uint32_t value = count();
    expect(value <= left(), "a table is too long");
    entries_ += value;
    if (entries_ > max_entries) {
        throw Error(fmt::format("a cartridge's program may have {} declarations, strings and "
                                "property values in all",
                                max_entries),
                    "move a large mesh from the script to a file");
    }
    return value;
}

std::string ByteReader::text() {
    const std::uint32_t length = count();
    expect(length <= left(), "it ends too soon");
    const std::string_view value = bytes_.substr(position, length);
    expect(utf8::is_valid(value.begin(), value.end()), "a text is not UTF-8");
    position += length;
    return std::string(value);
}

std::string ByteReader::name() {
    std::string value = text();
    expect(std::ranges::all_of(value,
                               [](char each) { return is_word_character(each) || each == '.'; }),
           "a name has strange characters");
    return value;
}

float ByteReader::number() {
    const std::optional<float> value = number_after(byte());
    expect(value.has_value(), "a number is missing");
    return value.value_or(0);
}

std::optional<float> ByteReader::number_after(std::uint8_t first) {
    const auto little_endian = [&](int bytes) {
        std::uint32_t bits = 0;
        for (int index = 0; index < bytes; ++index)
            bits |= std::uint32_t{byte()} << 8 * index;
        return bits;
    };
    if (code::wholes.holds(first))
        return first - code::wholes.first;
    switch (first) {
    case code::literal:
        return string_value(index(max_strings + 1));
    case code::whole:
        return byte();
    case code::tenths:
    case code::hundredths:
        return from_digits(static_cast<std::int8_t>(byte()), first - code::whole);
    case code::decimal: {
        const std::uint32_t bits = little_endian(2);
        const int digits = static_cast<int>(bits & max_digits);
        return from_digits((bits & decimal_sign) != 0 ? -digits : digits,
                           (bits & ~decimal_sign) >> digit_bits);
    }
    case static_cast<std::uint8_t>(bytecode::Op::constant):
        return flush_tiny(std::bit_cast<float>(little_endian(4)));
    default:
        return std::nullopt;
    }
}

} // namespace afterglow::vm::stored
