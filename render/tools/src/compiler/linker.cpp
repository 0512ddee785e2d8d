#include "compiler/linker.hpp"

#include "glsl/outline.hpp"
#include "rewrite/naming.hpp"
#include "rewrite/pool_loops.hpp"

#include <fmt/core.h>

#include <map>

namespace afterglow::embedded {
std::string_view pass_glsl();
std::string_view stage_glsl();
std::string_view plain_glsl();
std::string_view llvmpipe_glsl();
std::string_view shadertoy_glsl();
std::string_view afterglow_glsl();
} // namespace afterglow::embedded

namespace afterglow::render {
namespace {

using namespace glsl;

std::string macro(std::string_view name, std::size_t value) {
    return fmt::format("#define AG_{} {}\n", name, value);
}

/// The name that a definition is known by. Empty for the uniform block and the like.
std::string_view defined_name(TokenSpan tokens, const Definition& definition) {
    const bool named =
        !definition.declarators.empty() && definition.declarators[0].role != Role::local;
    return named ? tokens[definition.declarators[0].name].text : "";
}

class Linker {
public:
    Linker(const PassSource& pass, Compilation& compilation)
        : pass_(pass), compilation_(compilation), sources_(compilation.sources),
          user_(pass.unit.tokens), outline_(user_, sources_) {}

    LinkedPass run(const Pass& outputs, Form form) {
        const Definition& main_image = find_main_image();
        const Tokens library = read_library(outputs, form);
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
                append(linked_.tokens, definition.of(library));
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

    /// The macros that the files of library/ depend on.
    std::string settings() const {
        const bool finishes = pass_.target == picture_target && pass_.unit.includes_library &&
                              find_function("finish", "vec4,vec2,") != nullptr;
        return macro("MIPMAPS", pass_.uses_mipmaps()) + macro("SPRITES", pass_.mentions("sprite")) +
               macro("READS_ITSELF", pass_.reads_itself()) + macro("FINISHES", finishes) +
               fmt::format("#define AG_CHANNEL_SIZES {}, {}, {}, {}\n", channel_size(0),
                           channel_size(1), channel_size(2), channel_size(3));
    }

    std::string channel_size(std::size_t channel) const {
        const InputKind kind = pass_.channels[channel].kind;
        if (kind == InputKind::texture)
            return fmt::format("vec3(textureSize({}, 0), 1)", channel_names[channel]);
        return kind == InputKind::target ? "iResolution" : "vec3(0)";
    }

    /// The script's images, and samplers that the shader declares and nothing is bound to.
    std::string sampler_definitions() const {
        Names names = pass_.own_samplers;
        for (const NamedImage& image : compilation_.script.images)
            if (is_identifier(image.name))
                names.insert(image.name);
        for (const Role role : {Role::global, Role::function, Role::structure})
            for (const std::string_view own : outline_.names(role))
                names.erase(own);
        std::string text;
        for (const std::string_view name : names)
            text += fmt::format("AG_INPUT sampler2D {}{};\n", user_prefix, name);
        return text;
    }

    Tokens read_library(const Pass& outputs, Form form) {
        const Needs& needs = compilation_.needs;
        // A global for each vector of the uniforms that follows the fixed ones. See pass.glsl.
        std::string uniforms;
        std::size_t place = fixed_uniform_vectors;
        const auto define = [&](std::string_view name, std::size_t count,
                                std::string_view convert) {
            for (std::size_t index = 0; index < count; ++index)
                uniforms +=
                    fmt::format("{}_{} = {}(AG_UNIFORM({}));\n", name, index, convert, place++);
        };
        define("ivec4 ag_array", needs.arrays.size(), "ivec4");
        define("ivec4 ag_pool", needs.pools.size(), "ivec4");
        define("vec4 ag_values", (needs.values.size() + 3) / 4, "uintBitsToFloat");

        std::string text = settings() + device_glsl(outputs, form, place);
        text.append(embedded::pass_glsl()).append(embedded::shadertoy_glsl()).append(uniforms);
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

    void note_known(std::string_view name) {
        if (name.starts_with(user_prefix))
            name.remove_prefix(user_prefix.size());
        if (!name.empty() && !name.starts_with("ag_"))
            linked_.known_names.emplace_back(name);
    }

    const PassSource& pass_;
    Compilation& compilation_;
    Sources& sources_;
    TokenSpan user_;
    Outline outline_;
    LinkedPass linked_;
};

} // namespace

LinkedPass link_pass(const PassSource& pass, const Pass& outputs, Form form,
                     Compilation& compilation) {
    return Linker(pass, compilation).run(outputs, form);
}

Size group_for(Form form) {
    // A processor pays for each workgroup, and reads memory fastest along rows.
    return form.llvmpipe ? Size{32, 4} : Size{8, 8};
}

std::string device_glsl(const Pass& outputs, Form form, std::size_t uniform_vectors) {
    return (macro("COMPUTE", form.language == Language::spirv) +
            macro("ES", form.language == Language::glsl_es) + macro("QUADS", form.quad_operations) +
            macro("GROUP_WIDTH", outputs.group.width) +
            macro("GROUP_HEIGHT", outputs.group.height) + macro("SHOWS", outputs.shows) +
            macro("KEEPS", outputs.target != no_target) +
            macro("HALF", outputs.precision == Precision::half) +
            macro("UNIFORMS", uniform_vectors) + macro("ROW_TEXELS", buffer_row_texels) +
            macro("INPUT_BINDING", first_input_binding))
        .append(embedded::stage_glsl())
        .append(form.llvmpipe ? embedded::llvmpipe_glsl() : embedded::plain_glsl());
}

const glsl::Names& library_names() {
    struct Library {
        Sources sources;
        Names names = {"game", "each", "all_of", "finish"};

        Library() {
            const GameFiles no_files(std::map<std::string, std::string>{});
            const Part part{
                sources.read({}, device_glsl({}, {}, 1).append(embedded::afterglow_glsl()))};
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
