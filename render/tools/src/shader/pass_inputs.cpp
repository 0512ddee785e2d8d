#include "shader/pass_inputs.hpp"

#include "shader/naming.hpp"
#include "shader/sprite_samplers.hpp"

namespace afterglow::render {
namespace {

/// Its place in Frame::textures.
std::uint32_t need_image(const ImageNeed& need, Compilation& compilation) {
    std::vector<ImageNeed>& needed = compilation.needs.images;
    const auto is_same = [&](const ImageNeed& other) {
        return other.source.name == need.source.name && other.source.image == need.source.image &&
               other.premultiplied == need.premultiplied;
    };
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find_if(needed, is_same) - needed.begin());
    if (index == needed.size())
        needed.push_back(need);
    return first_image_texture + index;
}

Input script_image(std::string_view name, bool premultiplied, Compilation& compilation) {
    const std::vector<NamedImage>& offered = compilation.script.images;
    const auto image = std::ranges::find(offered, name, &NamedImage::name);
    if (image == offered.end())
        return {};
    const ImageNeed need{{image->name, nullptr, image->smooth, image->repeats}, premultiplied};
    return {InputKind::texture, need_image(need, compilation),
            image->smooth ? Filter::mipmap : Filter::nearest,
            image->repeats && !premultiplied ? Wrap::repeat : Wrap::clamp};
}

Input premultiplied_image(std::string_view name, const PassSource& pass, Compilation& compilation) {
    if (std::ranges::count(channel_names, name) == 0)
        return script_image(name, true, compilation);
    const std::uint32_t texture = pass.channels[name.back() - '0'].index;
    const ImageNeed need{compilation.needs.images[texture - first_image_texture].source, true};
    return {InputKind::texture, need_image(need, compilation), Filter::mipmap};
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
    if (name.starts_with(premultiplied_prefix))
        return premultiplied_image(name.substr(premultiplied_prefix.size()), pass, compilation);
    return script_image(name.substr(user_prefix.size()), false, compilation);
}

} // namespace afterglow::render
