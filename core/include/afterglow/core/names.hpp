// Strings, scenes and assets by name: how they pass into a save, or to an edited script, where the
// numbers that stand for them may be others.
#pragma once

#include "afterglow/core/state.hpp"

#include <map>

namespace afterglow {

struct Name {
    std::string kind; ///< As in NameList. Empty for a string.
    std::string text;

    auto operator<=>(const Name&) const = default; // NOLINT(modernize-use-nullptr)
};

/// What `value` stands for in a cell of `state` that has this meaning. Nothing for a plain number.
std::optional<Name> name_of(const State& state, Meaning meaning, float value);

/// Gives names their values in one state.
class NameValues {
public:
    explicit NameValues(State& state) : state_(state) {}

    /// Nothing if the game has no such scene or asset. A string is made if need be.
    std::optional<float> find(const Name& name);

private:
    State& state_;
    std::map<Name, float> values_; ///< Filled in when first needed.
};

} // namespace afterglow
