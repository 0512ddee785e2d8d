// What each fuzz target defines, in a file of its own with a line in CMakeLists.txt.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow::fuzz {

/// Good inputs to start from.
std::vector<std::string> seeds();

/// Hands `bytes` to the code under test, and returns whether that accepted them. A crash, a hang,
/// or an exception that gets out of here is a bug.
bool consume(std::string_view bytes);

inline void require(bool holds, const std::string& what) {
    if (!holds)
        throw std::logic_error(what);
}

} // namespace afterglow::fuzz
