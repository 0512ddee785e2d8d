// A longest common subsequence with weights, by the usual table. Where that would be too large, the
// steps are first split at one that stands once on each side, as patience diff does.
#include "check/sequences/alignment.hpp"

#include <algorithm>
#include <unordered_map>

namespace afterglow::vm::check {
namespace {

constexpr std::size_t max_table_cells = 1'000'000;

std::uint32_t likeness(const Step& before, const Step& after) {
    if (before.role != after.role || before.subject != after.subject)
        return 0;
    if (before.text != after.text)
        return 1;
    return before.role == Step::Role::wait ? 4 : before.role == Step::Role::closing ? 2 : 8;
}

class Aligner {
public:
    using Steps = std::span<const Step>;

    Aligner(Steps before, Steps after)
        : pairs(before.size()), first_before_(before.data()), first_after_(after.data()) {
        pair_all(before, after);
    }

    std::vector<std::optional<std::size_t>> pairs;

private:
    void pair(const Step& before, const Step& after) {
        pairs[&before - first_before_] = &after - first_after_;
    }

    void pair_all(Steps before, Steps after) {
        while (!before.empty() && !after.empty() && likeness(before.front(), after.front()) > 1) {
            pair(before.front(), after.front());
            before = before.subspan(1);
            after = after.subspan(1);
        }
        const auto is_small = [&] { return before.size() * after.size() <= max_table_cells; };
        while (!is_small() && likeness(before.back(), after.back()) > 1) {
            pair(before.back(), after.back());
            before = before.first(before.size() - 1);
            after = after.first(after.size() - 1);
        }
        if (is_small()) {
            pair_by_table(before, after);
        } else if (const auto split = find_split(before, after)) {
            pair_all(before.first(split->first), after.first(split->second));
            pair_all(before.subspan(split->first), after.subspan(split->second));
        } else {
            pair_all(before.first(before.size() / 2), after.first(after.size() / 2));
            pair_all(before.subspan(before.size() / 2), after.subspan(after.size() / 2));
        }
    }

    /// The step near the middle of `before` that stands once on each side, and its place in both.
    static std::optional<std::pair<std::size_t, std::size_t>> find_split(Steps before,
                                                                         Steps after) {
        struct Uses {
            std::size_t before = 0;
            std::size_t after = 0;
            std::size_t place = 0;
        };
        std::unordered_map<std::uint64_t, Uses> uses;
        for (const Step& step : before)
            ++uses[step.text].before;
        for (std::size_t index = 0; index < after.size(); ++index) {
            ++uses[after[index].text].after;
            uses[after[index].text].place = index;
        }
        for (std::size_t index = before.size() / 4 + 1; index < before.size() * 3 / 4; ++index)
            if (const Uses& own = uses[before[index].text]; own.before == 1 && own.after == 1)
                return std::pair(index, own.place);
        return std::nullopt;
    }

    void pair_by_table(Steps before, Steps after) {
        // The best that can be had from each pair of places on.
        const std::size_t width = after.size() + 1;
        std::vector<std::uint32_t> table((before.size() + 1) * width);
        const auto best = [&](std::size_t row, std::size_t column) -> std::uint32_t& {
            return table[row * width + column];
        };
        for (std::size_t row = before.size(); row-- > 0;) {
            for (std::size_t column = after.size(); column-- > 0;) {
                best(row, column) =
                    std::max({best(row + 1, column), best(row, column + 1),
                              best(row + 1, column + 1) + likeness(before[row], after[column])});
            }
        }
        // Of two that are as good, the earlier pair, so that what is new lies ahead and gets to
        // run.
        for (std::size_t row = 0, column = 0; row < before.size() && column < after.size();) {
            const std::uint32_t gain = likeness(before[row], after[column]);
            if (gain > 0 && best(row, column) == best(row + 1, column + 1) + gain)
                pair(before[row++], after[column++]);
            else if (best(row, column) == best(row + 1, column))
                ++row;
            else
                ++column;
        }
    }

    const Step* first_before_;
    const Step* first_after_;
};

} // namespace

std::vector<std::optional<std::size_t>> align(std::span<const Step> before,
                                              std::span<const Step> after) {
    return Aligner(before, after).pairs;
}

} // namespace afterglow::vm::check
