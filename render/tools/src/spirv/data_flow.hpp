// Which floats of a SPIR-V module are worked out from which. Arithmetic, variables and calls count;
// comparisons, whole numbers and the coordinates at which an image is sampled do not.
#pragma once

#include "spirv/module.hpp"

namespace afterglow::render {

/// Each id is a value or a holder: a whole variable, a parameter, or a function for its result.
struct Flow {
    Id to = 0;
    std::vector<Id> from;
    Id condition = 0; ///< If there is one, it chooses one of two in `from`.
};

class DataFlow {
public:
    /// The module must stay as it is.
    explicit DataFlow(const SpirvModule& module);

    bool is_holder(Id id) const { return holders_.contains(id); }
    /// The variable that a pointer points into.
    Id whole(Id pointer) const;
    /// What flows as an instruction of the module begins, and as it ends.
    std::span<const Flow> before(const Instruction& instruction) const {
        return steps_[&instruction - first_].before;
    }
    std::span<const Flow> after(const Instruction& instruction) const {
        return steps_[&instruction - first_].after;
    }
    /// `ends`, and all that may flow to them without passing through one of `stops`.
    Ids leading_to(Ids ends, const Ids& stops) const;

private:
    struct Step {
        std::vector<Flow> before;
        std::vector<Flow> after;
    };
    Step read(const Instruction& instruction, Id function);
    Step read_call(const Instruction& call);
    Flow store(Id pointer, Id value) const;

    const Instruction* first_;
    std::vector<Step> steps_;
    Ids holders_;
    Ids loaded_locals_;
    std::unordered_map<Id, Id> wholes_;                  ///< Of each pointer to a part.
    std::unordered_map<Id, std::vector<Id>> parameters_; ///< Of each function.
};

} // namespace afterglow::render
