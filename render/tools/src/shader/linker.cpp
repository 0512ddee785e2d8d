#include "shader/linker.hpp"

#include "glsl/outline.hpp"
#include "shader/naming.hpp"
#include "shader/pass_inputs.hpp"
#include "shader/pool_loops.hpp"
#include "shader/sprite_samplers.hpp"
#include "wiring/uniforms.hpp"

#include <fmt/core.h>

#include <map>

namespace afterglow::embedded {
std::string_view pass_glsl();
std::string_view outputs_glsl();
std::string_view shadertoy_glsl();
std::string_view afterglow_glsl();
} // namespace afterglow::embedded

namespace afterglow::render {
namespace {

using namespace glsl;

/// A processor pays for each workgroup, and reads memory fastest along rows. Every Vulkan device
/// allows this many invocations.
constexpr Size software_group = {32, 4};

bool mentions(TokenSpan tokens, std::string_view name) {
    return std::ranges::any_of(
        tokens, [&](const Token& token) { return token == name; });
}

/// Whether the pass may sample `target` at any place.
bool filters_target(const PassSource& pass, std::uint32_t target) {
    const TokenSpan tokens = pass.unit.tokens;
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const Input& input = pass.channels[channel];
        if (input.kind == InputKind::target && input.index == target &&
            mentions(tokens, channel_names[channel]))
            return true;
    }
    return pass.target == target && pass.unit.includes_library && mentions(tokens, "previous");
}

bool fetches_own_target(const PassSource& pass) {
    return mentions(pass.unit.tokens, "ag_previous_here") ||
           mentions(pass.unit.tokens, "ag_discarded");
}

/// The name that a definition is known by. Empty for the uniform block and the like.
std::string_view defined_name(TokenSpan tokens, const Definition& definition) {
    const bool named =
        !definition.declarators.empty() && definition.declarators[0].role != Role::local;
    return named ? tokens[definition.declarators[0].name].text : "";
}

class Linker {
public:
    Linker(const PassSource& pass, const Names& samplers, Compilation& compilation)
        : pass_(pass), samplers_(samplers), compilation_(compilation),
          sources_(compilation.sources), user_(pass.unit.tokens), outline_(user_, sources_) {}

    LinkedPass run(bool keeps) {
        const Definition& main_image = find_main_image();
        const Device& device = compilation_.device;
        linked_.in_place = fetches_own_target(pass_) && !filters_target(pass_, pass_.target);
        linked_.packed = device.packed_images && pass_.target == picture_target;
        linked_.group = device.software ? software_group : Pass().group;
        const Tokens library = read_library(keeps);
        const Outline library_outline(library, sources_);
        const Tokens renamed = rename_user_names(user_, outline_, library_outline, sources_);
        Tokens program = other_overloads(library, library_outline);
        // Shadertoy declares mainImage ahead of the shader, so what stands above it may call it.
        append(program, main_image.of(renamed).first(main_image.body - main_image.begin));
        append(program, sources_.write(";"));
        append(program, renamed);

        Names used = {"main"};
        for (const Token& token : program)
            if (token.is_name())
                used.insert(token.text);
        const std::vector<bool> reached = library_outline.reach(used);
        TokenSpan entry_point;
        for (std::size_t index = 0; index < reached.size(); ++index) {
            const Definition& definition = library_outline.definitions()[index];
            const std::string_view name = defined_name(library, definition);
            if (name == "main")
                entry_point = definition.of(library);
            else if (reached[index] || name.empty())
                emit(definition.of(library), name);
            note_known(name);
        }
        append(linked_.tokens, program);
        append(linked_.tokens, entry_point);
        for (const Role role : {Role::global, Role::local, Role::parameter, Role::function})
            for (const std::string_view name : outline_.names(role))
                note_known(name);
        return std::move(linked_);
    }

private:
    const Definition* find_function(std::string_view name, std::string_view signature) const {
        const auto& definitions = outline_.definitions();
        const auto found = std::ranges::find_if(definitions, [&](const Definition& definition) {
            return definition.is_function() && definition.body != 0 &&
                   defined_name(user_, definition) == name &&
                   outline_.signature(definition) == signature;
        });
        return found != definitions.end() ? &*found : nullptr;
    }

    const Definition& find_main_image() const {
        if (const Definition* function = find_function("mainImage", "vec4,vec2,"))
            return *function;
        const auto named = std::ranges::find(user_, "mainImage", &Token::text);
        throw sources_.error(named != user_.end() ? *named : at(user_, 0),
                             "the shader has no function mainImage(out vec4, in vec2)",
                             "write void mainImage(out vec4 color, in vec2 fragCoord) { ... }");
    }

    std::string settings(bool keeps) {
        const bool shows = pass_.target == picture_target;
        const bool compute = compilation_.device.stage == Stage::compute;
        const bool mipmaps = std::ranges::count(pass_.channels, Filter::mipmap, &Input::filter) > 0;
        const bool derives = mipmaps || mentions(user_, "dFdx") || mentions(user_, "dFdy") ||
                             mentions(user_, "fwidth");
        linked_.uses_quads = compute && derives && compilation_.device.quad_operations;
        if (compute && derives && !linked_.uses_quads)
            compilation_.diagnostics.warning(sources_.locate({}),
                                             "this device has no derivatives, so they are all 0",
                                             "try --renderer gl");
        std::string text;
        const auto define = [&](std::string_view name, const auto& value) {
            text += fmt::format("#define AG_{} {}\n", name, value);
        };
        define("UNIFORMS", uniform_vectors(compilation_.needs));
        define("FLAT_UNIFORMS", compilation_.device.flat_uniforms ? flat_uniform_count : 0);
        define("COMPUTE", int{compute});
        define("GROUP_WIDTH", linked_.group.width);
        define("GROUP_HEIGHT", linked_.group.height);
        define("PACKED", int{linked_.packed});
        define("IN_PLACE", int{linked_.in_place});
        define("QUADS", int{linked_.uses_quads});
        define("MIPMAPS", int{mipmaps});
        define("SPRITES", int{mentions(user_, "sprite")});
        define("SHOWS", int{shows});
        define("KEEPS", int{keeps});
        define("DISCARDS", int{mentions(user_, "ag_discarded")});
        define("FINISHES", int{shows && pass_.unit.includes_library &&
                               find_function("finish", "vec4,vec2,") != nullptr});
        define("TARGET_FORMAT", shows ? "rgba16f" : "rgba32f");
        define("CHANNEL_SIZES", fmt::format("{}, {}, {}, {}", channel_size(0), channel_size(1),
                                            channel_size(2), channel_size(3)));
        return text;
    }

    std::string channel_size(std::size_t channel) const {
        const InputKind kind = pass_.channels[channel].kind;
        if (kind == InputKind::texture)
            return fmt::format("vec3(textureSize({}, 0), 1)", channel_names[channel]);
        return kind == InputKind::target ? "iResolution" : "vec3(0)";
    }

    /// The script's images, and samplers that the shader declares and nothing is bound to.
    std::string sampler_definitions() const {
        Names names = samplers_;
        for (const NamedImage& image : compilation_.script.images)
            if (is_identifier(image.name))
                names.insert(image.name);
        for (const Role role : {Role::global, Role::function, Role::structure})
            for (const std::string_view own : outline_.names(role))
                names.erase(own);
        std::string text;
        const auto define = [&](std::string_view prefix, const Names& all) {
            for (const std::string_view name : all)
                text += fmt::format("layout(binding = ag_binding) uniform sampler2D {}{};\n",
                                    prefix, name);
        };
        define(user_prefix, names);
        define(premultiplied_prefix, smooth_images(pass_, compilation_.script));
        return text;
    }

    Tokens read_library(bool keeps) {
        std::string text = settings(keeps);
        text.append(embedded::pass_glsl()).append(embedded::outputs_glsl());
        text.append(embedded::shadertoy_glsl());
        text += uniform_definitions(compilation_.needs, compilation_.device);
        if (pass_.unit.includes_library)
            text.append(embedded::afterglow_glsl()).append(pool_loop_definitions(compilation_));
        text += sampler_definitions();
        return preprocess(sources_, compilation_.files, {{sources_.read({}, std::move(text))}})
            .tokens;
    }

    /// A user's function hides only that one of ours which has the same parameters.
    Tokens other_overloads(TokenSpan library, const Outline& library_outline) {
        const Names own = outline_.names(Role::function);
        Tokens overloads;
        for (const Definition& definition : library_outline.definitions()) {
            const std::string_view name = defined_name(library, definition);
            if (!definition.is_function() || !own.contains(name) ||
                !library_names().contains(name) ||
                find_function(name, library_outline.signature(definition)) != nullptr)
                continue;
            const std::size_t copy = overloads.size();
            append(overloads, definition.of(library));
            overloads[copy + definition.declarators[0].name - definition.begin].text =
                sources_.keep(std::string(user_prefix).append(name));
        }
        return overloads;
    }

    void emit(TokenSpan definition, std::string_view name) {
        for (Token token : definition) {
            if (token == "ag_binding") {
                if (linked_.inputs.size() == max_inputs)
                    throw sources_.error(
                        at(user_, 0),
                        fmt::format("a pass may sample at most {} images", max_inputs));
                token.text =
                    sources_.keep(std::to_string(first_input_binding + linked_.inputs.size()));
                linked_.inputs.push_back(input_named(name, pass_, compilation_));
            }
            linked_.tokens.push_back(token);
        }
    }

    void note_known(std::string_view name) {
        if (name.starts_with(user_prefix))
            name.remove_prefix(user_prefix.size());
        if (!name.empty() && !name.starts_with("ag_"))
            linked_.known_names.emplace_back(name);
    }

    const PassSource& pass_;
    const Names& samplers_;
    Compilation& compilation_;
    Sources& sources_;
    TokenSpan user_;
    Outline outline_;
    LinkedPass linked_;
};

} // namespace

LinkedPass link_pass(const PassSource& pass, const glsl::Names& samplers, bool keeps,
                     Compilation& compilation) {
    return Linker(pass, samplers, compilation).run(keeps);
}

bool samples_target(const PassSource& pass, std::uint32_t target) {
    return filters_target(pass, target) || (pass.target == target && fetches_own_target(pass));
}

const glsl::Names& library_names() {
    struct Library {
        Sources sources;
        Names names = {"game", "each", "all_of", "finish"};

        Library() {
            const GameFiles no_files(std::map<std::string, std::string>{});
            const Part part{sources.read({}, std::string(embedded::afterglow_glsl()))};
            const Tokens tokens = preprocess(sources, no_files, {part}).tokens;
            const Outline outline(tokens, sources);
            names.merge(outline.names(Role::function));
            names.merge(outline.names(Role::global));
            std::erase_if(names, [](std::string_view name) { return name.starts_with("ag_"); });
        }
    };
    static const Library library;
    return library.names;
}

} // namespace afterglow::render
