#include "wiring/uniforms.hpp"

#include <fmt/core.h>

namespace afterglow::render {
namespace {

std::size_t value_vectors(const Needs& needs) {
    return (needs.values.size() + 3) / 4;
}

} // namespace

std::size_t uniform_vectors(const Needs& needs) {
    return fixed_uniform_vectors + needs.arrays.size() + needs.pools.size() + value_vectors(needs);
}

std::string uniform_definitions(const Needs& needs, const Device& device) {
    std::string text;
    std::size_t place = fixed_uniform_vectors;
    const auto define = [&](std::string_view name, std::size_t count, std::string_view convert) {
        for (std::size_t index = 0; index < count; ++index, ++place) {
            const bool flat = device.flat_uniforms && place < flat_uniform_count;
            text += fmt::format("{}_{} = {}({}[{}]);\n", name, index, convert,
                                flat ? "ag_flat_uniforms" : "ag_uniforms", place);
        }
    };
    define("ivec4 ag_array", needs.arrays.size(), "ivec4");
    define("ivec4 ag_pool", needs.pools.size(), "ivec4");
    define("vec4 ag_values", value_vectors(needs), "uintBitsToFloat");
    return text;
}

} // namespace afterglow::render
