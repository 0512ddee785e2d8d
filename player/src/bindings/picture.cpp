#include "afterglow/player/bindings/picture.hpp"

#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "bindings/ids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace afterglow::player {
namespace {

constexpr float default_text_size = render::TextLine().size;

/// The three cells of the view: x, y and zoom.
std::uint32_t view_cells() {
    static const std::uint32_t first = engine_cell("view.x");
    return first;
}

float set_view(const vm::Call& call) {
    if (!std::isfinite(call[0]) || !std::isfinite(call[1]) || !std::isfinite(call[2]) ||
        call[2] <= 0) {
        throw Error(fmt::format("cannot view ({}, {}) at a zoom of {}", call[0], call[1], call[2]),
                    "the place must be finite, and the zoom above 0");
    }
    std::ranges::copy(call.arguments, call.state.cells() + view_cells());
    return 0;
}

std::uint32_t whole_color(float color) {
    return color > 0 ? static_cast<std::uint32_t>(std::min(color, 16777215.0F)) : 0;
}

float draw_text(const vm::Call& call) {
    PictureOutput& picture = call.host<Services>().picture;
    const std::string_view text = call.text(2);
    call.spend(100 + 5 * std::ssize(text));
    const float alignment = call[5];
    picture.text.add({.text = text,
                      .x = call[0],
                      .y = call[1],
                      .size = call[3],
                      .color = whole_color(call[4]),
                      .opacity = call[6] > 0 ? std::min(call[6], 1.0F) : 0,
                      .alignment = alignment == static_cast<float>(action_right)
                                       ? render::Alignment::right
                                   : alignment == 0 ? render::Alignment::center
                                                    : render::Alignment::left});
    return 0;
}

float mix_colors(const vm::Call& call) {
    const float share = call[2] > 0 ? std::min(call[2], 1.0F) : 0;
    float color = 0;
    for (const int shift : {16, 8, 0}) {
        const auto from = static_cast<float>(whole_color(call[0]) >> shift & 0xff);
        const auto to = static_cast<float>(whole_color(call[1]) >> shift & 0xff);
        color = color * 256 + std::floor(from + (to - from) * share + 0.5F);
    }
    return color;
}

float pack_color(const vm::Call& call) {
    float color = 0;
    for (const float share : call.arguments)
        color = color * 256 + (share > 0 ? std::floor(std::min(share, 1.0F) * 255 + 0.5F) : 0);
    return color;
}

void add_view(vm::Host& host) {
    add_cell(host, {"view.x", 0});
    add_cell(host, {"view.y", 0});
    add_cell(host, {"view.zoom", 1});
    host.functions.push_back(
        {.id = function_id::view,
         .name = "view",
         .parameters = {{"x"}, {"y"}, {.name = "zoom", .fallback = 1}},
         .help = {"Picture",
                  "Puts (x, y) in the middle of the picture, magnified by `zoom`, until the next "
                  "call. Text does not move with it.",
                  "var x;\nx += dt;\nview(x, 0, 2);"},
         .run = set_view});
    host.functions.push_back({.id = function_id::mouse_x,
                              .name = "mouse_x",
                              .help = {"Input", "The mouse's x in game space, through the view.",
                                       "var x;\nx = mouse_x;"},
                              .run =
                                  [](const vm::Call& call) {
                                      const render::View view = view_of(call.state);
                                      const Input& input = call.host<Services>().input;
                                      return view.x + input.axis(Axis::mouse_x) / view.zoom;
                                  },
                              .is_value = true});
    host.functions.push_back({.id = function_id::mouse_y,
                              .name = "mouse_y",
                              .help = {"Input", "The mouse's y in game space, through the view.",
                                       "var y;\ny = mouse_y;"},
                              .run =
                                  [](const vm::Call& call) {
                                      const render::View view = view_of(call.state);
                                      const Input& input = call.host<Services>().input;
                                      return view.y + input.axis(Axis::mouse_y) / view.zoom;
                                  },
                              .is_value = true});
}

void add_text(vm::Host& host) {
    const vm::Parameter string{"string", vm::ParameterKind::string};
    const vm::Parameter size{.name = "size", .fallback = default_text_size};
    host.functions.push_back(
        {.id = function_id::text,
         .name = "text",
         .parameters = {{"x"},
                        {"y"},
                        string,
                        size,
                        {.name = "color", .fallback = 0xffffff},
                        {.name = "alignment",
                         .fallback = action_left,
                         .choices = {"LEFT", "CENTER", "RIGHT"}},
                        {.name = "opacity", .fallback = 1}},
         .help = {"Picture",
                  "Shows a string above the scene for this tick. `y` is the middle of its first "
                  "line's capitals, `color` is 0xRRGGBB, and `alignment` is `LEFT`, `CENTER` or "
                  "`RIGHT`.",
                  "var score = 120;\ntext(0, 0.9, \"SCORE {score:06}\", 0.1, 0xffd040, CENTER);"},
         .run = draw_text});
    host.constants.push_back(
        {"CENTER",
         0,
         {"Picture", "An alignment of `text`.", "text(0, 0, \"Hi\", 0.2, 0xffffff, CENTER);"}});
    host.functions.push_back(
        {.id = function_id::text_width,
         .name = "text_width",
         .parameters = {string, size},
         .help = {"Picture", "The width of the string's longest line, as `text` draws it.",
                  "text(text_width(\"LIVES \"), 0, \"3\");"},
         .run = [](const vm::Call& call) {
             const std::string_view text = call.text(0);
             call.spend(70 + 5 * std::ssize(text));
             return render::text_width(text, call[1]);
         }});
    host.functions.push_back({.id = function_id::rgb,
                              .name = "rgb",
                              .parameters = {{"red"}, {"green"}, {"blue"}},
                              .effect = vm::Effect::pure,
                              .help = {"Picture", "The colour 0xRRGGBB, from three shares of 1.",
                                       "text(0, 0, \"Hot\", 0.1, rgb(1, fract(time), 0));"},
                              .run = pack_color});
    host.functions.push_back(
        {.id = function_id::mix_colors,
         .name = "mix_colors",
         .parameters = {{"a"}, {"b"}, {"share"}},
         .effect = vm::Effect::pure,
         .help = {"Picture", "The colour that lies `share` of the way from `a` to `b`.",
                  "text(0, 0, \"Hot\", 0.1, mix_colors(0xff0000, 0xffff00, fract(time)));"},
         .run = mix_colors});
}

} // namespace

void TextList::clear() {
    letters_.clear();
    lines_.clear();
}

void TextList::add(render::TextLine line) {
    if (line.text.empty())
        return;
    if (letters_.size() + line.text.size() > max_text_bytes)
        throw Error(
            fmt::format("this tick shows over the limit of {} bytes of text", max_text_bytes));
    letters_.reserve(max_text_bytes);
    const auto copy = letters_.insert(letters_.end(), line.text.begin(), line.text.end());
    line.text = {copy, letters_.end()};
    lines_.push_back(line);
}

render::View view_of(const State& state) {
    const float* cells = state.cells() + view_cells();
    return {cells[0], cells[1], cells[2]};
}

void add_picture_bindings(vm::Host& host) {
    add_view(host);
    add_text(host);
    host.functions.push_back(
        {.id = function_id::fullscreen,
         .name = "fullscreen",
         .parameters = {{"on"}},
         .help =
             {"Picture",
              "Asks for the whole screen, or for a window. Only a change of wish has an effect, "
              "so the player's F11 still works.",
              "save var full;\nif (pressed(KEY_F)) full = !full;\nfullscreen(full);"},
         .run = [](const vm::Call& call) {
             call.host<Services>().picture.fullscreen = call[0] != 0;
             return 0.0F;
         }});
    host.asset_kinds.push_back(
        {.id = asset_kind_id::image,
         .keyword = "image",
         .forms = {{.properties = {{.name = "smooth", .help = "0 keeps its pixels sharp squares."},
                                   {.name = "repeat", .help = "1 tiles it outside 0 to 1."}},
                    .help = {"Picture", "A PNG file, which the shader samples under this name.",
                             "image art = \"art.png\" { smooth = 0 };"}}}});
}

} // namespace afterglow::player
