// The shape of a game's state: its variables, arrays and pools, and the cell where each begins.
// A cell is four bytes. The compiler describes a layout, and State gives it memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow {

inline constexpr std::uint32_t max_state_cells = 60'000'000;
inline constexpr std::uint32_t max_pool_capacity = 4'000'000;

enum class Lifetime : std::uint8_t {
    scene, ///< Reset when the scene changes.
    keep,  ///< Outlives a change of scene.
    save,  ///< Also lives on disk.
};

/// The names that numbers stand for: those of the scenes, of the assets of one kind, or of the
/// waits of one sequence. A save and a reload go by the name, since an edit may change the number.
struct NameList {
    std::string kind;               ///< "scene", or an asset's keyword.
    std::vector<std::string> names; ///< By number. An unused number has an empty name.
};
inline constexpr std::string_view scene_kind = "scene";

/// What a script sees of the name with this number. The first scene is -0, which equals 0 in all
/// that a script does, so that a cell which names it can be told from one that was never set.
constexpr float name_value(std::size_t number) {
    return number == 0 ? -0.0F : static_cast<float>(number);
}

/// What the numbers in a cell stand for, as far as the compiler has seen what is put there.
struct Meaning {
    /// The script stores strings here and never a positive number. A version-1 save wrote strings
    /// as positive numbers, so for such a cell they can be turned back into strings.
    bool only_strings = false;
    std::optional<std::uint32_t> names; ///< One of Layout::name_lists.

    bool operator==(const Meaning&) const = default;
};

/// An array, or with rank 0 a variable. Cell (x, y) is at `offset + y * width + x`.
struct Array {
    std::string name;
    std::uint8_t rank = 0;
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    Lifetime lifetime = Lifetime::scene;
    std::vector<float> initial;             ///< The first cells; the rest start at 0.
    std::optional<std::uint32_t> refers_to; ///< The pool whose items it remembers.
    bool hidden = false;                    ///< The engine's or the compiler's, not the script's.
    std::uint32_t offset = 0;
    Meaning meaning;
    std::map<std::uint32_t, Meaning> column_meanings; ///< By x, where they differ from `meaning`.

    std::uint32_t size() const { return width * height; }
    Meaning meaning_at(std::uint32_t x) const;
};

/// One column of a pool: the value for the item in slot s is at `offset + s`.
struct Field {
    std::string name;
    float initial = 0;
    std::optional<std::uint32_t> refers_to;
    bool hidden = false;
    /// Whoever writes it marks the slot as touched, so that caches need not scan the pool.
    bool watched = false;
    /// The hidden field that holds this one's value at the start of the tick, so that collisions
    /// can sweep an item along its way. A move such as `x += vx * dt` writes only this field. A
    /// placement such as `x = 0` writes the trace too, so nothing is hit on the way. The end of a
    /// tick copies the field to its trace. Implies `watched`.
    std::optional<std::uint32_t> trace;
    std::uint32_t offset = 0;
    Meaning meaning;
};

struct Pool {
    std::string name;
    std::uint32_t capacity = 0;
    Lifetime lifetime = Lifetime::scene;
    std::vector<Field> fields;

    std::uint32_t slots = 0;   ///< Cells in a column: eight or more past the last usable slot.
    std::uint32_t header = 0;  ///< The cell of its PoolHeader.
    std::uint32_t status = 0;  ///< The column of statuses.
    std::uint32_t touched = 0; ///< The cell where its touched bytes begin.

    const Field* find_field(std::string_view field_name) const;
};

struct Layout {
    float rate = 60; ///< Ticks a second.
    std::vector<Array> arrays;
    std::vector<Pool> pools;
    std::vector<std::string> scenes;
    std::vector<float> scene_values; ///< What a script sees of each. If empty, that is its index.
    std::vector<NameList> name_lists;
    std::vector<std::string> literals; ///< By number: see Strings.
    /// The program is from a cartridge of version 1, whose cells hold a string's bare number.
    bool numbers_strings = false;

    std::uint32_t cell_count = 0;  ///< The state proper.
    std::uint32_t total_cells = 0; ///< With the touched bytes, which follow it.

    /// Fills in the offsets and counts. Variables come first, in order, after the StateHeader.
    /// Columns and large arrays are aligned to 32 bytes, and eight cells may be read past the end
    /// of any array. Throws an Error past `max_state_cells` or `max_pool_capacity`.
    void place();

    const Array* find_array(std::string_view name) const;
    const Pool* find_pool(std::string_view name) const;
    const NameList* find_names(std::string_view kind) const;
    float scene_value(std::uint32_t scene) const;
};

} // namespace afterglow
