#include "check/inference.hpp"

#include <algorithm>

namespace afterglow::vm::check {

void Inference::begin_pass() {
    late_item_ = 0;
    for (auto& [place, holder] : holders_) {
        holder = {.taken_for_strings = holder.holds_strings()};
    }
}

bool Inference::has_grown() const {
    return late_item_ != 0 || std::ranges::any_of(holders_, [](const auto& entry) {
               return entry.second.taken_for_strings != entry.second.holds_strings();
           });
}

LearnedKinds& Inference::kinds_in(Signature signature) {
    // Which arguments are strings may change from pass to pass, and has no bearing on items.
    std::ranges::replace(signature.arguments, Kind{Sort::string}, Kind{Sort::number});
    return kinds_[std::move(signature)];
}

void Inference::declare_holder(Place holder, const Value& first) {
    holders_.try_emplace(holder, Holder{.taken_for_strings = first.kind.is(Sort::string)});
    note_store(holder, first);
}

void Inference::note_store(Place holder, const Value& value) {
    if (value.kind.is(Sort::string)) {
        holders_[holder].strings = true;
    } else if (value.kind.is(Sort::number) && !value.is_zero()) {
        holders_[holder].numbers = true;
    }
}

Kind Inference::plain_kind(Place holder) const {
    const auto found = holders_.find(holder);
    return {found != holders_.end() && found->second.taken_for_strings ? Sort::string
                                                                       : Sort::number};
}

bool Inference::has_strings(Place holder) const {
    const auto found = holders_.find(holder);
    return found != holders_.end() && found->second.strings;
}

} // namespace afterglow::vm::check
