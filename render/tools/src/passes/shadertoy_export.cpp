// Reads the JSON that Shadertoy's export button and its web API give. The two differ in their
// wrapping and in a few keys.
#include "afterglow/core/whole_file.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "passes/pass_sources.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace afterglow::render {
namespace {

using Json = nlohmann::json;

const Json& member_of(const Json& object, const char* key) {
    static const Json absent;
    const auto found = object.find(key);
    return found != object.end() ? *found : absent;
}

/// A string, or a number as a string, under either of two keys.
std::string text_of(const Json& object, const char* key, const char* other_key = "") {
    const Json& value = member_of(object, object.contains(key) ? key : other_key);
    if (value.is_string())
        return value.get<std::string>();
    return value.is_number() ? value.dump() : std::string();
}

const Json& first_of(const Json& list) {
    return list.is_array() && !list.empty() ? list.front() : list;
}

/// A texture is upright unless its VFlip box is off. Exports write that as a string.
RowOrder row_order_of(const Json& input) {
    const Json& flips = member_of(member_of(input, "sampler"), "vflip");
    return flips == "false" || flips == false ? RowOrder::top_first : RowOrder::bottom_first;
}

class ExportReader {
public:
    ExportReader(const std::string& file, Compilation& compilation)
        : file_(file), shown_name_(compilation.files.display_name(file)),
          compilation_(compilation) {}

    std::vector<PassSource> run() {
        const Json root = parse();
        sort_tabs(find_tabs(root));
        std::vector<PassSource> passes;
        for (std::uint32_t index = 0; index < buffers_.size(); ++index)
            passes.push_back(read_pass(*buffers_[index], index + 1));
        passes.push_back(read_pass(*image_, picture_target));
        return passes;
    }

private:
    Json parse() const {
        const std::string text = compilation_.files.read_text(file_, max_shader_file_bytes);
        try {
            return Json::parse(text);
        } catch (const Json::parse_error& error) {
            throw Error(locate(shown_name_, text, error.byte - 1), "this is not valid JSON");
        } catch (const Json::exception& error) {
            throw failure(fmt::format("this is not valid JSON: {}", error.what()));
        }
    }

    const Json& find_tabs(const Json& root) const {
        const Json* shader = &first_of(root);
        for (const char* wrapper : {"shaders", "Shader"})
            if (shader->contains(wrapper))
                shader = &first_of(member_of(*shader, wrapper));
        const Json& tabs = member_of(*shader, "renderpass");
        if (!tabs.is_array())
            throw failure("this is not a Shadertoy export: it has no list `renderpass`");
        return tabs;
    }

    void sort_tabs(const Json& tabs) {
        for (const Json& tab : tabs) {
            const std::string type = text_of(tab, "type");
            if (type == "image")
                image_ = &tab;
            else if (type == "common")
                common_ = &tab;
            else if (type == "buffer")
                buffers_.push_back(&tab);
            else
                warn(fmt::format("the {} tab is not supported, and is left out", type));
        }
        if (image_ == nullptr)
            throw failure("this export has no Image tab");
        if (buffers_.size() >= max_targets)
            throw failure(fmt::format("a shader may have at most {} buffers", max_targets - 1));
        // By the last letter alone, since older exports say "Buf A" for "Buffer A".
        std::ranges::stable_sort(buffers_, {}, [](const Json* tab) {
            const std::string name = text_of(*tab, "name");
            return name.empty() ? ' ' : name.back();
        });
    }

    static std::string tab_name(const Json& tab) {
        const std::string name = text_of(tab, "name");
        return name.empty() ? text_of(tab, "type") : name;
    }

    glsl::Part read_code(const Json& tab) {
        const std::string name = fmt::format("{} ({})", shown_name_, tab_name(tab));
        return {compilation_.sources.read(name, clean_text(text_of(tab, "code"), name)), file_};
    }

    PassSource read_pass(const Json& tab, std::uint32_t target) {
        std::vector<glsl::Part> parts;
        if (common_ != nullptr)
            parts.push_back(read_code(*common_));
        parts.push_back(read_code(tab));
        PassSource pass{.unit =
                            preprocess(compilation_.sources, compilation_.files, std::move(parts)),
                        .target = target};
        for (const Json& input : member_of(tab, "inputs")) {
            const std::string channel = text_of(input, "channel");
            if (channel.size() != 1 || channel < "0" || channel > "3")
                throw failure(
                    fmt::format("an input of {} has no channel from 0 to 3", tab_name(tab)));
            pass.channels[channel[0] - '0'] =
                read_input(input, fmt::format("iChannel{} of {}", channel, tab_name(tab)));
        }
        return pass;
    }

    Input read_input(const Json& description, const std::string& whose) {
        Input input = find_source(description, whose);
        const Json& sampler = member_of(description, "sampler");
        const std::string filter = text_of(sampler, "filter");
        if (filter == "nearest" || filter == "mipmap")
            input.filter = filter == "nearest" ? Filter::nearest : Filter::mipmap;
        input.wrap = text_of(sampler, "wrap") == "repeat" ? Wrap::repeat : Wrap::clamp;
        return input;
    }

    Input find_source(const Json& description, const std::string& whose) {
        const std::string type = text_of(description, "type", "ctype");
        if (type == "buffer")
            return find_buffer(text_of(description, "id"));
        if (type == "keyboard")
            return {InputKind::texture, keyboard_texture};
        const std::string message =
            fmt::format("{} is a {} input, which Afterglow cannot supply", whose, type);
        // These make sense as silence.
        if (type == "music" || type == "musicstream" || type == "mic") {
            warn(message + "; it reads as black");
            return {};
        }
        std::string hint = "remove the input from the file to run the shader with black there";
        if (type == "texture") {
            const std::filesystem::path path = text_of(description, "filepath", "src");
            const std::string stand_in = name_beside(file_, path.stem().string() + ".png");
            if (compilation_.files.exists(stand_in))
                return image_input(stand_in, compilation_, row_order_of(description));
            hint =
                fmt::format("save the picture {} beside this file as {}", path.string(), stand_in);
        }
        compilation_.diagnostics.error({.file = shown_name_}, message, hint);
        return {};
    }

    /// Shadertoy lets a channel name a buffer that has no tab.
    Input find_buffer(const std::string& id) const {
        for (std::uint32_t index = 0; index < buffers_.size(); ++index)
            if (text_of(first_of(member_of(*buffers_[index], "outputs")), "id") == id)
                return {InputKind::target, index + 1};
        return {};
    }

    Error failure(std::string message) const {
        return {Location{.file = shown_name_}, std::move(message)};
    }

    void warn(std::string message) {
        compilation_.diagnostics.warning({.file = shown_name_}, std::move(message));
    }

    const std::string& file_;
    std::string shown_name_;
    Compilation& compilation_;
    const Json* image_ = nullptr;
    const Json* common_ = nullptr;
    std::vector<const Json*> buffers_;
};

} // namespace

std::vector<PassSource> read_exported_passes(const std::string& file, Compilation& compilation) {
    return ExportReader(file, compilation).run();
}

} // namespace afterglow::render
