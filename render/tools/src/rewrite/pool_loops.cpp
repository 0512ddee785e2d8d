#include "rewrite/pool_loops.hpp"

#include "glsl/edits.hpp"
#include "glsl/outline.hpp"
#include "rewrite/naming.hpp"
#include "wiring/wiring.hpp"

#include <fmt/core.h>

#include <charconv>

namespace afterglow::render {
namespace {

using namespace glsl;

bool has_field(const Pool& pool, std::string_view name) {
    const Field* field = pool.find_field(name);
    return field != nullptr && !field->hidden;
}

class LoopRewriter {
public:
    LoopRewriter(TokenSpan tokens, Compilation& compilation)
        : tokens_(tokens), compilation_(compilation), outline_(tokens, compilation.sources),
          edits_(tokens, compilation.sources) {}

    Tokens run() {
        const Names own = outline_.names(Role::function);
        for (std::size_t index = 0; index < tokens_.size(); ++index) {
            close_loops(index);
            const Token& word = tokens_[index];
            if ((word == "each" || word == "all_of") && at(tokens_, index + 1) == "(" &&
                !own.contains(word.text))
                rewrite(index);
        }
        close_loops(tokens_.size());
        return edits_.result();
    }

private:
    struct OpenLoop {
        std::size_t item;
        std::size_t end;
        std::size_t need;
        bool continues; ///< If not, it ends in a `break`, which llvmpipe makes better code of.
    };

    void close_loops(std::size_t index) {
        for (; !open_.empty() && open_.back().end <= index; open_.pop_back()) {
            const OpenLoop& loop = open_.back();
            edits_.insert(index, fmt::format("{} ag_step_{}(",
                                             loop.continues ? "} while (" : "if (!", loop.need));
            edits_.copy(index, loop.item, loop.item + 1);
            edits_.insert(index, loop.continues ? ")); }" : ")) break; } while (true); }");
        }
    }

    // The loop is tested at its end, since llvmpipe runs a body once more after a test before it.
    // The tokens are: each ( pool , item , p… [, margin] )  or  all_of ( pool , item )
    void rewrite(std::size_t word) {
        const bool binned = tokens_[word] == "each";
        const std::size_t item = word + 4;
        const std::size_t close = outline_.partner(word + 1);
        const std::size_t point_end = binned ? outline_.find(item + 2, ",") : close;
        const std::optional<float> margin = read_margin(point_end, close);
        if (item >= close || tokens_[word + 3] != "," || !tokens_[item].is_name() || !margin ||
            tokens_[item + 1] != (binned ? "," : ")"))
            return compilation_.error(
                tokens_[word], fmt::format("this `{}` has the wrong arguments", tokens_[word].text),
                "write each(pool, item, p), each(pool, item, p, .05) or all_of(pool, item)");
        const Pool* pool = find_pool(tokens_[word + 2], binned);
        if (pool == nullptr)
            return;
        const std::size_t need = need_for(*pool, binned, *margin, tokens_[word]);
        const std::size_t end = outline_.statement_end(close + 1);
        const TokenSpan body = tokens_.subspan(close, end - close);
        open_.push_back({item, end, need, std::ranges::count(body, "continue", &Token::text) > 0});
        note_fields(item, end, *pool, compilation_.needs.pools[need]);

        edits_.replace(word, item, fmt::format("{{ ag_item_{}", need));
        edits_.replace(item + 1, binned ? item + 2 : close, fmt::format("= ag_first_{}(", need));
        edits_.replace(point_end, close + 1, fmt::format("); do {{ if (ag_visit_{}(", need));
        edits_.copy(point_end, item, item + 1);
        edits_.insert(point_end, "))");
    }

    std::optional<float> read_margin(std::size_t comma, std::size_t close) const {
        if (comma == close)
            return 0.0F;
        const std::string_view text = at(tokens_, comma + 1).text;
        float margin = 0;
        const bool read = comma + 2 == close && tokens_[comma + 1].kind == TokenKind::number &&
                          std::from_chars(text.begin(), text.end(), margin).ec == std::errc();
        return read ? std::optional(margin) : std::nullopt;
    }

    const Pool* find_pool(const Token& name, bool binned) {
        const ScriptNames& script = compilation_.script;
        const Pool* pool = find_script_pool(name.text, script);
        if (pool == nullptr) {
            std::vector<std::string> pools;
            for (std::size_t index = 0; script.layout && index < script.layout->pools.size();
                 ++index)
                pools.push_back(script.layout->pools[index].name);
            compilation_.error(name, fmt::format("the script has no pool `{}`", name.text),
                               did_you_mean(name.text, pools));
        } else if (binned && !(has_field(*pool, "x") && has_field(*pool, "y"))) {
            compilation_.error(
                name, fmt::format("`each` needs the fields x and y, which `{}` lacks", name.text),
                "add them to the pool, or visit every item with all_of");
            return nullptr;
        }
        return pool;
    }

    std::size_t need_for(const Pool& pool, bool binned, float margin, const Token& cause) {
        std::vector<PoolNeed>& needs = compilation_.needs.pools;
        const auto found = std::ranges::find_if(needs, [&](const PoolNeed& need) {
            return need.name == pool.name && need.binned == binned && need.margin == margin;
        });
        if (found != needs.end())
            return found - needs.begin();
        if (needs.size() == max_pool_loops)
            throw compilation_.sources.error(
                cause, fmt::format("a shader may have at most {} kinds of loop over pools",
                                   max_pool_loops));
        needs.push_back(
            {pool.name, binned, margin, binned ? circle_fields(pool) : std::vector<std::string>()});
        return needs.size() - 1;
    }

    /// Finds `item.field`, and `(item).field` as macros write it.
    void note_fields(std::size_t item, std::size_t end, const Pool& pool, PoolNeed& need) {
        for (std::size_t index = item + 1; index < end; ++index) {
            if (!tokens_[index].is_name() || tokens_[index].text != tokens_[item].text)
                continue;
            std::size_t dot = index + 1;
            // Skips each `)` whose `(` stands as far before the name as it does after.
            while (at(tokens_, dot) == ")" && index - outline_.partner(dot) == dot - index)
                ++dot;
            const Token& member = at(tokens_, dot + 1);
            if (member.kind != TokenKind::member)
                continue;
            if (has_field(pool, member.text)) {
                find_or_add(need.fields, std::string(member.text));
            } else if (member.text == "xy" && has_field(pool, "x") && has_field(pool, "y")) {
                find_or_add(need.fields, std::string("x"));
                find_or_add(need.fields, std::string("y"));
            } else if (dot == index + 1 && !is_hidden(item, index)) {
                report_field(member, pool);
            }
        }
    }

    /// Whether the item's name may have been declared anew before `use`.
    bool is_hidden(std::size_t item, std::size_t use) const {
        for (std::size_t index = item + 1; index < use; ++index) {
            const Token& before = tokens_[index - 1];
            if (tokens_[index] == tokens_[item].text && tokens_[index + 1] != "." &&
                (before.is_name() || before == ","))
                return true;
        }
        return false;
    }

    void report_field(const Token& member, const Pool& pool) {
        std::vector<std::string> fields;
        for (const Field& field : pool.fields)
            if (!field.hidden)
                fields.push_back(field.name);
        compilation_.error(member,
                           fmt::format("the pool `{}` has no field `{}`", pool.name, member.text),
                           did_you_mean(member.text, fields));
    }

    TokenSpan tokens_;
    Compilation& compilation_;
    Outline outline_;
    Edits edits_;
    std::vector<OpenLoop> open_;
};

/// The buffer has room past its last list, so the fetch from an empty one needs no branch.
constexpr std::string_view loop_pattern = R"(
struct ag_item_{number} {{ {members} ivec2 ag_list; vec2 ag_point; }};
ag_item_{number} ag_first_{number}({parameter}) {{
    ag_item_{number} item = {{}};
    {start}
    return item;
}}
bool ag_visit_{number}(inout ag_item_{number} item) {{
    {loads}
    return all(bvec2(item.ag_list.x < item.ag_list.y, {covered}));
}}
bool ag_step_{number}(inout ag_item_{number} item) {{
    item.ag_list.x += {texels};
    return item.ag_list.x < item.ag_list.y;
}})";

std::string loop_definition(std::size_t number, const PoolNeed& need, const Pool& pool) {
    const auto reads = [&](std::string_view field) {
        return std::ranges::find(need.fields, field) != need.fields.end();
    };
    std::string members;
    std::string loads;
    for (std::size_t index = 0; index < need.fields.size(); ++index) {
        const std::string member = field_spelling(need.fields[index]);
        members += fmt::format("float {};", member);
        if (index % 4 == 0)
            loads +=
                fmt::format("vec4 texel{0} = AG_FETCH(ag_items, item.ag_list.x + {0});", index / 4);
        loads += fmt::format("item.{} = texel{}[{}];", member, index / 4, index % 4);
    }
    if (reads("x") && reads("y") && !reads("xy")) {
        members += "vec2 xy;";
        loads += "item.xy = vec2(item.x, item.y);";
    }
    std::string start = fmt::format("item.ag_list = ag_pool_{}.xy;", number);
    std::string covered = "true";
    if (need.binned) {
        start = fmt::format("item.ag_list = ag_list_at(ag_pool_{}, ag_pixel_at(p));"
                            "item.ag_point = ag_in_no_space(p);",
                            number);
        std::string radius = fmt::format("{:.9e}", need.margin);
        for (std::size_t index = 2; index < circle_fields(pool).size(); ++index)
            radius += fmt::format(" + texel0[{}]", index);
        covered = fmt::format("ag_covers(item.ag_point - texel0.xy, {})", radius);
    }
    return fmt::format(loop_pattern, fmt::arg("number", number), fmt::arg("members", members),
                       fmt::arg("parameter", need.binned ? "vec2 p" : ""), fmt::arg("start", start),
                       fmt::arg("loads", loads), fmt::arg("covered", covered),
                       fmt::arg("texels", need.texels()));
}

} // namespace

glsl::Tokens rewrite_pool_loops(glsl::TokenSpan tokens, Compilation& compilation) {
    return LoopRewriter(tokens, compilation).run();
}

std::string pool_loop_definitions(const Compilation& compilation) {
    std::string text;
    std::size_t number = 0;
    for (const PoolNeed& need : compilation.needs.pools)
        text += loop_definition(number++, need, *find_script_pool(need.name, compilation.script));
    return text;
}

} // namespace afterglow::render
