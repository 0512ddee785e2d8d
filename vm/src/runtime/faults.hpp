// Builds the diagnostic of a fault, one call at a time as the stack unwinds.
#pragma once

#include "afterglow/vm/program.hpp"
#include "ir/module.hpp"

#include <deque>
#include <optional>

namespace afterglow::vm::runtime {

Diagnostic budget_fault();
/// For a use of `item`, which is no item of `pool` that may be used. `use` is such as "`.hp`".
Diagnostic item_fault(const Pool& pool, Slot item, std::string_view use);

class FaultReport {
public:
    /// For a fault that the host or a service raised, before its stack is added.
    void raise(Diagnostic diagnostic) { diagnostic_ = std::move(diagnostic); }
    bool is_raised() const { return diagnostic_.has_value(); }
    /// Adds the calls that were in progress at `site`, given the values of its witnesses.
    void add_site(const Program& program, const std::vector<ir::Site>& sites, std::uint32_t site,
                  std::span<const float> witnesses);
    /// The fault, if there was one. Leaves this report empty.
    std::optional<Diagnostic> take(const Program& program, const Strings& strings);

private:
    struct Frame {
        std::uint32_t function = 0;
        Place place = 0;
        std::vector<float> arguments;
    };

    std::optional<Diagnostic> diagnostic_;
    std::deque<Frame> frames_; ///< The innermost and the outermost.
    std::size_t omitted_ = 0;
};

} // namespace afterglow::vm::runtime
