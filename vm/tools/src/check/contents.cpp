#include "check/contents.hpp"

#include <algorithm>
#include <numeric>

namespace afterglow::vm::check {

Contents::Key Contents::key_of(Holder holder) {
    return {std::uint64_t{holder.copy} << 32 | holder.place, holder.column};
}

Holder Contents::as_read(Holder holder) {
    holder.column = holder.column == Holder::any_column ? all_columns : holder.column;
    return holder;
}

std::uint32_t Contents::node(Holder holder) {
    const auto [entry, added] = indexes_.try_emplace(key_of(holder), nodes_.size());
    const std::uint32_t index = entry->second;
    if (!added)
        return index;
    nodes_.emplace_back();
    if (holder.column <= Holder::any_column && holder.column != all_columns)
        connect(index, node({holder.place, 0, all_columns}));
    if (holder.column < all_columns) {
        connect(node({holder.place, 0, Holder::any_column}), index);
        columns_[holder.place].push_back(holder.column);
    }
    return index;
}

void Contents::connect(std::uint32_t source, std::uint32_t target) {
    nodes_[source].to.push_back(target);
    nodes_[target].set |= nodes_[source].set;
}

void Contents::add(Holder target, Holds set) {
    const std::uint32_t index = node(target);
    nodes_[index].set |= set;
    if (target.column != Holder::single) {
        const std::uint32_t whole = node({target.place, 0, all_columns});
        nodes_[whole].set |= set;
    }
}

void Contents::link(Holder source, Holder target) {
    const std::uint32_t from = node(as_read(source));
    connect(from, node(target));
}

void Contents::link_columns(Place source, Place target) {
    const auto [first, last] = lined_up_.equal_range(source);
    if (std::none_of(first, last, [&](const auto& entry) { return entry.second == target; })) {
        lined_up_.emplace(source, target);
        const std::uint32_t from = node({source, 0, Holder::any_column});
        connect(from, node({target, 0, Holder::any_column}));
    }
}

Holds Contents::stored_in(Holder holder) const {
    const auto found = indexes_.find(key_of(holder));
    return found == indexes_.end() ? 0 : nodes_[found->second].set;
}

Holds Contents::seen_in(Holder holder) const {
    Holds set = stored_in(as_read(holder));
    if (holder.column < all_columns) {
        set |= stored_in({holder.place, 0, Holder::any_column});
        // A column that is given nothing is taken to be like the others.
        set = set != 0 ? set : stored_in({holder.place, 0, all_columns});
    }
    return set;
}

bool Contents::guess(Holder holder, bool (*test)(Holds)) {
    // A pass may be the first to make some copy of a function.
    const Holds before = earlier_ != nullptr ? earlier_->seen_in(holder) : 0;
    const bool answer = test(before != 0 ? before : seen_in(holder));
    guesses_.push_back({holder, test, answer});
    return answer;
}

bool Contents::holds_only_strings(Holder holder) {
    return guess(holder, holds::only_strings);
}

bool Contents::may_hold_strings(Holder holder) {
    return guess(
        holder, [](Holds set) { return (set & holds::string) != 0; });
}

bool Contents::is_stepped_string(Holder holder) {
    return holder.column != Holder::any_column &&
           guess(
               holder,
               [](Holds set) {
                   return (set | holds::stepped) == (holds::string | holds::stepped);
               });
}

bool Contents::solve() {
    // A copy gives its target the source's columns, which a further copy may pass on in turn.
    std::vector<std::pair<Place, std::uint32_t>> columns;
    for (const auto& [array, own] : columns_)
        for (const std::uint32_t column : own)
            columns.emplace_back(array, column);
    while (!columns.empty()) {
        const auto [array, column] = columns.back();
        columns.pop_back();
        for (auto [next, last] = lined_up_.equal_range(array); next != last; ++next) {
            const Holder target{next->second, 0, column};
            if (!indexes_.contains(key_of(target)))
                columns.emplace_back(target.place, column);
            link({array, 0, column}, target);
        }
    }

    std::vector<std::uint32_t> changed(nodes_.size());
    std::iota(changed.begin(), changed.end(), 0);
    while (!changed.empty()) {
        const Node& source = nodes_[changed.back()];
        changed.pop_back();
        for (const std::uint32_t target : source.to) {
            if ((source.set & ~nodes_[target].set) != 0) {
                nodes_[target].set |= source.set;
                changed.push_back(target);
            }
        }
    }
    return std::ranges::all_of(guesses_, [&](const Guess& guess) {
        return guess.test(seen_in(guess.holder)) == guess.answer;
    });
}

std::map<std::uint32_t, Holds> Contents::columns_of(Place array) const {
    std::map<std::uint32_t, Holds> sets;
    if (const auto found = columns_.find(array); found != columns_.end())
        for (const std::uint32_t column : found->second)
            sets[column] = stored_in({array, 0, column});
    return sets;
}

} // namespace afterglow::vm::check
