// The source files of a program, laid end to end so that one number names any place in them.
#pragma once

#include "afterglow/core/diagnostics.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace afterglow::vm {

/// A byte of the sources. 0 is nowhere.
using Place = std::uint32_t;

class SourceMap {
public:
    struct File {
        std::string name; ///< As messages give it.
        std::string text;
        Place first = 0;
        std::vector<std::uint32_t> line_starts;
    };

    /// The result stays where it is for as long as this map, or a copy, lives.
    const File& add(std::string name, std::string text);
    /// Null if there is none of that name.
    const File* find(std::string_view name) const;
    /// Bytes in all files.
    std::size_t size() const { return next_ - 1; }

    /// Underlines `length` bytes, or by default the word or the one character at `place`.
    Location locate(Place place, std::uint32_t length = 0) const;

    template <typename Archive>
    void serialize(Archive& archive) {
        archive(files_, next_);
    }

private:
    std::vector<std::shared_ptr<const File>> files_;
    Place next_ = 1;
};

} // namespace afterglow::vm
