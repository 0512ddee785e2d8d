#include "afterglow/player/painter.hpp"

#include "afterglow/core/stopwatch.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/sound.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace afterglow::player {
namespace {

std::uint32_t whole_pixels(double pixels, std::uint32_t most) {
    return static_cast<std::uint32_t>(
        std::clamp<double>(std::round(pixels), 1, std::max(most, 1U)));
}

/// As Shadertoy's iDate: the year, the month from 0, the day from 1, and the seconds of the day.
std::array<float, 4> calendar_date(double seconds_since_1970) {
    const double days = std::floor(seconds_since_1970 / 86400);
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(static_cast<int>(days)))};
    return {static_cast<float>(static_cast<int>(date.year())),
            static_cast<float>(static_cast<unsigned>(date.month()) - 1),
            static_cast<float>(static_cast<unsigned>(date.day())),
            static_cast<float>(seconds_since_1970 - days * 86400)};
}

} // namespace

ReadyShader prepare_shader(render::Shader shader, render::Renderer& renderer) {
    const Stopwatch stopwatch;
    render::Program program = renderer.prepare(render::passes_of(shader));
    return {std::move(shader), std::move(program), stopwatch.milliseconds()};
}

Framing fit_framing(render::Size output, std::optional<float> aspect, float scale) {
    render::Size size = output;
    if (aspect) {
        size = {whole_pixels(output.height * double{*aspect}, output.width),
                whole_pixels(output.width / double{*aspect}, output.height)};
    }
    const auto margin = [](std::uint32_t outer, std::uint32_t inner) {
        return (static_cast<std::int32_t>(outer) - static_cast<std::int32_t>(inner)) / 2;
    };
    return {output,
            {margin(output.width, size.width), margin(output.height, size.height), size},
            scale};
}

render::Size usual_size(const Game& game) {
    return fit_framing({1280, 720}, game.program->aspect, 1).viewport.size;
}

Painter::Painter(render::Renderer& renderer, std::int64_t date)
    : renderer_(renderer), builder_(renderer.device()), date_(date),
      beat_cell_(engine_cell(beat_cell_name)) {}

void Painter::use(ReadyShader shader, const Game& game) {
    shader_ = std::move(shader);
    builder_.use(shader_.shader, game.names);
}

void Painter::forget_trails() {
    drawn_tick_.reset();
    keyboard_.toggled.reset();
}

void Painter::watch_input(const Input& input, const Framing& framing) {
    keyboard_.watch(input);
    mouse_.down = input.held[mouse_left];
    if (!mouse_.down || framing.viewport.size.empty())
        return;
    const render::Size size = framing.viewport.size;
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    mouse_.position = {(input.axis(Axis::mouse_x) / aspect + 1) / 2,
                       (input.axis(Axis::mouse_y) + 1) / 2};
    if (input.pressed(mouse_left)) {
        mouse_.click = mouse_.position;
        mouse_.clicked = true;
    }
}

render::FrameInput Painter::frame_input(Simulation& simulation, const Framing& framing,
                                        const Decoration& decoration) {
    const std::span<const render::TextLine> own_text = simulation.services().picture.text.lines();
    text_.assign(own_text.begin(), own_text.end());
    text_.insert(text_.end(), decoration.text.begin(), decoration.text.end());

    const render::Size size = framing.viewport.size;
    const std::uint32_t most = renderer_.device().max_image_side;
    const std::uint64_t tick = std::max<std::uint64_t>(simulation.now(), 1) - 1;
    const float rate = simulation.state().layout().rate;
    return {.state = &simulation.state(),
            .view = view_of(simulation.state()),
            .engine_values = {simulation.state().cells() + beat_cell_, 1},
            .rate = rate,
            .tick = tick,
            .picture_number = drawn_tick_ ? pictures_ : 0,
            .mouse = mouse_,
            .keyboard = keyboard_,
            .date = calendar_date(static_cast<double>(date_) + static_cast<double>(tick) / rate),
            .scene = {whole_pixels(size.width * double{framing.scale}, most),
                      whole_pixels(size.height * double{framing.scale}, most)},
            .output = framing.output,
            .viewport = framing.viewport,
            .run_passes = false,
            .text = text_,
            .overlay = decoration.overlay,
            .overlay_textures = decoration.textures};
}

void Painter::draw(Simulation& simulation, const Framing& framing, bool present,
                   const Decoration& decoration) {
    render::FrameInput input = frame_input(simulation, framing, decoration);
    input.run_passes = true;
    if (drawn_tick_ && *drawn_tick_ < input.tick)
        input.ticks_passed = static_cast<std::uint32_t>(input.tick - *drawn_tick_);
    if (shader_.shader) {
        input.world = world_painter_.paint(
            *simulation.services().world.shapes, simulation.state(), simulation.program().aspect,
            {render::reads_world(shader_.shader), render::reads_minimap(shader_.shader)});
    }
    if (!present)
        input.text = {};

    render::Frame frame = builder_.build(input);
    frame.clear_targets = !drawn_tick_;
    frame.present = present;
    renderer_.draw(shader_.program, frame);
    pictures_ = (drawn_tick_ ? pictures_ : static_cast<std::uint32_t>(input.tick)) + 1;
    drawn_tick_ = input.tick;
    mouse_.clicked = false;
    keyboard_.pressed.reset();
}

void Painter::redraw(Simulation& simulation, const Framing& framing, const Decoration& decoration) {
    renderer_.draw(nullptr, builder_.build(frame_input(simulation, framing, decoration)));
}

const render::Picture& Painter::read(Simulation& simulation, const Framing& framing) {
    renderer_.read(builder_.build(frame_input(simulation, framing, {})), picture_);
    return picture_;
}

} // namespace afterglow::player
