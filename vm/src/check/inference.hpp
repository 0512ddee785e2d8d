// What one pass over a script learns for the next. In `let best = 0; … best.x … best = rock;` the
// kind of `best` shows only after its first use, so the checker passes again, now knowing it.
#pragma once

#include "check/value.hpp"

#include <map>
#include <unordered_map>

namespace afterglow::vm::check {

/// One copy of a function. Each list of argument kinds gets its own.
struct Signature {
    Place function = 0; ///< 0 for the statements outside all functions.
    bool discarded = false;
    std::vector<Kind> arguments;

    auto operator<=>(const Signature&) const = default; // NOLINT(modernize-use-nullptr)
};

/// The kinds of one copy's locals and result, by the place of their names.
using LearnedKinds = std::unordered_map<Place, Kind>;

class Inference {
public:
    void begin_pass();
    /// Whether another pass would know more.
    bool has_grown() const;
    /// Where this pass found an item that it had taken for a number, or 0.
    Place late_item() const { return late_item_; }

    LearnedKinds& kinds_in(Signature signature);
    void note_late_item(Place place) { late_item_ = place; }

    // A cell or result holds strings if all that is put in it, but for 0, is a string.
    /// Notes its first value, and takes that as the guess if no pass has seen more.
    void declare_holder(Place holder, const Value& first);
    void note_store(Place holder, const Value& value);
    Kind plain_kind(Place holder) const;
    /// Whether a string is evidently put in it, whatever else is.
    bool has_strings(Place holder) const;

private:
    struct Holder {
        bool taken_for_strings = false;
        bool strings = false;
        bool numbers = false;

        bool holds_strings() const { return strings && !numbers; }
    };

    std::map<Signature, LearnedKinds> kinds_;
    std::unordered_map<Place, Holder> holders_;
    Place late_item_ = 0;
};

} // namespace afterglow::vm::check
