#include "check/inference.hpp"

#include <algorithm>

namespace afterglow::vm::check {

void Inference::begin_pass() {
    late_item_ = 0;
    earlier_contents_ = std::move(contents_);
    contents_ = std::make_unique<Contents>(earlier_contents_.get());
}

bool Inference::end_pass() {
    return !contents_->solve() || late_item_ != 0;
}

LearnedKinds& Inference::kinds_in(Signature signature) {
    // Which arguments are strings may change from pass to pass, and has no bearing on items.
    std::ranges::replace(signature.arguments, Kind{Sort::string}, Kind{Sort::number});
    return kinds_[std::move(signature)];
}

std::uint32_t Inference::copy_of(const Signature& signature) {
    return copies_.try_emplace(signature, copies_.size() + 1).first->second;
}

void Inference::note_store(Holder target, const Value& value) {
    if (value.holder.place != 0)
        contents_->link(value.holder, target);
    else
        contents_->add(target, value.evident());
}

Kind Inference::plain_kind(Holder holder) {
    return {contents_->holds_only_strings(holder) ? Sort::string : Sort::number};
}

} // namespace afterglow::vm::check
