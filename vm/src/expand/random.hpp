// next_random as instructions of the IR, for one number or for eight.
//
// SplitMix64's state is a counter, and each number is a hash of it. So the n-th number from now can
// be computed without those before it, which is what gives each lane of a wide loop its own.
#pragma once

#include "ir/builder.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::expand {

/// 64 bits, either as a long integer or as two halves. Lanes have only 32 bits, so need the halves.
struct Bits {
    ir::Value high = ir::none;
    ir::Value low = ir::none;
    ir::Value whole = ir::none;
};

class Generator {
public:
    Generator(const ir::Module& module, ir::Builder& builder);

    /// The state that the generator would have after `draws` more numbers, which may be wide.
    Bits state_after(ir::Value draws);
    /// The number that is drawn in reaching `state`.
    ir::Value number_at(Bits state);
    /// `state` must be whole.
    void set_state(Bits state);

private:
    ir::Value join(ir::Value high, ir::Value low);
    Bits product(Bits a, std::uint64_t factor);
    /// a ^ (a >> shift)
    Bits xorshift(Bits a, std::int32_t shift);

    std::uint32_t region_;
    ir::Builder& builder_;
};

} // namespace afterglow::vm::expand
