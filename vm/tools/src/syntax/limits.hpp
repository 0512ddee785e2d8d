// How large a script may be. The nesting limits are what lets every pass over a tree recurse.
#pragma once

#include <cstddef>
#include <cstdint>

namespace afterglow::vm::syntax {

inline constexpr std::size_t max_source_bytes = 16 << 20; ///< With all imports.
inline constexpr std::size_t max_tokens = 4'000'000;      ///< Likewise.
inline constexpr std::size_t max_name_length = 255;
inline constexpr std::uint32_t max_import_depth = 64;
inline constexpr std::uint32_t max_nesting = 200; ///< Blocks and brackets within one another.
inline constexpr std::uint32_t max_chain = 480;   ///< Operators applied one to another's result.
inline constexpr std::size_t max_errors = 50;

} // namespace afterglow::vm::syntax
