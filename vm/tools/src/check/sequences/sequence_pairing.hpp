// Tells which sequence of an edited script is which of the script before.
#pragma once

#include "check/sequences/lineage.hpp"

namespace afterglow::vm::check {

/// For each of `after`, the one of `before` that it is an edit of, or null if it is new.
std::vector<const SequenceOutline*> pair_sequences(std::span<const SequenceOutline> before,
                                                   std::span<const SequenceOutline> after);

} // namespace afterglow::vm::check
