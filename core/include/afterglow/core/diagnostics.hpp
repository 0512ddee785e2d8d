// Errors and warnings as a user reads them: a place, what is wrong, the source line and a hint.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow {

/// A place in a file. Lines and columns count from 1, columns in characters; 0 is unknown.
struct Location {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::uint32_t length = 1; ///< Characters to underline.
    std::string source_line;  ///< The text of that line, if known.
};

/// The place of `length` bytes at `offset` in `text`. Takes time in proportion to `offset`.
Location locate(std::string_view file, std::string_view text, std::size_t offset,
                std::size_t length = 1);

enum class Severity { error, warning, note };

struct Diagnostic {
    Location location;
    std::string message;
    std::string hint;
    std::vector<std::string> notes; ///< Further lines, such as a call stack.
    Severity severity = Severity::error;
};

/// `file:line:column: error: what`, then the source line, a caret, the notes and the hint.
std::string describe(const Diagnostic& diagnostic);

/// Collects the problems of one job, so that several are reported at once.
class Diagnostics {
public:
    void add(Diagnostic diagnostic);
    void error(Location location, std::string message, std::string hint = {});
    void warning(Location location, std::string message, std::string hint = {});

    bool has_errors() const { return error_count_ > 0; }
    std::size_t error_count() const { return error_count_; }
    std::span<const Diagnostic> all() const { return all_; }

private:
    std::vector<Diagnostic> all_;
    std::size_t error_count_ = 0;
};

std::string describe(const Diagnostics& diagnostics);

/// A problem that a user caused and that ends the job at hand.
class Error : public std::runtime_error {
public:
    explicit Error(Diagnostic diagnostic);
    explicit Error(std::string message, std::string hint = {});
    Error(Location location, std::string message, std::string hint = {});

    const Diagnostic& diagnostic() const { return diagnostic_; }
    /// The diagnostic, placed at `cause` (the line that names a file, say) if it has no line.
    Diagnostic at(const Location& cause) const;

private:
    Diagnostic diagnostic_;
};

/// "did you mean `x`?" for the candidate that `name` is most likely a slip for, or "".
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

} // namespace afterglow
