#include "shader/sprite_samplers.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace afterglow::render {
namespace {

using namespace glsl;

/// A function's name and the number of a parameter. Overloads are taken together.
using Position = std::pair<std::string_view, std::size_t>;

/// An argument that is a sampler's name, in any number of brackets.
struct Argument {
    Position position;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t name = 0;
    std::optional<Position> parameter; ///< The caller's own sampler that it names.
};

class SamplerRewriter {
public:
    SamplerRewriter(const PassSource& pass, Names samplers, Compilation& compilation)
        : tokens_(pass.unit.tokens), outline_(tokens_, compilation.sources),
          edits_(tokens_, compilation.sources), functions_(outline_.names(Role::function)),
          global_samplers_(std::move(samplers)), smooth_(smooth_images(pass, compilation.script)) {
        global_samplers_.insert(channel_names.begin(), channel_names.end());
        for (const NamedImage& image : compilation.script.images)
            global_samplers_.insert(image.name);
        for (const std::string_view own : outline_.names(Role::global))
            global_samplers_.erase(own);
        functions_.insert("sprite");
    }

    Tokens run() {
        for (const Definition& definition : outline_.definitions())
            read(definition);
        while (spread_uses()) {
        }
        for (const auto& [position, type] : sampler_types_)
            if (drawn_.contains(position))
                widen_parameter(type);
        for (const Argument& argument : arguments_)
            if (drawn_.contains(argument.position))
                widen_argument(argument);
        return edits_.result();
    }

private:
    template <typename Visit>
    void for_each_listed(std::size_t function, const Visit& visit) const {
        const std::size_t close = outline_.partner(function + 1);
        std::size_t number = 0;
        for (std::size_t begin = function + 2; begin < close; ++number) {
            const std::size_t end = outline_.find(begin, ",");
            visit(Position{tokens_[function].text, number}, begin, end);
            begin = end + 1;
        }
    }

    /// Whether the name at `index` is that of a local or a parameter.
    bool is_local(const Definition& definition, std::size_t index) const {
        return std::ranges::any_of(
            definition.declarators,
            [&](const Declarator& declarator) {
                if ((declarator.role != Role::local && declarator.role != Role::parameter) ||
                    declarator.name > index || tokens_[declarator.name].text != tokens_[index].text)
                    return false;
                // What is declared in round brackets holds in the statement after them.
                const std::size_t close = outline_.find(declarator.name, "}");
                return index <
                       (at(tokens_, close) == ")" ? outline_.statement_end(close + 1) : close);
            });
    }

    std::map<std::string_view, Position> read_sampler_parameters(const Definition& function) {
        std::map<std::string_view, Position> samplers;
        for_each_listed(function.declarators[0].name,
                        [&](Position position, std::size_t begin, std::size_t end) {
                            for (std::size_t type = begin; type < end; ++type) {
                                if (tokens_[type] != "sampler2D")
                                    continue;
                                sampler_types_.emplace_back(position, type);
                                samplers.emplace(at(tokens_, type + 1).text, position);
                            }
                        });
        return samplers;
    }

    void read(const Definition& definition) {
        std::map<std::string_view, Position> samplers;
        std::size_t first = definition.begin;
        if (definition.is_function()) {
            samplers = read_sampler_parameters(definition);
            first = definition.body != 0 ? definition.body : definition.end;
        }
        std::set<std::size_t> passed;
        for (std::size_t index = first; index < definition.end; ++index) {
            if (!tokens_[index].is_name())
                continue;
            const auto sampler = samplers.find(tokens_[index].text);
            if (sampler != samplers.end() && !passed.contains(index))
                sampled_.insert(sampler->second);
            if (!functions_.contains(tokens_[index].text) || at(tokens_, index + 1) != "(")
                continue;
            for_each_listed(index, [&](Position position, std::size_t begin, std::size_t end) {
                std::size_t name = begin;
                while (tokens_[name] == "(")
                    ++name;
                if (!tokens_[name].is_name() || end - name != name - begin + 1)
                    return;
                if (const auto own = samplers.find(tokens_[name].text); own != samplers.end())
                    arguments_.push_back({position, begin, end, name, own->second});
                else if (global_samplers_.contains(tokens_[name].text) &&
                         !is_local(definition, name))
                    arguments_.push_back({position, begin, end, name});
                passed.insert(name);
            });
        }
    }

    /// Hands on what is done with each parameter to its callers'. Returns whether any was news.
    bool spread_uses() {
        const std::size_t known = drawn_.size() + sampled_.size();
        for (const Argument& argument : arguments_) {
            for (std::set<Position>* uses : {&drawn_, &sampled_})
                if (argument.parameter && uses->contains(argument.position))
                    uses->insert(*argument.parameter);
        }
        return drawn_.size() + sampled_.size() > known;
    }

    void widen_parameter(std::size_t type) {
        const Token& name = tokens_[type + 1];
        if (name.is_name())
            edits_.insert(type + 2,
                          fmt::format(", sampler2D ag_copy_{0}, bool ag_smooth_{0}", name.text));
        else
            edits_.insert(type + 1, ", sampler2D, bool");
    }

    void widen_argument(const Argument& argument) {
        const std::string_view name = tokens_[argument.name].text;
        if (!argument.parameter && !smooth_.contains(name)) {
            edits_.insert(argument.end, ",");
            edits_.copy(argument.end, argument.begin, argument.end);
            edits_.insert(argument.end, ", false");
            return;
        }
        const std::string copy =
            std::string(argument.parameter ? "ag_copy_" : premultiplied_prefix).append(name);
        if (!sampled_.contains(argument.position))
            edits_.replace(argument.begin, argument.end, copy);
        edits_.insert(argument.end, argument.parameter
                                        ? fmt::format(", {}, ag_smooth_{}", copy, name)
                                        : fmt::format(", {}, true", copy));
    }

    TokenSpan tokens_;
    Outline outline_;
    Edits edits_;
    Names functions_;
    Names global_samplers_;
    Names smooth_;
    std::vector<std::pair<Position, std::size_t>> sampler_types_; ///< The token of each.
    std::vector<Argument> arguments_;
    std::set<Position> drawn_ = {{"sprite", 0}}; ///< Those that lead to the library's `sprite`.
    std::set<Position> sampled_;                 ///< Those that are read in any other way.
};

} // namespace

glsl::Names smooth_images(const PassSource& pass, const ScriptNames& script) {
    glsl::Names names;
    for (const NamedImage& image : script.images)
        if (image.smooth && glsl::is_identifier(image.name))
            names.insert(image.name);
    for (std::size_t channel = 0; channel < glsl::channel_count; ++channel) {
        const Input& input = pass.channels[channel];
        if (input.kind == InputKind::texture && input.index >= first_image_texture &&
            input.filter != Filter::nearest)
            names.insert(channel_names[channel]);
    }
    return names;
}

glsl::Tokens pass_sprite_samplers(const PassSource& pass, const glsl::Names& samplers,
                                  Compilation& compilation) {
    return SamplerRewriter(pass, samplers, compilation).run();
}

} // namespace afterglow::render
