// The smallest parts of the stored form: counts, texts and numbers.
#pragma once

#include "stored/format.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace afterglow::vm::stored {

class ByteWriter {
public:
    void byte(std::size_t value) { bytes += static_cast<char>(value); }
    void count(std::size_t value);
    void text(std::string_view value);
    /// In the fewest bytes that give it back exactly.
    void number(float value);

    std::string bytes;
};

/// Throws an Error that says the stored form is damaged, unless `holds`.
void expect(bool holds, std::string_view what);

class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

    std::uint8_t peek() const;
    std::uint8_t byte();
    bool accept(std::uint8_t code);
    std::uint32_t count();
    /// A count below `limit`.
    std::uint32_t index(std::size_t limit);
    /// The number of a table's entries, each of which takes at least a byte.
    std::uint32_t entries();
    std::string text();
    std::string name();
    float number();
    /// Reads the rest of a number whose first byte was `code`. Nothing if no number begins so.
    std::optional<float> number_after(std::uint8_t code);

    std::size_t left() const { return bytes_.size() - position; }
    std::size_t position = 0;

private:
    std::string_view bytes_;
    std::size_t entries_ = 0;
};

} // namespace afterglow::vm::stored
