#include "afterglow/render/minify.hpp"
#include "afterglow/render/image_files.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include "compiler/linker.hpp"
#include "glsl/edits.hpp"
#include "glsl/outline.hpp"
#include "minify/short_names.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace afterglow::render {
namespace {

using namespace glsl;

/// Variables all stay, since working out a value may do something.
Tokens drop_unused(const Unit& unit, Sources& sources) {
    const Outline outline(unit.tokens, sources);
    Names used = unit.includes_library ? Names{"mainImage", "finish"} : Names{"mainImage"};
    for (const Definition& definition : outline.definitions()) {
        for (const Declarator& declarator : definition.declarators)
            if (declarator.role == Role::global && unit.tokens[definition.begin] != "const")
                used.insert(unit.tokens[declarator.name].text);
    }
    const std::vector<bool> reached = outline.reach(used);
    Tokens kept;
    for (std::size_t index = 0; index < reached.size(); ++index)
        if (reached[index])
            append(kept, outline.definitions()[index].of(unit.tokens));
    return kept;
}

/// Whether the block at `open` is a branch or a loop's body, and is one plain expression.
bool has_needless_braces(TokenSpan tokens, const Outline& outline, std::size_t open) {
    const Token& before = tokens[open - 1];
    const Token& first = tokens[open + 1];
    const bool headed = before == ")" && at(tokens, outline.partner(open - 1) - 1) != "switch";
    const bool plain =
        first == "return" || first == "break" || first == "continue" ||
        (first.is_name() && !is_keyword(first.text) && first != "each" && first != "all_of" &&
         !tokens[open + 2].is_name() && tokens[open + 2] != "[");
    return (headed || before == "else") && plain &&
           outline.find(open + 1, ";") + 1 == outline.partner(open);
}

Tokens drop_needless_tokens(TokenSpan tokens, Sources& sources) {
    const Outline outline(tokens, sources);
    Edits edits(tokens, sources);
    for (const Definition& definition : outline.definitions()) {
        for (const Declarator& declarator : definition.declarators)
            if (declarator.role == Role::parameter && at(tokens, declarator.type - 1) == "in")
                edits.remove(declarator.type - 1, declarator.type);
        for (std::size_t index = definition.body + 1;
             definition.body != 0 && index < definition.end; ++index) {
            if (tokens[index] == "{" && has_needless_braces(tokens, outline, index)) {
                edits.remove(index, index + 1);
                edits.remove(outline.partner(index), outline.partner(index) + 1);
            }
        }
    }
    return edits.result();
}

/// Only zeros go, so the number is exactly the same.
std::string_view trimmed_number(std::string_view text) {
    if (text.find('.') == std::string_view::npos ||
        text.find_first_not_of("0123456789.") != std::string_view::npos)
        return text;
    while (text.size() > 2 && text.ends_with('0'))
        text.remove_suffix(1);
    while (text.size() > 2 && text.starts_with('0'))
        text.remove_prefix(1);
    return text;
}

Names reserved_names(const Unit& unit, const ScriptNames& script) {
    Names reserved = {"mainImage"};
    if (unit.includes_library)
        reserved.insert(library_names().begin(), library_names().end());
    for (const NamedImage& image : script.images)
        reserved.insert(image.name);
    reserved.insert(shadertoy_names().begin(), shadertoy_names().end());
    return reserved;
}

std::string directives_of(const PassSource& pass) {
    std::string text =
        pass.unit.includes_library ? fmt::format("#include<{}>\n", library_file) : "";
    const std::filesystem::path folder = std::filesystem::path(pass.file).parent_path();
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const ChannelLine& line = pass.unit.channels[channel];
        if (line.file.empty())
            continue;
        const std::filesystem::path file = line.file;
        text += fmt::format("#iChannel{}\"{}\"", channel,
                            is_built_in_channel(line.file)
                                ? line.file
                                : file.lexically_relative(folder).generic_string());
        for (const Token& option : line.options)
            text.append(" ").append(option.text);
        text += '\n';
    }
    return text;
}

std::string minify_pass(const PassSource& pass, Compilation& compilation) {
    Sources& sources = compilation.sources;
    const Tokens tokens =
        shorten_names(drop_needless_tokens(drop_unused(pass.unit, sources), sources),
                      reserved_names(pass.unit, compilation.script), sources);
    std::string text = directives_of(pass);
    std::string_view last;
    for (const Token& token : tokens) {
        const std::string_view next =
            token.kind == TokenKind::number ? trimmed_number(token.text) : token.text;
        text.append(!last.empty() && would_join(last, next) ? " " : "").append(next);
        last = next;
    }
    return text;
}

} // namespace

std::map<std::string, std::string> minify_shader(const GameFiles& files, const std::string& file,
                                                 const ScriptNames& script) {
    Compilation compilation{files, script};
    std::map<std::string, std::string> needed;
    if (is_export(file)) {
        read_exported_passes(file, compilation);
        needed[file] = files.read(file, max_shader_file_bytes);
    } else {
        for (const PassSource& pass :
             read_glsl_passes(read_part(compilation.sources, files, file), compilation))
            needed[pass.file] = minify_pass(pass, compilation);
    }
    for (const std::string& image : compilation.image_files)
        needed[image] = files.read(image, max_image_file_bytes);
    return needed;
}

} // namespace afterglow::render
