#include "rewrite/game_values.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"
#include "wiring/wiring.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace afterglow::render {
namespace {

using namespace glsl;

class ValueRewriter {
public:
    ValueRewriter(TokenSpan tokens, Compilation& compilation)
        : tokens_(tokens), compilation_(compilation), script_(compilation.script),
          outline_(tokens, compilation.sources), edits_(tokens, compilation.sources) {}

    Tokens run() {
        if (outline_.names(Role::global).contains("game"))
            return edits_.result();
        for (const Definition& definition : outline_.definitions()) {
            // A local or a parameter called `game` hides ours in the rest of its function.
            std::size_t end = definition.end;
            for (const Declarator& declarator : definition.declarators)
                if (tokens_[declarator.name] == "game" && declarator.role != Role::field)
                    end = std::min(end, declarator.name);
            for (std::size_t index = definition.begin; index < end; ++index)
                if (tokens_[index] == "game" && at(tokens_, index + 2).kind == TokenKind::member &&
                    tokens_[index + 1] == ".")
                    rewrite(index);
        }
        return edits_.result();
    }

private:
    void rewrite(std::size_t game) {
        const Token& token = tokens_[game + 2];
        const std::string name(token.text);
        const std::string member(at(tokens_, game + 3) == "." ? at(tokens_, game + 4).text : "");
        if (const Array* array = find_script_array(name, script_)) {
            rewrite_array(game, *array, member);
        } else if (find_script_pool(name, script_) != nullptr) {
            if (member == "count")
                return rewrite_value(game, game + 5, {ValueNeed::Kind::count, name});
            compilation_.error(token, fmt::format("`{}` is a pool", name),
                               fmt::format("visit its items with each({0}, item, p) or "
                                           "all_of({0}, item), or read game.{0}.count",
                                           name));
        } else if (name == "scene" && !member.empty() && script_.layout) {
            if (find_value({ValueNeed::Kind::scene, member}, script_))
                return rewrite_value(game, game + 5, {ValueNeed::Kind::scene, member});
            compilation_.error(tokens_[game + 4],
                               fmt::format("the script has no scene `{}`", member),
                               did_you_mean(member, script_.layout->scenes));
        } else if (const Pool* pool = remembered_pool(name); pool != nullptr && !member.empty()) {
            compilation_.error(
                tokens_[game + 4],
                fmt::format("`{}` is an item, whose fields a shader cannot read by name", name),
                fmt::format("copy `{}.{}` to a `var` in the script, or use all_of({}, item)", name,
                            member, pool->name));
        } else if (find_value({ValueNeed::Kind::number, name}, script_)) {
            rewrite_value(game, game + 3, {ValueNeed::Kind::number, name});
        } else {
            const std::string hint = did_you_mean(name, game_names(script_));
            compilation_.error(
                token, fmt::format("the script has no variable, array or constant `{}`", name),
                script_.layout ? hint : "this shader is running with no script");
        }
    }

    /// The pool of the item that the variable `name` holds, or null if it holds none.
    const Pool* remembered_pool(std::string_view name) const {
        const Array* variable = script_.layout ? script_.layout->find_array(name) : nullptr;
        if (variable == nullptr || !variable->refers_to)
            return nullptr;
        return &script_.layout->pools[*variable->refers_to];
    }

    void rewrite_value(std::size_t begin, std::size_t end, const ValueNeed& need) {
        const Token& after = at(tokens_, end);
        if (is_assignment(after.text) || after == "++" || after == "--")
            compilation_.error(tokens_[begin], "a shader cannot change the script's values");
        Needs& needs = compilation_.needs;
        const ValueSource source = find_value(need, script_).value_or(ValueSource{});
        if (compilation_.bakes_constants && need.kind == ValueNeed::Kind::number &&
            source.kind == ValueSource::Kind::constant && std::isfinite(source.constant)) {
            needs.baked.push_back({need.name, source.constant});
            return edits_.replace(begin, end, fmt::format("({:.9e})", source.constant));
        }
        const std::uint32_t index = find_or_add(needs.values, need);
        if (index >= max_game_values)
            throw too_many(begin, max_game_values, "numbers");
        edits_.replace(begin, end, fmt::format("float(ag_values_{}[{}])", index / 4, index % 4));
    }

    void rewrite_array(std::size_t game, const Array& array, std::string_view member) {
        const std::size_t open = game + 3;
        if (member == "width" || member == "height")
            return edits_.replace(game, game + 5,
                                  shape(game, array) + (member == "width" ? ".y" : ".z"));
        if (member == "length" && at(tokens_, game + 5) == "(")
            return edits_.replace(game, outline_.partner(game + 5) + 1, shape(game, array) + ".w");
        if (at(tokens_, open) != "[")
            return compilation_.error(tokens_[game + 2],
                                      fmt::format("`{}` is an array", array.name),
                                      fmt::format("give it an index: game.{}[{}]", array.name,
                                                  array.rank == 1 ? "i" : "x, y"));
        std::size_t close = outline_.partner(open);
        const bool chained = at(tokens_, close + 1) == "[";
        if (array.rank == 1 && (chained || outline_.find(open + 1, ",") < close))
            return compilation_.error(tokens_[game + 2],
                                      fmt::format("`{}` takes one index, not two", array.name));
        if (chained) {
            edits_.replace(close, close + 2, ",");
            close = outline_.partner(close + 1);
        } else if (const auto index = literal_index(open)) {
            // A uniform costs a software renderer far less than a fetch for every pixel.
            return rewrite_value(game, close + 1, {ValueNeed::Kind::element, array.name, *index});
        }
        edits_.replace(game, open + 1, fmt::format("ag_element({},", shape(game, array)));
        edits_.replace(close, close + 1, ")");
    }

    std::optional<std::uint32_t> literal_index(std::size_t open) const {
        const std::string_view text = tokens_[open + 1].text;
        std::uint32_t index = 0;
        const auto read = std::from_chars(text.begin(), text.end(), index);
        const bool whole = read.ec == std::errc() && read.ptr == text.end();
        return whole && outline_.partner(open) == open + 2 ? std::optional(index) : std::nullopt;
    }

    std::string shape(std::size_t game, const Array& array) {
        const std::uint32_t index =
            find_or_add(compilation_.needs.arrays, {array.name, array.rank});
        if (index >= max_game_arrays)
            throw too_many(game, max_game_arrays, "arrays");
        return fmt::format("ag_array_{}", index);
    }

    Error too_many(std::size_t game, std::size_t limit, std::string_view what) const {
        return compilation_.sources.error(
            tokens_[game],
            fmt::format("a shader may name at most {} {} of the script", limit, what));
    }

    TokenSpan tokens_;
    Compilation& compilation_;
    const ScriptNames& script_;
    Outline outline_;
    Edits edits_;
};

} // namespace

glsl::Tokens rewrite_game_values(glsl::TokenSpan tokens, Compilation& compilation) {
    return ValueRewriter(tokens, compilation).run();
}

} // namespace afterglow::render
