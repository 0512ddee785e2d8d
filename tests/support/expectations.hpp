// What a self-checking script says of itself, in comments:
//
//     // ticks: 3                  how many to run; 1 if not given
//     // expect: 1 two             the next line that it prints
//     // error 9: unknown name     a compile error on this line; the column may be left out
//     // hint: did you mean        the hint of the error above
//     // warning: is full          a warning on this line
//     // fault: outside            the run ends with a fault on this line
//     // note: called from         a note of the fault above, such as a line of its call stack
//
// All but `expect` match any message that holds their text.
#pragma once

#include "afterglow/core/diagnostics.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace afterglow::test {

struct ExpectedMessage {
    std::uint32_t line = 0;
    std::uint32_t column = 0; ///< 0: any.
    std::string text;
    std::vector<std::string> details; ///< Each is in its hint or in a note.
};

struct Expectations {
    int ticks = 1;
    std::string output;
    std::vector<ExpectedMessage> errors;
    std::vector<ExpectedMessage> warnings;
    std::vector<ExpectedMessage> faults;
};

Expectations read_expectations(std::string_view script);

/// What compiling and running a script gave.
struct ScriptOutcome {
    std::string output;
    std::vector<Diagnostic> errors;
    std::vector<Diagnostic> warnings;
    std::vector<Diagnostic> faults;
};

/// Asserts that they agree.
void check_outcome(const Expectations& expected, const ScriptOutcome& outcome);

/// The `.glow` and `.source` files under `folder`, in order, but for those in a folder `imports`.
std::vector<std::filesystem::path> find_scripts(const std::filesystem::path& folder);

} // namespace afterglow::test
