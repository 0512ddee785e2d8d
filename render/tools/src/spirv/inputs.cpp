#include "spirv/inputs.hpp"

#include "rewrite/naming.hpp"
#include "spirv/sprite_sheets.hpp"

#include <fmt/core.h>

namespace afterglow::render {
namespace {

const Input* find_channel(std::string_view sampler, const PassSource& pass) {
    return sampler.starts_with("iChannel") ? &pass.channels[sampler.back() - '0'] : nullptr;
}

const NamedImage* find_script_image(std::string_view sampler, const ScriptNames& script) {
    const auto image =
        std::ranges::find(script.images, sampler.substr(user_prefix.size()), &NamedImage::name);
    return image != script.images.end() ? &*image : nullptr;
}

Input input_named(std::string_view name, const PassSource& pass, Compilation& compilation) {
    const std::map<std::string_view, Input> engine_inputs = {
        {"ag_previous", {InputKind::target, pass.target}},
        {"ag_tiles", {InputKind::buffer, tile_buffer}},
        {"ag_items", {InputKind::buffer, item_buffer}},
        {"ag_cells", {InputKind::buffer, cell_buffer}},
        {"ag_world_color", {InputKind::world_color, 0, Filter::nearest}},
        {"ag_world_depth", {InputKind::world_depth, 0, Filter::nearest}},
        {"ag_minimap", {InputKind::texture, minimap_texture, Filter::nearest, Wrap::repeat}}};
    if (engine_inputs.contains(name))
        return engine_inputs.at(name);

    const bool sheet = name.starts_with(sheet_prefix);
    name.remove_prefix(sheet ? sheet_prefix.size() : 0);
    std::vector<ImageNeed>& needed = compilation.needs.images;
    if (const Input* channel = find_channel(name, pass)) {
        if (!sheet)
            return *channel;
        const ImageNeed need{needed[channel->index - first_image_texture].source, true};
        return {InputKind::texture, first_image_texture + find_or_add(needed, need),
                Filter::mipmap};
    }
    const NamedImage* image = find_script_image(name, compilation.script);
    if (image == nullptr)
        return {};
    const ImageNeed need{{image->name, nullptr, image->smooth, image->repeats}, sheet};
    return {InputKind::texture, first_image_texture + find_or_add(needed, need),
            image->smooth ? Filter::mipmap : Filter::nearest,
            image->repeats && !sheet ? Wrap::repeat : Wrap::clamp};
}

} // namespace

std::vector<Input> bind_inputs(SpirvModule& module, const PassSource& pass,
                               Compilation& compilation) {
    std::vector<Input> inputs;
    std::uint32_t images = 0;
    for (auto& [op, operands] : module.instructions) {
        if (op != spv::OpDecorate || operands[1] != spv::DecorationBinding ||
            operands[2] != first_input_binding)
            continue;
        operands[2] += static_cast<std::uint32_t>(inputs.size());
        const std::string& name = module.names[operands[0]];
        inputs.push_back(input_named(name, pass, compilation));
        const bool counts = inputs.back().kind != InputKind::buffer && name != "ag_previous";
        if (counts && ++images > max_pass_images)
            throw compilation.sources.error(
                glsl::at(pass.unit.tokens, 0),
                fmt::format("a pass may sample at most {} images", max_pass_images));
    }
    return inputs;
}

bool is_smooth_image(std::string_view sampler, const PassSource& pass, const ScriptNames& script) {
    if (const Input* channel = find_channel(sampler, pass))
        return channel->kind == InputKind::texture && channel->index >= first_image_texture &&
               channel->filter != Filter::nearest;
    const NamedImage* image = find_script_image(sampler, script);
    return image != nullptr && image->smooth;
}

} // namespace afterglow::render
