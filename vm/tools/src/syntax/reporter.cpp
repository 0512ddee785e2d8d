#include "syntax/reporter.hpp"

#include <fmt/core.h>

namespace afterglow::vm::syntax {

void Reporter::error(Span span, std::string message, std::string hint, std::string note) {
    if (would_drop(span.place))
        return;
    Diagnostic& diagnostic = errors_[span.place];
    diagnostic = {sources_->locate(span.place, span.length), std::move(message), std::move(hint)};
    if (!note.empty())
        diagnostic.notes.push_back(std::move(note));
    if (errors_.size() >= max_errors) {
        errors_.rbegin()->second.notes.push_back(
            fmt::format("stopped after {} errors", max_errors));
        has_stopped_ = true;
    }
}

void Reporter::warn(Span span, std::string message, std::string hint) {
    if (warnings_.size() < max_errors) {
        warnings_.try_emplace(span.place, Diagnostic{sources_->locate(span.place, span.length),
                                                     std::move(message),
                                                     std::move(hint),
                                                     {},
                                                     Severity::warning});
    }
}

void Reporter::last_error(Span span, std::string message, std::string hint) {
    error(span, std::move(message), std::move(hint));
    has_stopped_ = true;
}

void Reporter::abandon(Span span, std::string message, std::string hint) {
    error(span, std::move(message), std::move(hint));
    throw Abandoned{};
}

std::string Reporter::line_of(Place place) const {
    const Location location = sources_->locate(place);
    return fmt::format("{}:{}", location.file, location.line);
}

void Reporter::hand_over(Diagnostics& diagnostics) const {
    for (const auto& [place, diagnostic] : has_errors() ? errors_ : warnings_)
        diagnostics.add(diagnostic);
}

} // namespace afterglow::vm::syntax
