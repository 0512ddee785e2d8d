#include "check/sequences/sequence_pairing.hpp"

#include "syntax/fingerprint.hpp"

#include <algorithm>
#include <map>

namespace afterglow::vm::check {
namespace {

/// Each edited sequence is compared with this many of those that it may have been.
constexpr std::size_t max_candidates = 200;

std::vector<std::uint64_t> sorted_texts(const SequenceOutline& sequence) {
    std::vector<std::uint64_t> texts;
    for (const Step& step : sequence.steps)
        if (step.role != Step::Role::closing)
            texts.push_back(step.text);
    std::ranges::sort(texts);
    return texts;
}

/// The Dice coefficient: 0 if they have no step in common, and 1 if they have all.
double similarity(const std::vector<std::uint64_t>& first,
                  const std::vector<std::uint64_t>& second) {
    std::vector<std::uint64_t> shared;
    std::ranges::set_intersection(first, second, std::back_inserter(shared));
    return 2.0 * static_cast<double>(shared.size()) /
           static_cast<double>(std::max<std::size_t>(first.size() + second.size(), 1));
}

std::uint64_t whole_text(const SequenceOutline& sequence) {
    std::uint64_t print = syntax::fingerprint(sequence.owner);
    for (const Step& step : sequence.steps)
        print = syntax::combine(print, step.text);
    return print;
}

class Pairing {
public:
    Pairing(std::span<const SequenceOutline> before, std::span<const SequenceOutline> after)
        : origins(after.size()), before_(before), after_(after), taken_(before.size()) {}

    /// Pairs, in order, those that have the same key.
    template <typename Key>
    void pair_by(const Key& key) {
        std::multimap<std::uint64_t, std::size_t> waiting;
        for (std::size_t index = 0; index < before_.size(); ++index)
            if (const std::optional<std::uint64_t> own = key(before_[index]); own && !taken_[index])
                waiting.emplace(*own, index);
        for (std::size_t index = 0; index < after_.size(); ++index) {
            const std::optional<std::uint64_t> own = key(after_[index]);
            const auto found = own ? waiting.lower_bound(*own) : waiting.end();
            if (origins[index] == nullptr && found != waiting.end() && found->first == own) {
                pair(found->second, index);
                waiting.erase(found);
            }
        }
    }

    /// Pairs what is left, the most alike first. Two unnamed sequences in the same function or
    /// scene may be paired even if they have no step in common.
    void pair_by_likeness() {
        std::vector<std::pair<std::size_t, std::vector<std::uint64_t>>> left;
        for (std::size_t index = 0; index < before_.size(); ++index)
            if (!taken_[index] && !before_[index].is_gone)
                left.emplace_back(index, sorted_texts(before_[index]));
        std::multimap<double, std::pair<std::size_t, std::size_t>, std::greater<>> candidates;
        std::size_t edited = 0;
        for (std::size_t index = 0; index < after_.size(); ++index) {
            if (origins[index] != nullptr)
                continue;
            const SequenceOutline& now = after_[index];
            const std::vector<std::uint64_t> texts = sorted_texts(now);
            // Edits seldom move a sequence far, so the candidates are those of about its rank.
            const std::size_t first =
                std::min(edited - std::min(edited, max_candidates / 2), left.size());
            ++edited;
            for (const auto& [earlier, earlier_texts] :
                 std::span(left).subspan(first, std::min(max_candidates, left.size() - first))) {
                const SequenceOutline& then = before_[earlier];
                const double share = similarity(earlier_texts, texts);
                if (share >= 0.5 ||
                    (then.owner == now.owner && then.name.empty() && now.name.empty()))
                    candidates.emplace(share, std::pair(earlier, index));
            }
        }
        for (const auto& [share, both] : candidates)
            if (!taken_[both.first] && origins[both.second] == nullptr)
                pair(both.first, both.second);
    }

    std::vector<const SequenceOutline*> origins;

private:
    void pair(std::size_t earlier, std::size_t later) {
        taken_[earlier] = true;
        origins[later] = &before_[earlier];
    }

    std::span<const SequenceOutline> before_;
    std::span<const SequenceOutline> after_;
    std::vector<bool> taken_;
};

} // namespace

std::vector<const SequenceOutline*> pair_sequences(std::span<const SequenceOutline> before,
                                                   std::span<const SequenceOutline> after) {
    using Key = std::optional<std::uint64_t>;
    Pairing pairing(before, after);
    pairing.pair_by([](const SequenceOutline& each) {
        return each.name.empty() ? Key() : syntax::fingerprint(each.name);
    });
    pairing.pair_by(
        [](const SequenceOutline& each) { return each.is_gone ? Key() : whole_text(each); });
    pairing.pair_by_likeness();
    pairing.pair_by([](const SequenceOutline& each) { return Key(whole_text(each)); });
    return std::move(pairing.origins);
}

} // namespace afterglow::vm::check
