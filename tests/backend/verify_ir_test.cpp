// The verifier must turn down IR that breaks any one of its rules.
#include "backend/runs.hpp"
#include "inspect/verify_ir.hpp"
#include "pipeline/pipeline.hpp"
#include "support/catch.hpp"

#include <algorithm>

namespace afterglow::test {
namespace {

using vm::ir::Opcode;

/// An optimized tick with a loop, a branch, a check and a call, for a test to break.
struct SoundTick {
    SoundTick() { vm::inspect::verify_function(module, tick); }

    vm::ir::Value value_of(Opcode opcode) const {
        for (const vm::ir::BlockId block : tick.order)
            for (const vm::ir::Value value : tick.blocks[block].code)
                if (tick[value].opcode == opcode)
                    return value;
        throw std::logic_error("the tick has no such instruction");
    }
    vm::ir::Instruction& first(Opcode opcode) { return tick[value_of(opcode)]; }
    vm::ir::Block& block_of(Opcode opcode) { return tick.blocks[first(opcode).block]; }

    void check_breaks(const std::string& rule) const {
        CHECK_THROWS_WITH(vm::inspect::verify_function(module, tick), ContainsSubstring(rule));
    }

    std::shared_ptr<const vm::Program> program = compile_source(R"(array a[50];
fn count_down(n) { return n < 1 ? 0 : count_down(n - 1); }
for (let i = 0; i < 50; i += 1) if (a[a[i % 7]] > 2) a[i] = sqrt(a[i]); else note(count_down(i));)");
    vm::ir::Module module = vm::pipeline::build_module(*program, backend_host(), {});
    vm::ir::Function& tick = module.functions[module.top.tick];
};

} // namespace

TEST_CASE_METHOD(SoundTick, "the verifier finds broken blocks and edges") {
    SECTION("no terminator") {
        block_of(Opcode::store).code.pop_back();
        check_breaks("must end with a jump");
    }
    SECTION("a branch with one successor") {
        block_of(Opcode::branch).successors.pop_back();
        check_breaks("the successors that its last instruction needs");
    }
    SECTION("an edge that only one end knows") {
        block_of(Opcode::store).predecessors.clear();
        check_breaks("among its predecessors");
    }
    SECTION("blocks out of order") {
        std::swap(tick.order[1], tick.order[2]);
        check_breaks("must follow its predecessors");
    }
    SECTION("an instruction in the wrong block") {
        first(Opcode::sqrt).block = tick.order.front();
        check_breaks("must name the block");
    }
    SECTION("a phi after other code") {
        std::vector<vm::ir::Value>& code = block_of(Opcode::sqrt).code;
        code.insert(code.end() - 1,
                    tick.add({.opcode = Opcode::phi, .block = first(Opcode::sqrt).block}));
        check_breaks("phis must come first");
    }
    SECTION("a phi that lacks an operand") {
        first(Opcode::phi).operands.pop_back();
        check_breaks("an operand for each predecessor");
    }
}

TEST_CASE_METHOD(SoundTick, "the verifier finds uses that their definitions do not dominate") {
    SECTION("in one block") {
        first(Opcode::sqrt).operands[0] = value_of(Opcode::sqrt);
        check_breaks("must dominate");
    }
    SECTION("from the other arm of a branch") {
        first(Opcode::serve).operands[0] = value_of(Opcode::sqrt);
        check_breaks("must dominate");
    }
    SECTION("on the edge into a loop") {
        first(Opcode::phi).operands[0] = first(Opcode::phi).operands[1];
        check_breaks("must dominate");
    }
    SECTION("of an instruction that was removed") {
        const vm::ir::Value removed = value_of(Opcode::sqrt);
        std::erase(block_of(Opcode::sqrt).code, removed);
        check_breaks("must be in a block");
    }
}

TEST_CASE_METHOD(SoundTick, "the verifier finds wrong operands, types and sites") {
    SECTION("too few operands") {
        first(Opcode::store).operands.pop_back();
        check_breaks("no signature i>");
    }
    SECTION("an operand of the wrong type") {
        const vm::ir::Value one = tick.integer(1);
        first(Opcode::sqrt).operands[0] = one;
        check_breaks("no signature i>n");
    }
    SECTION("a leftover copy") {
        first(Opcode::sqrt).opcode = Opcode::copy;
        check_breaks("no signature");
    }
    SECTION("a region of the wrong type") {
        first(Opcode::store).immediate = module.generator;
        check_breaks("the type of its region");
    }
    SECTION("a call with the wrong arguments") {
        std::swap(first(Opcode::call).operands[0], first(Opcode::call).operands[1]);
        check_breaks("the types of its function");
    }
    SECTION("a divisor that is no constant") {
        first(Opcode::modulo).operands[1] = value_of(Opcode::phi);
        check_breaks("only by a constant");
    }
    SECTION("a check with no site") {
        first(Opcode::check).site = vm::ir::none;
        check_breaks("must have a site");
    }
    SECTION("a site of the wrong kind") {
        first(Opcode::check).site = first(Opcode::spend).site;
        check_breaks("the kind of fault");
    }
    SECTION("a store with a site") {
        first(Opcode::store).site = 0;
        check_breaks("must have no site");
    }
}

} // namespace afterglow::test
