// Plain data to bytes and back, as a bundle holds it. The bytes mean something only to the build
// that wrote them and are trusted when read, so they are no format for what users keep or exchange.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

/// Lets a struct be archived. Write it in the struct's namespace, with a name for each of its
/// fields in order. A field that is added to the struct and not here is a compile error.
#define AFTERGLOW_ARCHIVE(Type, ...)                                                               \
    template <typename Archive>                                                                    \
    void serialize(Archive& archive, Type& archived) { /* NOLINT(bugprone-macro-parentheses) */    \
        auto& [__VA_ARGS__] = archived;                                                            \
        archive(__VA_ARGS__);                                                                      \
    }

namespace afterglow {

template <typename Value>
std::string to_archive(const Value& value) {
    std::ostringstream bytes;
    cereal::BinaryOutputArchive{bytes}(value);
    return std::move(bytes).str();
}

template <typename Value>
Value from_archive(std::string archive) {
    std::istringstream bytes(std::move(archive));
    Value value;
    cereal::BinaryInputArchive{bytes}(value);
    return value;
}

} // namespace afterglow
