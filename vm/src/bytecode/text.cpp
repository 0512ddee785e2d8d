#include "bytecode/text.hpp"

#include "syntax/characters.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace afterglow::vm::bytecode {
namespace {

constexpr int max_string_nesting = 8;

std::string piece_number(const Piece& piece, float value) {
    if (!piece.decimals || !std::isfinite(value)) {
        return number_text(value);
    }
    std::string text = fmt::format("{:.{}f}", static_cast<double>(value), *piece.decimals);
    if (text.find_first_not_of("-0.") == std::string::npos && text.front() == '-') {
        text.erase(0, 1);
    }
    return text;
}

std::string character_text(float value) {
    std::string text;
    if (value != 0) {
        const bool valid =
            value >= 1 && value < 0x1p24F && syntax::is_code_point(static_cast<char32_t>(value));
        utf8::append(valid ? static_cast<char32_t>(value) : U'\ufffd', std::back_inserter(text));
    }
    return text;
}

class TextWriter {
public:
    TextWriter(const Code& code, const State& state, std::string& result)
        : code_(code), state_(state), result_(result) {
        result_.clear();
    }

    bool write_string(float value, int depth) {
        if (!(value >= 0 && value < static_cast<float>(code_.strings.size())) ||
            value != std::floor(value)) {
            return false;
        }
        const Text& text = code_.strings[static_cast<std::size_t>(value)];
        std::span<const float> values;
        if (text.values > 0 && code_.string_values) {
            values = state_.values(state_.layout().arrays[*code_.string_values])
                         .subspan(text.first_cell, text.values);
        }
        write(text, values, depth);
        return true;
    }

    void write(const Text& text, std::span<const float> values, int depth) {
        std::size_t next = 0;
        for (const Piece& piece : text.pieces) {
            // Pieces that come to nothing must not be a way to work for free.
            if (result_.size() >= max_text_bytes || ++pieces_ > result_.size() + 4 * max_operands) {
                return;
            }
            result_ += piece.text;
            if (piece.insertion != Insertion::none) {
                insert(piece, values[next++], depth);
            }
        }
    }

private:
    void insert(const Piece& piece, float value, int depth) {
        std::size_t start = result_.size();
        if (piece.insertion == Insertion::character) {
            result_ += character_text(value);
        } else if (piece.insertion == Insertion::number) {
            result_ += piece_number(piece, value);
        } else if (depth < max_string_nesting && !write_string(value, depth + 1)) {
            result_ += number_text(value);
        }
        const auto length = static_cast<std::size_t>(
            utf8::unchecked::distance(result_.data() + start, result_.data() + result_.size()));
        if (length < piece.width) {
            const bool zeros = piece.zeros && std::isfinite(value);
            if (zeros && length > 0 && result_[start] == '-') {
                ++start;
            }
            result_.insert(start, piece.width - length, zeros ? '0' : ' ');
        }
    }

    const Code& code_;
    const State& state_;
    std::string& result_;
    std::size_t pieces_ = 0;
};

} // namespace

Text make_text(std::vector<Piece> pieces) {
    std::erase(pieces, Piece{});
    const auto values = std::ranges::count_if(
        pieces, [](const Piece& piece) { return piece.insertion != Insertion::none; });
    return {std::move(pieces), static_cast<std::uint32_t>(values)};
}

std::string number_text(float value) {
    if (std::isnan(value)) {
        return "nan";
    }
    if (value == 0) {
        return "0";
    }
    const float size = std::abs(value);
    const auto format =
        size >= 1e-5F && size < 1e11F ? std::chars_format::fixed : std::chars_format::scientific;
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr};
}

bool write_string_text(const Code& code, const State& state, float value, std::string& text) {
    return TextWriter(code, state, text).write_string(value, 0);
}

std::string message_text(const Code& code, const State& state, std::uint32_t message,
                         std::span<const float> values) {
    std::string text;
    TextWriter(code, state, text).write(code.messages[message], values, 0);
    return text;
}

} // namespace afterglow::vm::bytecode
