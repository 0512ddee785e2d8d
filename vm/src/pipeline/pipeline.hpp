// From verified bytecode to the IR that a back end reads: which passes run, and in what order.
#pragma once

#include "afterglow/vm/program.hpp"
#include "ir/module.hpp"

#include <functional>

namespace afterglow::vm::pipeline {

/// What a code generator can take. The interpreter has no Target.
struct Target {
    bool wide = true;
    bool has_subtract_product = true;
};

struct Options {
    bool optimize = true;
    std::optional<Target> target;
    /// Is shown each function after it is lowered and after each pass, perhaps on another thread.
    std::function<void(std::string_view pass, const ir::Module&, const ir::Function&)> after_pass;
};

ir::Module build_module(const Program& program, const Host& host, const Options& options);

} // namespace afterglow::vm::pipeline
