#include "inspect/verify_ir.hpp"

#include "afterglow/vm/inspect.hpp"
#include "bytecode/operations.hpp"
#include "inspect/dump.hpp"
#include "ir/flow.hpp"
#include "pipeline/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace afterglow::vm::inspect {
namespace {

using namespace ir;

constexpr std::array opcode_signatures = {
#define AFTERGLOW_OPCODE(name, behaviour, signatures) std::string_view(" " signatures " "),
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

/// The instructions that end a block. The n-th gives it n successors.
constexpr std::array terminators = {Opcode::leave, Opcode::jump, Opcode::branch};

/// Each step takes for granted only what those before it have checked.
class Verifier {
public:
    Verifier(const Module& module, const ir::Function& function)
        : module_(module), function_(function), block_positions_(function.blocks.size(), none),
          value_positions_(function.values.size(), none) {}

    void run() {
        require(!function_.order.empty(), "a function must have a block");
        for (std::uint32_t position = 0; position < function_.order.size(); ++position) {
            block_ = function_.order[position];
            require(block_ < function_.blocks.size() && block_positions_[block_] == none,
                    "a block must exist, and be in the order once");
            block_positions_[block_] = position;
            check_layout(function_.blocks[block_]);
        }
        for (const BlockId block : function_.order)
            check_edges(enter(block));
        const Flow flow(function_);
        for (const Loop& loop : flow.loops())
            for (const BlockId block : blocks_of(function_, loop)) {
                enter(block);
                require(flow.dominates(loop.header, block),
                        "a loop must be entered only by its header");
            }
        for (const BlockId block : function_.order) {
            for (const Value value : enter(block).code) {
                value_ = value;
                const Instruction& instruction = function_[value];
                check_site(instruction);
                check_operands(instruction, flow);
                check_signature(instruction);
                check_immediate(instruction);
                check_constant_operand(instruction);
            }
        }
    }

private:
    void require(bool holds, std::string_view rule) const {
        if (!holds) {
            throw std::logic_error(value_ == none
                                       ? fmt::format("b{}: {}", block_, rule)
                                       : fmt::format("b{}, v{} ({}): {}", block_, value_,
                                                     opcode_name(function_[value_].opcode), rule));
        }
    }

    const Block& enter(BlockId block) {
        block_ = block;
        return function_.blocks[block];
    }

    bool is_in_order(BlockId block) const {
        return block < block_positions_.size() && block_positions_[block] != none;
    }

    void check_layout(const Block& block) {
        require(!block.code.empty(), "a block must end with a jump, a branch or a leave");
        bool is_past_phis = false;
        for (std::uint32_t position = 0; position < block.code.size(); ++position) {
            const Value value = block.code[position];
            require(value < function_.values.size() && value_positions_[value] == none,
                    "an instruction must exist, and be in one place");
            value_positions_[value] = position;
            value_ = value;
            const Instruction& instruction = function_[value];
            require(instruction.block == block_, "an instruction must name the block it is in");
            require(instruction.opcode != Opcode::phi || !is_past_phis, "phis must come first");
            is_past_phis = instruction.opcode != Opcode::phi;
            const auto ending = std::ranges::find(terminators, instruction.opcode);
            const bool ends = ending != terminators.end();
            require(ends == (position + 1 == block.code.size()),
                    "a block must end with a jump, a branch or a leave, and have no other");
            require(!ends || ending - terminators.begin() == std::ssize(block.successors),
                    "a block must have the successors that its last instruction needs");
        }
        value_ = none;
    }

    void check_edges(const Block& block) const {
        for (const BlockId to : block.successors) {
            require(is_in_order(to) &&
                        std::ranges::count(function_.blocks[to].predecessors, block_) == 1,
                    "each successor must list the block among its predecessors, once");
            require(block.successors.size() == 1 || function_.blocks[to].predecessors.size() == 1,
                    "a successor of a branch must have no other predecessor");
        }
        require(block.predecessors.empty() == (block_ == function_.order.front()),
                "the first block, and no other, must have no predecessor");
        for (std::size_t index = 0; index < block.predecessors.size(); ++index) {
            const BlockId from = block.predecessors[index];
            require(is_in_order(from) &&
                        std::ranges::count(function_.blocks[from].successors, block_) == 1,
                    "each predecessor must list the block among its successors, once");
            const bool may_repeat = block.repeats && block.predecessors.size() == 2 && index == 1;
            require(may_repeat || block_positions_[from] < block_positions_[block_],
                    "a block must follow its predecessors, but for the latch of its loop");
        }
    }

    void check_site(const Instruction& instruction) const {
        require(instruction.witnesses <= instruction.operands.size(), "witnesses must be operands");
        require(instruction.promoted_to == none ||
                    (instruction.opcode == Opcode::store &&
                     instruction.promoted_to < function_.locals.size()),
                "only a store may be promoted, and only to a local");
        if (may_fault(instruction.opcode)) {
            require(instruction.site < module_.sites.size(), "what may fault must have a site");
            const Fault fault = module_.sites[instruction.site].fault;
            require((fault == Fault::call) == calls_out(instruction.opcode) &&
                        (fault == Fault::budget) == (instruction.opcode == Opcode::spend),
                    "a site must be for the kind of fault that its instruction has");
        } else {
            require(instruction.site == none && instruction.witnesses == 0,
                    "what cannot fault must have no site and no witness");
        }
    }

    void check_operands(const Instruction& user, const Flow& flow) const {
        const std::vector<BlockId>& predecessors = function_.blocks[block_].predecessors;
        const bool is_phi = user.opcode == Opcode::phi;
        require(!is_phi || user.operands.size() == predecessors.size(),
                "a phi must have an operand for each predecessor");
        for (std::size_t index = 0; index < user.operands.size(); ++index) {
            const Value operand = user.operands[index];
            require(operand < function_.values.size() && function_[operand].type != Type::nothing,
                    "an operand must be a value");
            const Instruction& definition = function_[operand];
            require(!is_phi || definition.type == user.type, "a phi's operands must have its type");
            require(index < user.inputs().size() || !is_wide(definition.type),
                    "a witness must not be wide");
            if (definition.is_constant() || definition.opcode == Opcode::lane_numbers)
                continue;
            require(value_positions_[operand] != none, "an operand must be in a block");
            // A phi uses each operand at the end of the predecessor that it comes from.
            require(!is_phi && definition.block == block_
                        ? value_positions_[operand] < value_positions_[value_]
                        : flow.dominates(definition.block, is_phi ? predecessors[index] : block_),
                    "a definition must dominate its uses");
        }
    }

    void check_signature(const Instruction& instruction) const {
        constexpr std::array letters = {"", "n", "i", "N", "I", "l"};
        std::string signature;
        for (const Value input : instruction.inputs())
            signature += letters[static_cast<std::size_t>(function_[input].type)];
        (signature += '>') += letters[static_cast<std::size_t>(instruction.type)];
        const std::string_view allowed =
            opcode_signatures[static_cast<std::size_t>(instruction.opcode)];
        if (allowed != " * " && allowed.find(" " + signature + " ") == std::string_view::npos)
            require(false, fmt::format("the opcode has no signature {}", signature));

        const Condition condition = instruction.condition;
        const Type compared = input_type(instruction, 0);
        require(condition < Condition::below || compared == Type::integer,
                "only scalar integers may be compared as unsigned");
        require(compared != Type::wide_integer || condition == Condition::less ||
                    condition == Condition::equal,
                "wide integers may be compared only by `<` and `==`");
        require(instruction.opcode != Opcode::leave || compared == function_.result,
                "a function must return its own type");
    }

    Type input_type(const Instruction& instruction, std::size_t index) const {
        return index < instruction.inputs().size() ? function_[instruction.operands[index]].type
                                                   : Type::nothing;
    }

    void check_immediate(const Instruction& instruction) const {
        const std::uint32_t number = instruction.immediate;
        const std::span<const Value> inputs = instruction.inputs();
        const auto type_of = [&](Value value) { return function_[value].type; };
        if (names_region(instruction.opcode)) {
            require(number < module_.regions.size(), "the region must exist");
            const Type cells =
                instruction.type == Type::nothing ? input_type(instruction, 1) : instruction.type;
            require(instruction.opcode == Opcode::touch ||
                        narrowed(cells) == module_.regions[number].type,
                    "an access must have the type of its region");
        } else if (instruction.opcode == Opcode::call) {
            require(
                number < module_.functions.size() &&
                    module_.functions[number].result == instruction.type &&
                    std::ranges::equal(inputs, module_.functions[number].parameters, {}, type_of),
                "a call must have the types of its function");
        } else if (calls_out(instruction.opcode)) {
            require(number < module_.requests.size() &&
                        module_.requests[number].arguments == inputs.size() &&
                        std::ranges::none_of(inputs, is_wide, type_of),
                    "a request must be given its arguments, none of them wide");
        } else if (instruction.opcode == Opcode::parameter) {
            require(block_ == function_.order.front() && number < function_.parameters.size() &&
                        function_.parameters[number] == instruction.type,
                    "a parameter must be one of the function's, in its first block");
        } else if (instruction.opcode == Opcode::maths) {
            require(number < bytecode::operations.size() &&
                        bytecode::operations[number].operands +
                                (is_wide(instruction.type) ? 1U : 0U) ==
                            inputs.size(),
                    "a maths function must be given its arguments");
        } else if (instruction.opcode == Opcode::extract) {
            require(number < lanes, "the lane must exist");
        }
    }

    void check_constant_operand(const Instruction& instruction) const {
        const Opcode opcode = instruction.opcode;
        const bool divides =
            (opcode == Opcode::divide || opcode == Opcode::modulo) && is_integer(instruction.type);
        if (divides || is_shift(opcode)) {
            const Instruction& b = function_[instruction.operands[1]];
            require(b.is_constant() && (divides ? b.integer() > 0 : b.immediate < 32),
                    "an integer may be divided or shifted only by a constant that is in range");
        }
    }

    const Module& module_;
    const ir::Function& function_;
    std::vector<std::uint32_t> block_positions_; ///< In the function's order.
    std::vector<std::uint32_t> value_positions_; ///< Each within its block.
    BlockId block_ = 0;                          ///< This and the next are what is being checked.
    Value value_ = none;
};

} // namespace

void verify_function(const Module& module, const ir::Function& function) {
    Verifier(module, function).run();
}

} // namespace afterglow::vm::inspect

namespace afterglow::vm {

void verify_passes(const Program& program, const Host& host) {
    const auto verify = [&](std::string_view pass, const ir::Module& module,
                            const ir::Function& function) {
        try {
            inspect::verify_function(module, function);
        } catch (const std::logic_error& broken) {
            throw std::logic_error(fmt::format("the IR is broken after {}: {}\n{}", pass,
                                               broken.what(),
                                               inspect::dump(program, host, module, function)));
        }
    };
    for (const bool wide : {false, true})
        pipeline::build_module(program, host, {.target = {{.wide = wide}}, .after_pass = verify});
}

} // namespace afterglow::vm
