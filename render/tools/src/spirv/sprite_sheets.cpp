#include "spirv/sprite_sheets.hpp"

#include "spirv/data_flow.hpp"
#include "spirv/inputs.hpp"

namespace afterglow::render {
namespace {

class SheetWriter {
public:
    SheetWriter(SpirvModule& module, Id sprite)
        : module_(module), code_(module), parameters_(module.parameters()), sprite_(sprite) {
        for (const auto& [op, operands] : module.instructions)
            if (op == spv::OpLoad)
                sampled_.insert(operands[2]);
        const DataFlow flow(module);
        const Id sheet = parameters_[sprite][0];
        sampled_ = flow.leading_to(sampled_, {sheet});
        drawn_ = flow.leading_to({sheet}, {});
        drawn_.erase(sheet);
    }

    void run(const PassSource& pass, const ScriptNames& script) {
        for (const Instruction& instruction : module_.instructions) {
            if (instruction.op == spv::OpFunction)
                code_.keep(widened_function(instruction));
            else if (instruction.op == spv::OpFunctionCall)
                code_.keep(widened_call(instruction));
            else
                code_.keep(instruction);
            if (instruction.op == spv::OpFunctionParameter &&
                drawn_.contains(instruction.operands[1]))
                add_parameters(instruction.operands[1]);
            if (instruction.op == spv::OpVariable && drawn_.contains(instruction.operands[1]))
                add_global(instruction.operands[1], pass, script);
        }
        code_.finish();
        module_.decorate(decorations_);
    }

private:
    struct Sheet {
        Id sampler = 0;
        Id is_smooth = 0;
    };

    void add_global(Id sampler, const PassSource& pass, const ScriptNames& script) {
        const bool smooth = is_smooth_image(module_.names[sampler], pass, script);
        Sheet& sheet = sheets_[sampler];
        sheet = {sampler,
                 code_.declare(smooth ? spv::OpConstantTrue : spv::OpConstantFalse, truth_, {})};
        if (smooth) {
            sheet.sampler = code_.declare(spv::OpVariable, code_.type_of(sampler),
                                          {spv::StorageClassUniformConstant});
            module_.names[sheet.sampler] = std::string(sheet_prefix) + module_.names[sampler];
            decorations_.push_back(
                {spv::OpDecorate, {sheet.sampler, spv::DecorationDescriptorSet, 0}});
            decorations_.push_back(
                {spv::OpDecorate, {sheet.sampler, spv::DecorationBinding, first_input_binding}});
        }
    }

    void add_parameters(Id sampler) {
        sheets_[sampler] = {code_.add(spv::OpFunctionParameter, code_.type_of(sampler), {}),
                            code_.add(spv::OpFunctionParameter, truth_, {})};
    }

    Instruction widened_function(Instruction function) {
        std::vector<Id> types = {function.operands[0]};
        for (const Id parameter : parameters_[function.operands[1]]) {
            types.push_back(code_.type_of(parameter));
            if (drawn_.contains(parameter))
                types.insert(types.end(), {code_.type_of(parameter), truth_});
        }
        function.operands[3] = code_.declare_type(spv::OpTypeFunction, types);
        return function;
    }

    Instruction widened_call(Instruction call) {
        std::vector<Id>& operands = call.operands;
        if (operands[2] == sprite_) {
            const Sheet sheet = sheets_.at(operands[3]);
            operands[3] = sheet.sampler;
            operands[4] = sheet.is_smooth;
        }
        auto argument = operands.begin() + 3;
        for (const Id parameter : parameters_[operands[2]]) {
            if (drawn_.contains(parameter)) {
                const Sheet sheet = sheets_.at(*argument);
                if (!sampled_.contains(parameter))
                    *argument = sheet.sampler;
                argument = operands.insert(argument + 1, {sheet.sampler, sheet.is_smooth}) + 1;
            }
            ++argument;
        }
        return call;
    }

    SpirvModule& module_;
    CodeWriter code_;
    std::unordered_map<Id, std::vector<Id>> parameters_;
    Id sprite_;
    Id truth_ = code_.declare_type(spv::OpTypeBool, {});
    Ids drawn_;   ///< The samplers, global or passed, that lead to `sprite`.
    Ids sampled_; ///< Those that are read in any other way.
    std::map<Id, Sheet> sheets_;
    std::vector<Instruction> decorations_;
};

} // namespace

void pass_sprite_sheets(SpirvModule& module, const PassSource& pass, const ScriptNames& script) {
    for (const auto& [id, name] : module.names)
        if (name.starts_with("ag_sprite("))
            return SheetWriter(module, id).run(pass, script);
}

} // namespace afterglow::render
