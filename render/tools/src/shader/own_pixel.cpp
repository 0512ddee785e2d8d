#include "shader/own_pixel.hpp"

#include "glsl/edits.hpp"

#include <algorithm>
#include <optional>

namespace afterglow::render {
namespace {

using namespace glsl;

bool is_step(const Token& token) {
    return token == "++" || token == "--";
}

bool may_be_written(TokenSpan tokens, const Outline& outline, std::size_t use) {
    std::size_t before = use - 1;
    while (at(tokens, before) == "(")
        --before;
    std::size_t after = use + 1;
    while (at(tokens, after) == "." || at(tokens, after) == "[" || at(tokens, after) == ")" ||
           at(tokens, after).kind == TokenKind::member)
        after = std::max(after, outline.partner(after)) + 1;
    return is_step(at(tokens, before)) || is_step(at(tokens, after)) ||
           is_assignment(at(tokens, after).text);
}

/// The functions that may write to an argument.
Names find_writers(TokenSpan tokens, const Outline& outline) {
    Names writers = {"modf", "frexp"};
    for (const Definition& definition : outline.definitions()) {
        const auto is_output = [](const Token& token) {
            return token == "out" || token == "inout";
        };
        if (definition.is_function() && std::ranges::any_of(definition.of(tokens), is_output))
            writers.insert(tokens[definition.declarators[0].name].text);
    }
    return writers;
}

/// Whether the name at `use` is that which `each` or `all_of` gives to its item.
bool names_item(TokenSpan tokens, std::size_t use) {
    return at(tokens, use - 3) == "(" &&
           (at(tokens, use - 4) == "each" || at(tokens, use - 4) == "all_of");
}

} // namespace

OwnPixelFinder::OwnPixelFinder(glsl::TokenSpan tokens, const glsl::Outline& outline)
    : tokens_(tokens), outline_(outline), writers_(find_writers(tokens, outline)),
      meanings_(tokens.size()) {
    const Names functions = outline.names(Role::function);
    redefines_game_point_ =
        functions.contains("game_point") || outline.names(Role::structure).contains("game_point");
    for (std::size_t index = 0; index < tokens.size(); ++index)
        if (tokens[index].is_name() && functions.contains(tokens[index].text))
            mentions_[tokens[index].text].push_back(index);
    // Callers stand below what they call. One that does not is taken to pass anything.
    const std::vector<Definition>& definitions = outline.definitions();
    for (auto function = definitions.rbegin(); function != definitions.rend(); ++function)
        if (function->is_function() && function->body != 0)
            read_function(*function);
}

OwnPixel OwnPixelFinder::meaning(std::size_t begin, std::size_t end) const {
    if (end == begin + 1 && begin < meanings_.size())
        return meanings_[begin];
    const bool converts = end == begin + 4 && end <= tokens_.size() && !redefines_game_point_ &&
                          tokens_[begin] == "game_point" && tokens_[begin + 1] == "(" &&
                          meanings_[begin + 2] == OwnPixel::coordinate;
    return converts ? OwnPixel::point : OwnPixel::no;
}

OwnPixel OwnPixelFinder::meaning_of_parameter(const glsl::Definition& function,
                                              std::size_t number) const {
    const std::size_t name = function.declarators[0].name;
    const auto mentions = mentions_.find(tokens_[name].text);
    if (mentions == mentions_.end())
        return OwnPixel::no;
    std::optional<OwnPixel> agreed;
    if (tokens_[name] == "mainImage" || tokens_[name] == "finish")
        agreed = number == 1 ? OwnPixel::coordinate : OwnPixel::no;
    for (const std::size_t call : mentions->second) {
        if (call == name)
            continue;
        if (at(tokens_, call + 1) != "(")
            return OwnPixel::no;
        std::size_t begin = call + 2;
        for (std::size_t skipped = 0; skipped < number && begin < tokens_.size(); ++skipped)
            begin = outline_.find(begin, ",") + 1;
        const OwnPixel passed = begin < outline_.partner(call + 1)
                                    ? meaning(begin, outline_.find(begin, ","))
                                    : OwnPixel::no;
        if (passed == OwnPixel::no || agreed.value_or(passed) != passed)
            return OwnPixel::no;
        agreed = passed;
    }
    return agreed.value_or(OwnPixel::no);
}

OwnPixel OwnPixelFinder::meaning_of_local(const glsl::Declarator& variable) const {
    const Token& before = at(tokens_, variable.type - 1);
    const std::size_t begin = variable.after + 1;
    const std::size_t end = begin + (at(tokens_, begin + 1) == "(" ? 4 : 1);
    const bool is_plain = (before == ";" || before == "{" || before == "}") &&
                          at(tokens_, variable.after) == "=" &&
                          (at(tokens_, end) == ";" || at(tokens_, end) == ",");
    return is_plain ? meaning(begin, end) : OwnPixel::no;
}

void OwnPixelFinder::read_function(const glsl::Definition& function) {
    // Each variable costs a reading of its function or of every call, so only the first few count.
    constexpr std::size_t most_read = 8;
    std::size_t followed = 0;
    std::size_t number = 0; // Of a parameter, by its commas, since another may have no name.
    std::size_t parameter_end = outline_.find(function.declarators[0].after + 1, ",");
    std::size_t outermost = function.body + 1; // A token of the body that is in no further block.
    for (const Declarator& variable : function.declarators) {
        OwnPixel value = OwnPixel::no;
        if (variable.role == Role::parameter && variable.name < function.body) {
            for (; parameter_end < variable.name; ++number)
                parameter_end = outline_.find(parameter_end + 1, ",");
            if (at(tokens_, variable.type - 1) != "out" && number < most_read)
                value = meaning_of_parameter(function, number);
        } else if (variable.role == Role::local) {
            while (outermost < variable.name)
                outermost = outline_.partner(outermost) + 1;
            if (outermost == variable.name)
                value = meaning_of_local(variable);
        }
        if (value != OwnPixel::no && tokens_[variable.type] == "vec2" && ++followed <= most_read)
            follow(function, variable, value);
    }
}

void OwnPixelFinder::follow(const glsl::Definition& function, const glsl::Declarator& variable,
                            OwnPixel meaning) {
    const std::string_view name = tokens_[variable.name].text;
    const auto declares = [&](const Declarator& other) { return tokens_[other.name] == name; };
    if (std::ranges::count_if(function.declarators, declares) != 1)
        return;
    std::vector<std::size_t> uses;
    std::size_t call_end = 0;
    for (std::size_t index = variable.after; index + 1 < function.end; ++index) {
        if (tokens_[index].is_name() && writers_.contains(tokens_[index].text))
            call_end = std::max(call_end, outline_.partner(index + 1));
        if (tokens_[index] != name)
            continue;
        if (index < call_end || may_be_written(tokens_, outline_, index) ||
            names_item(tokens_, index))
            return;
        uses.push_back(index);
    }
    for (const std::size_t use : uses)
        meanings_[use] = meaning;
}

glsl::Tokens fetch_own_pixel(glsl::TokenSpan tokens, glsl::Sources& sources) {
    const Outline outline(tokens, sources);
    Edits edits(tokens, sources);
    if (outline.names(Role::function).contains("previous"))
        return edits.result();
    const OwnPixelFinder finder(tokens, outline);
    for (std::size_t index = 0; index + 3 < tokens.size(); ++index)
        if (tokens[index] == "previous" && tokens[index + 1] == "(" && tokens[index + 3] == ")" &&
            finder.meaning(index + 2, index + 3) == OwnPixel::coordinate)
            edits.replace(index, index + 4, "ag_previous_here()");
    return edits.result();
}

} // namespace afterglow::render
