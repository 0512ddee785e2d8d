#include "shader/pass_inputs.hpp"

#include "shader/naming.hpp"

namespace afterglow::render {
namespace {

Input script_image(std::string_view name, Compilation& compilation) {
    const std::vector<NamedImage>& offered = compilation.script.images;
    const auto image = std::ranges::find(offered, name, &NamedImage::name);
    if (image == offered.end())
        return {};
    std::vector<NamedImage>& needed = compilation.needs.images;
    const auto index = static_cast<std::uint32_t>(
        std::ranges::find(needed, name, &NamedImage::name) - needed.begin());
    if (index == needed.size())
        needed.push_back({image->name, nullptr, image->smooth, image->repeats});
    return {InputKind::texture, first_image_texture + index,
            image->smooth ? Filter::mipmap : Filter::nearest,
            image->repeats ? Wrap::repeat : Wrap::clamp};
}

} // namespace

Input input_named(std::string_view name, const PassSource& pass, Compilation& compilation) {
    if (name == "ag_previous")
        return {InputKind::target, pass.target};
    if (name == "ag_world_color")
        return {InputKind::world_color, 0, Filter::nearest};
    if (name == "ag_world_depth")
        return {InputKind::world_depth, 0, Filter::nearest};
    if (name == "ag_minimap")
        return {InputKind::texture, minimap_texture, Filter::nearest, Wrap::repeat};
    if (name.starts_with("iChannel"))
        return pass.channels[name.back() - '0'];
    return script_image(name.substr(user_prefix.size()), compilation);
}

} // namespace afterglow::render
