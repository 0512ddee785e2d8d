// What the lowering needs to know of each function before it begins: its size and its calls.
#pragma once

#include "bytecode/code.hpp"

#include <vector>

namespace afterglow::vm::lower {

/// No function with more expressions and statements than this is inlined.
inline constexpr std::uint32_t max_inlined_size = 400;

/// Above this many calls in a row, even those that do not recurse count towards the depth.
inline constexpr std::uint32_t max_uncounted_calls = 1000;

struct FunctionFacts {
    std::vector<std::uint32_t> callees; ///< One for each call.
    std::vector<std::uint32_t> stores;  ///< For each local, the statements that store to it.
    std::uint32_t size = 0;
    std::uint32_t inlined_size = 0; ///< With those of its callees that are small enough to inline.
    /// Shared by functions that can call one another. A callee's is never above its caller's.
    std::uint32_t component = 0;
    bool recursive = false;
    bool repeated = false;     ///< It is called from a loop, or recursively.
    bool counts_depth = false; ///< A call of it counts towards the limit on depth.
    bool needs_depth = false;  ///< It, or something that it calls, counts depth.
};

std::vector<FunctionFacts> survey_calls(const bytecode::Code& code);

/// The size of `block` with its calls inlined, or anything over `limit` if it is larger or holds a
/// loop that cannot be unrolled.
std::uint32_t unrolled_size(const bytecode::Block& block, const std::vector<FunctionFacts>& facts,
                            std::uint32_t limit);

} // namespace afterglow::vm::lower
