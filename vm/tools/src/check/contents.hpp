// Works out what each variable, field, column of an array, local and result may hold, from all that
// is put in it. A running script needs this for two things only. 0 is also "", and shows as nothing
// where only strings are kept. And a scene or an asset is a small number, which a save or a reload
// can go by the name of only if it knows that the cell holds such names.
#pragma once

#include "bytecode/source_map.hpp"

#include <map>
#include <unordered_map>

namespace afterglow::vm::check {

/// A set of the kinds of value below.
using Holds = std::uint32_t;

namespace holds {
inline constexpr Holds zero = 1;     ///< A 0, which may be meant as any kind.
inline constexpr Holds string = 2;   ///< Also "".
inline constexpr Holds negative = 4; ///< A negative constant, which no name can be taken for.
inline constexpr Holds number = 8;   ///< Any other.
inline constexpr Holds stepped = 16; ///< What `+=` and its kin make of what was there.
inline constexpr int first_name_bit = 5;
inline constexpr Holds any_name = ~Holds{0} << first_name_bit;

/// The names of Layout::name_lists[list]. Nothing if there are more such lists than bits.
constexpr Holds names(std::size_t list) {
    return list < 32 - first_name_bit ? Holds{1} << (first_name_bit + list) : 0;
}

constexpr bool only_strings(Holds set) {
    return (set & ~zero) == string;
}
} // namespace holds

/// Something that holds values.
struct Holder {
    static constexpr std::uint32_t single = UINT32_MAX;     ///< It is no array.
    static constexpr std::uint32_t any_column = single - 1; ///< The index is not a constant.

    Place place = 0;        ///< Of its declaration. 0 is no holder.
    std::uint32_t copy = 0; ///< For what is a function's own: the copy of that function.
    std::uint32_t column = single;
};

/// A graph with a node for each holder and an edge for each copy from one to another.
class Contents {
public:
    /// Answers are by `earlier`, the solved graph of the pass before, if there was one.
    explicit Contents(const Contents* earlier) : earlier_(earlier) {}

    void add(Holder target, Holds set);
    void link(Holder source, Holder target);
    /// For `copy` between two arrays whose columns line up.
    void link_columns(Place source, Place target);

    /// The best guess so far at whether it holds only strings, or any.
    bool holds_only_strings(Holder holder);
    bool may_hold_strings(Holder holder);
    /// Whether one cell is given only strings, but for `+=` and its kin.
    bool is_stepped_string(Holder holder);

    /// Follows every edge. Returns whether each guess was right.
    bool solve();
    /// Once solved. For an array, `any_column` gives what the columns that are not listed hold.
    Holds stored_in(Holder holder) const;
    std::map<std::uint32_t, Holds> columns_of(Place array) const;

private:
    /// What is stored at a changing index comes to every column, and a read at one may see any.
    static constexpr std::uint32_t all_columns = Holder::any_column - 1;

    struct Key {
        std::uint64_t owner;
        std::uint32_t column;
        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const { return key.owner * 31 + key.column; }
    };
    struct Node {
        Holds set = 0;
        std::vector<std::uint32_t> to;
    };
    struct Guess {
        Holder holder;
        bool (*test)(Holds);
        bool answer;
    };

    static Key key_of(Holder holder);
    static Holder as_read(Holder holder);
    std::uint32_t node(Holder holder);
    void connect(std::uint32_t source, std::uint32_t target);
    Holds seen_in(Holder holder) const;
    bool guess(Holder holder, bool (*test)(Holds));

    const Contents* earlier_;
    std::vector<Node> nodes_;
    std::unordered_map<Key, std::uint32_t, KeyHash> indexes_;
    std::unordered_map<Place, std::vector<std::uint32_t>> columns_; ///< That have nodes.
    std::unordered_multimap<Place, Place> lined_up_;
    std::vector<Guess> guesses_;
};

} // namespace afterglow::vm::check
