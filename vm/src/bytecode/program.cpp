#include "afterglow/vm/program.hpp"

#include <algorithm>

namespace afterglow::vm {

const PropertyValue* Asset::find(std::string_view property) const {
    const auto found = std::ranges::find(properties, property, &Property::name);
    return found == properties.end() ? nullptr : &found->value;
}

float Asset::number_or(std::string_view property, float fallback) const {
    const PropertyValue* value = find(property);
    return value != nullptr ? value->number : fallback;
}

} // namespace afterglow::vm
