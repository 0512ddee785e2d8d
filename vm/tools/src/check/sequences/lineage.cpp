#include "check/sequences/lineage.hpp"

#include "check/sequences/sequence_pairing.hpp"
#include "syntax/fingerprint.hpp"

#include <algorithm>
#include <map>

namespace afterglow::vm::check {
namespace {

/// Of the sequences that edits have removed, so many are remembered.
constexpr std::size_t max_gone_sequences = 1000;

/// A sequence's statements as a flat list of steps.
class Steps {
public:
    /// Where a statement would stand that came just after a step.
    struct Gap {
        syntax::Block* block;
        std::size_t index;
    };

    Steps(const syntax::Tree& tree, syntax::Block& body) : gaps{{&body, 0}}, tree_(tree) {
        add_block(body);
    }

    std::vector<Step> steps;
    std::vector<syntax::Statement*> identified; ///< For each step: its wait or its `let`, or null.
    std::vector<Gap> gaps;                      ///< Before the first step, and after each.

private:
    void add(Step step, syntax::Statement* source, Gap after) {
        step.identity = source != nullptr ? source->identity : 0;
        steps.push_back(step);
        identified.push_back(source);
        gaps.push_back(after);
    }

    /// The name that a statement declares, calls or assigns to.
    static std::uint64_t subject_of(const syntax::Statement& statement) {
        using syntax::StatementKind;
        const bool acts =
            statement.kind == StatementKind::call || statement.kind == StatementKind::assign;
        return syntax::combine(
            static_cast<std::uint64_t>(statement.kind),
            syntax::fingerprint(acts ? statement.expressions[0].name.text : statement.name.text));
    }

    void add_plain(syntax::Statement& statement, Gap after) {
        const bool waits = statement.kind == syntax::StatementKind::wait;
        add({waits ? Step::Role::wait : Step::Role::statement,
             syntax::fingerprint(tree_, statement), subject_of(statement)},
            waits || statement.kind == syntax::StatementKind::let ? &statement : nullptr, after);
    }

    void add_body(const syntax::Statement& statement, std::size_t body, std::uint64_t head,
                  syntax::Block& block, Gap after) {
        const std::uint64_t subject = syntax::combine(subject_of(statement), body);
        add({Step::Role::opening, syntax::combine(subject, head), subject}, nullptr, {&block, 0});
        add_block(block);
        add({Step::Role::closing, syntax::combine(head, subject), subject}, nullptr, after);
    }

    void add_block(syntax::Block& block) {
        using syntax::StatementKind;
        for (std::size_t index = 0; index < block.size(); ++index) {
            syntax::Statement& statement = block[index];
            const Gap after{&block, index + 1};
            const auto head = [&](std::size_t arm) {
                return arm < statement.expressions.size()
                           ? syntax::fingerprint(tree_, statement.expressions[arm])
                           : 0;
            };
            if (statement.kind == StatementKind::loop) {
                for (syntax::Statement& first : statement.blocks[0])
                    add_plain(first, {&block, index});
                add_body(statement, 0, head(0), statement.blocks[1], after);
            } else if (statement.kind == StatementKind::branch ||
                       statement.kind == StatementKind::block) {
                for (std::size_t arm = 0; arm < statement.blocks.size(); ++arm)
                    add_body(statement, arm > 0 ? 1 : 0, head(arm), statement.blocks[arm], after);
            } else {
                add_plain(statement, after);
            }
        }
    }

    const syntax::Tree& tree_;
};

/// Sets Statement::waits for those that hold a wait, and returns whether any statement does.
bool mark_waits(syntax::Block& block) {
    bool any = false;
    for (syntax::Statement& statement : block) {
        if (statement.kind != syntax::StatementKind::sequence)
            for (syntax::Block& inner : statement.blocks)
                statement.waits = mark_waits(inner) || statement.waits;
        any = any || statement.waits;
    }
    return any;
}

class SequenceFollower {
public:
    SequenceFollower(syntax::Tree& tree, const Lineage& previous)
        : tree_(tree), previous_(previous), lineage_{.last_identity = previous.last_identity} {}

    Lineage run() {
        find_in(tree_.top);
        for (syntax::Section& scene : tree_.scenes)
            find_in(scene);
        for (syntax::Function& function : tree_.functions)
            find_in(function.body, "fn " + std::string(function.name.text));
        const std::vector<const SequenceOutline*> origins =
            pair_sequences(previous_.sequences, lineage_.sequences);
        name_sequences(origins);
        for (std::size_t index = 0; index < bodies_.size(); ++index) {
            const std::span<const Step> before = origins[index] != nullptr
                                                     ? std::span(origins[index]->steps)
                                                     : std::span<const Step>();
            lineage_.sequences[index].steps = follow_steps(*bodies_[index], before);
        }
        remember_gone(origins);
        return std::move(lineage_);
    }

private:
    void find_in(syntax::Section& section) {
        const std::string owner(section.name.text);
        find_in(section.starts, owner + " start");
        find_in(section.tick, owner);
    }

    void find_in(syntax::Block& block, const std::string& owner) {
        for (syntax::Statement& statement : block) {
            if (statement.kind == syntax::StatementKind::sequence) {
                statements_.push_back(&statement);
                bodies_.push_back(statement.blocks.data());
                lineage_.sequences.push_back({.name = std::string(statement.name.text),
                                              .owner = owner,
                                              .steps = Steps(tree_, statement.blocks[0]).steps});
            }
            for (syntax::Block& inner : statement.blocks)
                find_in(inner, owner);
        }
    }

    void name_sequences(const std::vector<const SequenceOutline*>& origins) {
        std::map<std::string_view, std::uint32_t> by_name;
        for (std::size_t index = 0; index < origins.size(); ++index) {
            const std::uint32_t identity =
                origins[index] != nullptr ? origins[index]->identity : ++lineage_.last_identity;
            lineage_.sequences[index].identity = identity;
            statements_[index]->identity = identity;
            by_name[statements_[index]->name.text] = identity;
        }
        for (syntax::NamedSequence& named : tree_.sequences)
            named.identity = by_name[named.name.text];
    }

    std::vector<Step> follow_steps(syntax::Block& body, std::span<const Step> before) {
        const Steps now(tree_, body);
        const std::vector<std::optional<std::size_t>> pairs = align(before, now.steps);
        std::multimap<std::uint64_t, std::uint32_t> moved_locals;    // By subject.
        std::vector<std::pair<std::size_t, std::uint32_t>> landings; // A gap, and an identity.
        std::vector<bool> is_paired(now.steps.size());
        for (const std::optional<std::size_t>& pair : pairs)
            if (pair)
                is_paired[*pair] = true;

        std::size_t gap = 0; // After the last step that has been paired.
        for (std::size_t index = 0; index < before.size(); ++index) {
            const Step& step = before[index];
            if (const std::optional<std::size_t> pair = pairs[index]) {
                if (now.identified[*pair] != nullptr)
                    now.identified[*pair]->identity = step.identity;
                // If the edit has wrapped this step in a new block, a landing goes after that
                // block.
                for (gap = *pair + 1; gap < now.steps.size() && !is_paired[gap] &&
                                      now.steps[gap].role == Step::Role::closing;)
                    ++gap;
            } else if (step.role == Step::Role::wait) {
                landings.emplace_back(gap, step.identity);
            } else if (step.identity != 0) {
                moved_locals.emplace(step.subject, step.identity);
            }
        }
        for (std::size_t index = 0; index < now.steps.size(); ++index) {
            if (now.identified[index] != nullptr && !is_paired[index]) {
                const auto moved = moved_locals.extract(now.steps[index].subject);
                now.identified[index]->identity = moved ? moved.mapped() : ++lineage_.last_identity;
            }
        }

        // From the last, since each moves the statements after it.
        for (auto landing = landings.rbegin(); landing != landings.rend(); ++landing) {
            const auto [block, index] = now.gaps[landing->first];
            block->insert(block->begin() + static_cast<std::ptrdiff_t>(index),
                          {.kind = syntax::StatementKind::wait,
                           .waits = true,
                           .is_landing = true,
                           .identity = landing->second});
        }
        mark_waits(body);
        return Steps(tree_, body).steps;
    }

    void remember_gone(std::vector<const SequenceOutline*> origins) {
        std::ranges::sort(origins);
        const std::size_t most = lineage_.sequences.size() + max_gone_sequences;
        for (const SequenceOutline& sequence : previous_.sequences) {
            if (lineage_.sequences.size() < most &&
                !std::ranges::binary_search(origins, &sequence)) {
                lineage_.sequences.push_back(sequence);
                lineage_.sequences.back().is_gone = true;
            }
        }
    }

    syntax::Tree& tree_;
    const Lineage& previous_;
    Lineage lineage_;
    // For each sequence. A landing may move a statement, but never the blocks that it holds.
    std::vector<syntax::Statement*> statements_;
    std::vector<syntax::Block*> bodies_;
};

} // namespace

Lineage follow_sequences(syntax::Tree& tree, const Lineage& previous) {
    return SequenceFollower(tree, previous).run();
}

} // namespace afterglow::vm::check
