#include "afterglow/core/names.hpp"

#include <cmath>

namespace afterglow {

std::optional<Name> name_of(const State& state, Meaning meaning, float value) {
    if (const auto string = state.strings().find(value))
        return Name{.text = std::string(string->text)};
    if (!meaning.names)
        return std::nullopt;
    const NameList& list = state.layout().name_lists[*meaning.names];
    if (!(value >= 0 && value < static_cast<float>(list.names.size())))
        return std::nullopt;
    const auto number = static_cast<std::size_t>(value);
    const bool is_exact = value == name_value(number) && std::signbit(value) == (number == 0);
    if (!is_exact || list.names[number].empty())
        return std::nullopt;
    return Name{list.kind, list.names[number]};
}

std::optional<float> NameValues::find(const Name& name) {
    if (name.kind.empty())
        return state_.strings().intern(name.text);
    if (values_.empty()) {
        for (const NameList& list : state_.layout().name_lists)
            for (std::size_t number = 0; number < list.names.size(); ++number)
                values_.try_emplace({list.kind, list.names[number]}, name_value(number));
    }
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace afterglow
