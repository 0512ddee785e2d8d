#include "optimize/memory.hpp"

#include "ir/fold.hpp"

namespace afterglow::vm::optimize {

bool may_coincide(const ir::Function& function, ir::Value a, ir::Value b) {
    const ir::Offset first = ir::split_offset(function, a);
    const ir::Offset second = ir::split_offset(function, b);
    return first.base != second.base || first.offset == second.offset;
}

std::vector<ir::RegionSet> writes_of_loops(const ir::Module& module, const ir::Function& function,
                                           const ir::Flow& flow) {
    std::vector<ir::RegionSet> writes(flow.loops().size());
    for (const ir::BlockId block : function.order) {
        if (const std::uint32_t loop = flow.loop_of(block); loop != ir::none)
            for (const ir::Value value : function.blocks[block].code)
                module.add_writes(function[value], writes[loop]);
    }
    for (std::size_t loop = writes.size(); loop-- > 0;)
        if (const std::uint32_t parent = flow.loops()[loop].parent; parent != ir::none)
            writes[parent] |= writes[loop];
    return writes;
}

ir::Value clamped_index(const ir::Region& region, ir::Function& function, ir::BlockId block,
                        ir::Value index) {
    ir::Instruction clamp{
        .opcode = ir::Opcode::min_unsigned,
        .type = ir::Type::integer,
        .operands = {index, function.constant(ir::Type::integer, region.size - 1)}};
    const ir::Value known = ir::fold(function, clamp);
    return known != ir::none ? known : function.insert_last(block, std::move(clamp));
}

} // namespace afterglow::vm::optimize
