#include "afterglow/core/terminal.hpp"

#include <cstdio>

namespace afterglow {
namespace {

void write_error_stream(const std::string& text) {
    std::fflush(stdout);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace

void print_line(std::string_view line) {
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
}

void report(const Diagnostic& diagnostic) {
    write_error_stream(describe(diagnostic));
}

void report(const Diagnostics& diagnostics) {
    write_error_stream(describe(diagnostics));
}

void report_as_warning(const Error& error) {
    Diagnostic warning = error.diagnostic();
    warning.severity = Severity::warning;
    report(warning);
}

void notify(std::string_view line) {
    write_error_stream("afterglow: " + std::string(line) + "\n");
}

} // namespace afterglow
