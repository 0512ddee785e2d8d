#include "support/expectations.hpp"

#include "support/catch.hpp"

#include <algorithm>
#include <sstream>

namespace afterglow::test {
namespace {

void check_messages(const std::vector<ExpectedMessage>& expected,
                    const std::vector<Diagnostic>& found) {
    std::string all;
    for (const Diagnostic& diagnostic : found) {
        all += describe(diagnostic);
    }
    INFO(all);
    CHECK(found.size() == expected.size());
    for (std::size_t index = 0; index < std::min(found.size(), expected.size()); ++index) {
        const ExpectedMessage& wanted = expected[index];
        const Diagnostic& diagnostic = found[index];
        CHECK(diagnostic.location.line == wanted.line);
        CHECK((wanted.column == 0 || diagnostic.location.column == wanted.column));
        CHECK_THAT(diagnostic.message, ContainsSubstring(wanted.text));
        std::string details = diagnostic.hint;
        for (const std::string& note : diagnostic.notes) {
            details += '\n' + note;
        }
        for (const std::string& detail : wanted.details) {
            CHECK_THAT(details, ContainsSubstring(detail));
        }
    }
}

} // namespace

Expectations read_expectations(std::string_view script) {
    Expectations expected;
    ExpectedMessage* last = nullptr;
    std::istringstream lines{std::string(script)};
    std::uint32_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::size_t comment = line.find("// ");
        const std::size_t colon = line.find(':', std::min(comment, line.size()));
        if (colon == std::string::npos) {
            continue;
        }
        std::string word;
        std::uint32_t column = 0;
        std::istringstream(line.substr(comment + 3, colon - comment - 3)) >> word >> column;
        const std::string text = line.substr(std::min(colon + 2, line.size()));
        if (word == "ticks") {
            expected.ticks = std::stoi(text);
        } else if (word == "expect") {
            expected.output += text + '\n';
        } else if (word == "error" || word == "warning" || word == "fault") {
            auto& messages = word == "error"     ? expected.errors
                             : word == "warning" ? expected.warnings
                                                 : expected.faults;
            last = &messages.emplace_back(ExpectedMessage{number, column, text});
        } else if ((word == "hint" || word == "note") && last != nullptr) {
            last->details.push_back(text);
        }
    }
    return expected;
}

void check_outcome(const Expectations& expected, const ScriptOutcome& outcome) {
    CHECK(outcome.output == expected.output);
    check_messages(expected.errors, outcome.errors);
    check_messages(expected.warnings, outcome.warnings);
    check_messages(expected.faults, outcome.faults);
}

std::vector<std::filesystem::path> find_scripts(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> scripts;
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const std::filesystem::path& path = entry->path();
        if (path.filename() == "imports") {
            entry.disable_recursion_pending();
        } else if (path.extension() == ".glow" || path.extension() == ".source") {
            scripts.push_back(path);
        }
    }
    std::ranges::sort(scripts);
    return scripts;
}

} // namespace afterglow::test
