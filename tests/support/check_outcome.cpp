#include "support/catch.hpp"
#include "support/expectations.hpp"

namespace afterglow::test {
namespace {

void check_messages(const std::vector<ExpectedMessage>& expected,
                    const std::vector<Diagnostic>& found) {
    std::string all;
    for (const Diagnostic& diagnostic : found)
        all += describe(diagnostic);
    INFO(all);
    CHECK(found.size() == expected.size());
    for (std::size_t index = 0; index < std::min(found.size(), expected.size()); ++index) {
        const ExpectedMessage& wanted = expected[index];
        const Diagnostic& diagnostic = found[index];
        CHECK(diagnostic.location.line == wanted.line);
        CHECK((wanted.column == 0 || diagnostic.location.column == wanted.column));
        CHECK_THAT(diagnostic.message, ContainsSubstring(wanted.text));
        std::string details = diagnostic.hint;
        for (const std::string& note : diagnostic.notes)
            details += '\n' + note;
        for (const std::string& detail : wanted.details)
            CHECK_THAT(details, ContainsSubstring(detail));
    }
}

} // namespace

void check_outcome(const Expectations& expected, const ScriptOutcome& outcome) {
    CHECK(outcome.output == expected.output);
    check_messages(expected.errors, outcome.errors);
    check_messages(expected.warnings, outcome.warnings);
    check_messages(expected.faults, outcome.faults);
}

} // namespace afterglow::test
