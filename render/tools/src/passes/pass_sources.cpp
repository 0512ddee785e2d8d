#include "passes/pass_sources.hpp"
#include "afterglow/render/image_files.hpp"

#include <fmt/core.h>

#include <map>

namespace afterglow::render {
namespace {

using namespace glsl;

bool names_a_pass(const ChannelLine& line) {
    return !line.file.empty() && !is_built_in_channel(line.file) &&
           lower_extension(line.file) != ".png";
}

/// Runs `action`, and blames the line for any Error that has no line of its own.
template <typename Action>
auto on_behalf_of(const ChannelLine& line, const Sources& sources, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error(error.at(sources.locate(line.cause.place)));
    }
}

void apply_options(const ChannelLine& line, const Sources& sources, Input& input) {
    for (const Token& option : line.options) {
        if (option == "nearest")
            input.filter = Filter::nearest;
        else if (option == "linear")
            input.filter = Filter::linear;
        else if (option == "mipmap")
            input.filter = Filter::mipmap;
        else if (option == "clamp" || option == "repeat")
            input.wrap = option == "clamp" ? Wrap::clamp : Wrap::repeat;
        else
            throw sources.error(option, fmt::format("a channel has no option `{}`", option.text),
                                "they are nearest, linear, mipmap, clamp and repeat");
    }
}

using PassesByFile = std::map<std::string, PassSource>;

void read_with_buffers(Part part, PassesByFile& passes, Compilation& compilation) {
    PassSource& pass = passes[part.file];
    pass.file = part.file;
    pass.unit = preprocess(compilation.sources, compilation.files, {std::move(part)});
    for (const ChannelLine& line : pass.unit.channels) {
        if (!names_a_pass(line) || passes.contains(line.file))
            continue;
        Part buffer = on_behalf_of(line, compilation.sources, [&] {
            if (passes.size() == max_targets)
                throw Error(fmt::format("a shader may have at most {} buffers", max_targets - 1));
            return read_part(compilation.sources, compilation.files, line.file);
        });
        read_with_buffers(std::move(buffer), passes, compilation);
    }
}

void connect_channels(PassSource& pass, const PassesByFile& passes, Compilation& compilation) {
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const ChannelLine& line = pass.unit.channels[channel];
        Input& input = pass.channels[channel];
        if (names_a_pass(line))
            input = {InputKind::target, passes.at(line.file).target};
        else if (line.file == "self" || (line.file.empty() && channel == 0))
            input = {InputKind::target, pass.target};
        else if (line.file == "keyboard")
            input = {InputKind::texture, keyboard_texture, Filter::nearest};
        else if (!line.file.empty())
            input = on_behalf_of(line, compilation.sources,
                                 [&] { return image_input(line.file, compilation); });
        apply_options(line, compilation.sources, input);
    }
}

} // namespace

bool PassSource::mentions(std::string_view name) const {
    return std::ranges::any_of(
        unit.tokens, [&](const Token& token) { return token == name; });
}

bool PassSource::reads_itself() const {
    return mentions("ag_discarded") || (unit.includes_library && mentions("previous"));
}

bool PassSource::uses_mipmaps() const {
    return std::ranges::count(channels, Filter::mipmap, &Input::filter) > 0;
}

bool PassSource::takes_derivatives() const {
    return uses_mipmaps() || mentions("dFdx") || mentions("dFdy") || mentions("fwidth");
}

bool PassSource::samples_target(std::uint32_t wanted) const {
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const Input& input = channels[channel];
        if (input.kind == InputKind::target && input.index == wanted &&
            mentions(channel_names[channel]))
            return true;
    }
    return target == wanted && reads_itself();
}

Input image_input(const std::string& file, Compilation& compilation, RowOrder order) {
    std::vector<ImageNeed>& images = compilation.needs.images;
    compilation.image_files.push_back(file);
    images.push_back({{.image = load_image(compilation.files, file, order)}});
    return {InputKind::texture,
            first_image_texture + static_cast<std::uint32_t>(images.size() - 1)};
}

std::vector<PassSource> read_glsl_passes(glsl::Part picture, Compilation& compilation) {
    const std::string picture_file = picture.file;
    PassesByFile passes;
    read_with_buffers(std::move(picture), passes, compilation);
    std::uint32_t buffers = 0;
    for (auto& [file, pass] : passes)
        pass.target = file == picture_file ? picture_target : ++buffers;
    for (auto& [file, pass] : passes)
        connect_channels(pass, passes, compilation);

    std::vector<PassSource> ordered(passes.size());
    for (auto& [file, pass] : passes)
        ordered[pass.target == picture_target ? buffers : pass.target - 1] = std::move(pass);
    return ordered;
}

} // namespace afterglow::render
