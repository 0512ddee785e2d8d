#include "afterglow/core/tiny_numbers.hpp"

namespace afterglow {

void flush_tiny(std::span<float> values) {
    // There are hardly ever any, and a search that has no branch compiles to vectors.
    unsigned found = 0;
    for (const float value : values)
        found |= may_be_tiny(value) ? 1 : 0;
    if (found == 0)
        return;
    for (float& value : values)
        value = flush_tiny(value);
}

} // namespace afterglow
