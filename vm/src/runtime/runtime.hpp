// What running code calls on, whether it is interpreted or native: the host, the services, and the
// record of a fault. No exception leaves it while code runs.
#pragma once

#include "afterglow/vm/machine.hpp"
#include "runtime/faults.hpp"
#include "runtime/workspace.hpp"

#include <exception>

namespace afterglow::vm::runtime {

/// A module's functions, ready to run.
class Executable {
public:
    Executable() = default;
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    virtual ~Executable() = default;

    /// Runs an entry. Returns false if it stopped the tick.
    virtual bool run(std::uint32_t function, State& state) = 0;
};

class Runtime {
public:
    Runtime(std::shared_ptr<const Program> program, const Host& host, MachineOptions options,
            const ir::Module& module);

    Workspace& workspace() { return workspace_; }
    /// Returns a number for `unwind`.
    std::uint32_t add_exit(std::uint32_t site, std::vector<Witness> witnesses);

    void begin_tick(State& state, bool starts);
    /// Takes its arguments from the Exchange. Returns false if the tick is to stop.
    bool serve(std::uint32_t request) noexcept;
    /// Called by each function in turn, from the innermost, when the tick stops.
    void unwind(std::uint32_t exit) noexcept;
    /// Throws what the host threw, if that was no Error.
    TickResult end_tick();

private:
    struct Exit {
        std::uint32_t site = 0;
        std::vector<Witness> witnesses;
    };

    bool perform(const ir::Request& request, Call& call, Cell& result);
    void serve_rows(const ir::Request& request, Call& call, Cell& result);
    void warn_of_full_pool(std::uint32_t pool, Place place);

    std::shared_ptr<const Program> program_;
    const Host& host_;
    MachineOptions options_;
    std::vector<ir::Site> sites_;
    std::vector<ir::Request> requests_;
    std::vector<Exit> exits_;
    Workspace workspace_;
    std::vector<bool> warned_; ///< For each pool.

    State* state_ = nullptr;
    std::vector<float> rows_;
    std::vector<char> text_; ///< Scratch for strings and messages.
    bytecode::Text one_value_{{{.insertion = bytecode::Insertion::number}}, 1};
    FaultReport report_;
    std::exception_ptr exception_;
    bool quit_ = false;
};

} // namespace afterglow::vm::runtime
