// Writes an expression that comes up again and again only once. This is what makes an `inline`, or
// `enemies[i * 3 + 1]`, cost one byte at each further use.
#pragma once

#include <string>
#include <vector>

namespace afterglow::vm::stored {

/// The bytes of one expression.
struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// `bytes` with `define` and `recall` codes. `expressions` are in the order of their beginnings.
std::string share_repeats(std::string_view bytes, const std::vector<Extent>& expressions);

} // namespace afterglow::vm::stored
