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
    /// Call at the end of a pass. Returns whether another would know more.
    bool end_pass();
    /// Where this pass found an item that it had taken for a number, or 0.
    Place late_item() const { return late_item_; }

    LearnedKinds& kinds_in(Signature signature);
    void note_late_item(Place place) { late_item_ = place; }

    Contents& contents() { return *contents_; }
    /// The Holder::copy of what is a function's own, which is the same in each pass.
    std::uint32_t copy_of(const Signature& signature);
    void note_store(Holder target, const Value& value);
    Kind plain_kind(Holder holder);

private:
    std::map<Signature, LearnedKinds> kinds_;
    std::map<Signature, std::uint32_t> copies_;
    std::unique_ptr<Contents> contents_;
    std::unique_ptr<Contents> earlier_contents_;
    Place late_item_ = 0;
};

} // namespace afterglow::vm::check
