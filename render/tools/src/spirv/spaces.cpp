#include "spirv/spaces.hpp"

#include "spirv/data_flow.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace afterglow::render {
namespace {

/// What is divided by a value of `resolution` is in screen space.
enum Marks : std::uint8_t { no_space = 0, game_space = 1, screen_space = 2, resolution = 4 };
constexpr std::uint32_t any_space = game_space | screen_space;

struct Origin {
    std::string_view name; ///< Of a variable, or of a function as glslang spells it.
    Marks marks;
};

constexpr std::array<Origin, 4> origins = {{{"ag_in_game_space(vf2;", game_space},
                                            {"ag_in_screen_space(vf2;", screen_space},
                                            {"ag_in_no_space(vf2;", no_space},
                                            {"iResolution", resolution}}};

class SpaceTracker {
public:
    explicit SpaceTracker(SpirvModule& module) : module_(module), code_(module) {
        for (const Origin& origin : origins)
            if (const Id id = module.named(origin.name))
                origins_[id] = origin.marks;
    }

    void run() {
        if (question_ == 0)
            return;
        const DataFlow flow(module_);
        if (!choose_tracked(flow))
            return;

        for (const Instruction& instruction : module_.instructions) {
            for (const Flow& step : flow.before(instruction))
                follow(step, instruction, flow);
            if (is_question(instruction))
                code_.define(instruction,
                             is_in(screen_space, marks_of(instruction.operands[3], flow)));
            else
                code_.keep(instruction);
            for (const Flow& step : flow.after(instruction))
                follow(step, instruction, flow);
        }
        code_.finish();
    }

private:
    Id constant(std::uint32_t marks) { return code_.constant(word_, marks); }

    /// Whether it is a call of `ag_is_on_screen`.
    bool is_question(const Instruction& instruction) const {
        return instruction.op == spv::OpFunctionCall && instruction.operands[2] == question_;
    }

    /// Returns whether any question may be answered with yes.
    bool choose_tracked(const DataFlow& flow) {
        Ids asked;
        for (const Instruction& instruction : module_.instructions)
            if (is_question(instruction))
                asked.insert(instruction.operands[3]);
        Ids all_origins;
        for (const auto& [id, marks] : origins_)
            all_origins.insert(id);
        tracked_ = flow.leading_to(asked, all_origins);
        return std::ranges::any_of(origins_, [&](const auto& origin) {
            return origin.second >= screen_space && tracked_.contains(origin.first);
        });
    }

    /// GLSL has no recursion, so the shadow of a local or a parameter can be a global.
    Id shadow_variable(Id holder) {
        Id& variable = shadows_[holder];
        if (variable == 0) {
            constexpr std::uint32_t storage = spv::StorageClassPrivate;
            variable = code_.declare(spv::OpVariable,
                                     code_.declare_type(spv::OpTypePointer, {storage, word_}),
                                     {storage, constant(no_space)});
        }
        return variable;
    }

    Id marks_of(Id id, const DataFlow& flow) {
        if (const auto origin = origins_.find(id); origin != origins_.end())
            return constant(origin->second);
        if (flow.is_holder(id))
            return code_.add(spv::OpLoad, word_, {shadow_variable(id)});
        const auto shadow = shadows_.find(id);
        return shadow != shadows_.end() ? shadow->second : constant(no_space);
    }

    Id either(Id first, Id second) {
        if (first == constant(no_space) || first == second)
            return second;
        if (second == constant(no_space))
            return first;
        return code_.add(spv::OpBitwiseOr, word_, {first, second});
    }

    /// `a ? b : c` of vectors has its condition in every part.
    Id first_truth(Id condition) {
        const Instruction& type = code_.definition(code_.type_of(condition));
        return type.op == spv::OpTypeVector
                   ? code_.add(spv::OpCompositeExtract, type.operands[1], {condition, 0})
                   : condition;
    }

    Id is_in(Marks space, Id marks) {
        const Id spaces = code_.add(spv::OpBitwiseAnd, word_, {marks, constant(any_space)});
        return code_.add(spv::OpIEqual, truth_, {spaces, constant(space)});
    }

    /// Adds `screen_space` if the divisor has `resolution`, which is the next bit up.
    Id quotient_marks(Id marks, Id of_divisor) {
        const Id by = code_.add(spv::OpBitwiseAnd, word_, {of_divisor, constant(resolution)});
        static_assert(resolution >> 1 == screen_space);
        return either(marks, code_.add(spv::OpShiftRightLogical, word_, {by, constant(1)}));
    }

    bool picks_one_float(const Instruction& instruction) const {
        return instruction.op == spv::OpExtInst &&
               (instruction.operands[3] == GLSLstd450FMin ||
                instruction.operands[3] == GLSLstd450FMax) &&
               code_.definition(instruction.operands[0]).op == spv::OpTypeFloat;
    }

    /// `min` and `max` give the marks of what they pick, unless that is in no space, as a bound is.
    Id picked_marks(const Instruction& choice, Id of_both, const DataFlow& flow) {
        const Id first = choice.operands[4];
        const Id second = choice.operands[5];
        const Id picks_first = code_.add(
            choice.operands[3] == GLSLstd450FMin ? spv::OpFOrdLessThan : spv::OpFOrdGreaterThan,
            truth_, {first, second});
        const Id picked = code_.add(spv::OpSelect, word_,
                                    {picks_first, marks_of(first, flow), marks_of(second, flow)});
        return code_.add(spv::OpSelect, word_, {is_in(no_space, picked), of_both, picked});
    }

    void follow(const Flow& step, const Instruction& instruction, const DataFlow& flow) {
        if (!tracked_.contains(step.to) || origins_.contains(step.to))
            return;
        Id marks = constant(no_space);
        if (step.condition != 0) {
            marks = code_.add(spv::OpSelect, word_,
                              {first_truth(step.condition), marks_of(step.from[0], flow),
                               marks_of(step.from[1], flow)});
        } else {
            for (const Id from : step.from)
                marks = either(marks, marks_of(from, flow));
            if (instruction.op == spv::OpFDiv)
                marks = quotient_marks(marks, marks_of(step.from[1], flow));
            else if (picks_one_float(instruction))
                marks = picked_marks(instruction, marks, flow);
        }
        if (flow.is_holder(step.to))
            code_.keep({spv::OpStore, {shadow_variable(step.to), marks}});
        else
            shadows_[step.to] = marks;
    }

    SpirvModule& module_;
    CodeWriter code_;
    Id question_ = module_.named("ag_is_on_screen(f1;");
    std::unordered_map<Id, Marks> origins_;
    Ids tracked_;
    std::unordered_map<Id, Id> shadows_; ///< A variable for a holder, and a value for a value.
    Id word_ = code_.declare_type(spv::OpTypeInt, {32, 0});
    Id truth_ = code_.declare_type(spv::OpTypeBool, {});
};

} // namespace

void track_spaces(SpirvModule& module) {
    SpaceTracker(module).run();
}

} // namespace afterglow::render
