// What one version of a script hands to the next, so that a live edit finds each sequence where it
// stood. Sequences, and the waits and locals in them, are compared with those of the version
// before, and take over their identities. The hidden cells are named by those, and so carry over.
#pragma once

#include "check/sequences/alignment.hpp"
#include "syntax/tree.hpp"

namespace afterglow::vm::check {

struct SequenceOutline {
    std::uint32_t identity = 0;
    std::string name;
    std::string owner; ///< The function or scene that holds it.
    std::vector<Step> steps;
    bool is_gone = false; ///< The rewind history may still hold it, and an undo bring it back.
};

struct Lineage {
    std::vector<SequenceOutline> sequences;
    std::uint32_t last_identity = 0;
    bool mixes_scenes = false; ///< Some cell may hold both scenes and other numbers.
};

/// Gives the statements of `tree` their identities. Where an edit has removed a wait, it adds a
/// landing: a wait that never stops a sequence, but from which one that stood there can go on.
Lineage follow_sequences(syntax::Tree& tree, const Lineage& previous);

} // namespace afterglow::vm::check
