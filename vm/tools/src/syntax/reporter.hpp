// Collects a script's errors by place: one for each place, in the order of the source.
#pragma once

#include "bytecode/source_map.hpp"
#include "syntax/limits.hpp"

#include <map>

namespace afterglow::vm::syntax {

/// What an error underlines.
struct Span {
    Place place = 0;
    std::uint32_t length = 0; ///< 0: the word or character there.
};

/// Thrown once an error has been reported after which it is no use going on.
struct Abandoned {};

class Reporter {
public:
    explicit Reporter(const SourceMap& sources) : sources_(&sources) {}

    /// Drops those after `max_errors`.
    void error(Span span, std::string message, std::string hint = {}, std::string note = {});
    /// Is shown only if there is no error.
    void warn(Span span, std::string message, std::string hint);
    /// Drops all later errors, which would only follow from this one.
    void last_error(Span span, std::string message, std::string hint = {});
    [[noreturn]] void abandon(Span span, std::string message, std::string hint = {});

    bool has_errors() const { return !errors_.empty(); }
    /// Whether an error at `place` would be dropped, so that its hint need not be worked out.
    bool would_drop(Place place) const { return has_stopped_ || errors_.contains(place); }
    /// `file:line`, for a message that mentions a second place.
    std::string line_of(Place place) const;
    void hand_over(Diagnostics& diagnostics) const;

private:
    const SourceMap* sources_;
    std::map<Place, Diagnostic> errors_;
    std::map<Place, Diagnostic> warnings_;
    bool has_stopped_ = false;
};

} // namespace afterglow::vm::syntax
