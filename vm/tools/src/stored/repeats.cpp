#include "stored/repeats.hpp"

#include "stored/bytes.hpp"

#include <algorithm>
#include <unordered_map>

namespace afterglow::vm::stored {
namespace {

constexpr std::size_t longest_repeat = 64;

struct Repeat {
    std::ptrdiff_t length = 0;
    std::vector<std::size_t> uses; ///< Indexes of expressions.
    bool shared = false;
    bool far = false;
    std::optional<std::size_t> number;

    /// In bytes. The first use costs one more than it did, for its `define`.
    std::ptrdiff_t saving(std::ptrdiff_t recall_length) const {
        return (std::ssize(uses) - 1) * (length - recall_length) - 1;
    }
};

/// Longest first, since what lies within a recalled expression is no longer there to be shared.
void choose_repeats(std::vector<Repeat>& repeats, const std::vector<Extent>& expressions) {
    std::vector<Repeat*> order;
    for (Repeat& repeat : repeats)
        if (repeat.uses.size() > 1)
            order.push_back(&repeat);
    std::ranges::stable_sort(order, std::greater{}, &Repeat::length);
    std::vector<bool> gone(expressions.size());
    for (Repeat* repeat : order) {
        std::erase_if(repeat->uses, [&](std::size_t use) { return gone[use]; });
        repeat->shared = repeat->saving(1) > 0;
        for (std::size_t index = 1; repeat->shared && index < repeat->uses.size(); ++index) {
            const std::size_t use = repeat->uses[index];
            for (std::size_t inner = use + 1;
                 inner < expressions.size() && expressions[inner].begin < expressions[use].end;
                 ++inner)
                gone[inner] = true;
        }
    }
    // The one-byte codes go to those that are used most.
    std::erase_if(
        order, [](const Repeat* repeat) { return !repeat->shared; });
    std::ranges::stable_sort(order, std::greater{},
                             [](const Repeat* repeat) { return repeat->uses.size(); });
    for (std::size_t rank = code::recalls.count; rank < order.size(); ++rank) {
        order[rank]->far = true;
        order[rank]->shared = order[rank]->saving(2) > 0;
    }
}

} // namespace

std::string share_repeats(std::string_view bytes, const std::vector<Extent>& expressions) {
    // `repeats[0]` is never shared, and stands for each expression that is too short or too long.
    std::vector<Repeat> repeats(1);
    std::vector<std::size_t> repeat_of(expressions.size());
    std::unordered_map<std::string_view, std::size_t> known;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        const auto [begin, end] = expressions[index];
        if (end - begin > 1 && end - begin <= longest_repeat) {
            const auto [entry, added] =
                known.try_emplace(bytes.substr(begin, end - begin), repeats.size());
            if (added)
                repeats.push_back({std::ssize(entry->first)});
            repeat_of[index] = entry->second;
            repeats[entry->second].uses.push_back(index);
        }
    }
    choose_repeats(repeats, expressions);

    ByteWriter out;
    std::size_t copied = 0;
    std::size_t near_count = 0;
    std::size_t far_count = 0;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        Repeat& repeat = repeats[repeat_of[index]];
        const auto [begin, end] = expressions[index];
        if (!repeat.shared || begin < copied)
            continue;
        out.bytes += bytes.substr(copied, begin - copied);
        copied = repeat.number ? end : begin;
        if (!repeat.number) {
            repeat.number = repeat.far ? far_count++ : near_count++;
            out.byte(repeat.far ? code::define_far : code::define);
        } else if (repeat.far) {
            out.byte(code::recall_far);
            out.count(*repeat.number);
        } else {
            out.byte(code::recalls.first + *repeat.number);
        }
    }
    return out.bytes.append(bytes.substr(copied));
}

} // namespace afterglow::vm::stored
