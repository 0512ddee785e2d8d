// Pairs the steps of a sequence before an edit with those after it, as a diff pairs lines.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace afterglow::vm::check {

/// A statement, or the beginning or end of one that holds others.
struct Step {
    enum class Role : std::uint8_t { statement, wait, opening, closing };

    Role role = Role::statement;
    std::uint64_t text = 0;     ///< Equal for two that are written alike.
    std::uint64_t subject = 0;  ///< Equal for two of which one may be an edit of the other.
    std::uint32_t identity = 0; ///< Of a wait or a local, or 0.
};

/// For each of `before`, the index of the step that it has become, if any. The indexes rise. Waits
/// are much alike, so the other steps weigh more, and a wait is paired by the steps around it.
std::vector<std::optional<std::size_t>> align(std::span<const Step> before,
                                              std::span<const Step> after);

} // namespace afterglow::vm::check
