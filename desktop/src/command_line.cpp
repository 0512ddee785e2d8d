#include "afterglow/desktop/command_line.hpp"

#include "afterglow/core/game_files.hpp"
#include "afterglow/core/terminal.hpp"

#include <algorithm>
#include <charconv>

namespace afterglow::desktop {
namespace {

constexpr std::uint32_t max_output_side = 16384;

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool whole_text = result.ec == std::errc() && result.ptr == text.data() + text.size();
    return whole_text ? std::optional(value) : std::nullopt;
}

std::optional<render::Size> parse_size(std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    const render::Size size{parse_number<std::uint32_t>(text.substr(0, cross)).value_or(0),
                            parse_number<std::uint32_t>(text.substr(cross + 1)).value_or(0)};
    const bool good = cross != std::string_view::npos && !size.empty() &&
                      std::max(size.width, size.height) <= max_output_side;
    return good ? std::optional(size) : std::nullopt;
}

void add_file(CLI::App& command, const std::string& name, const std::string& kind,
              const std::string& help, std::filesystem::path& path) {
    add_value(
        command, name, kind, help, "a file name",
        [&path](const std::string& text) {
            path = text;
            return !text.empty();
        });
}

} // namespace

void add_value(CLI::App& command, const std::string& name, const std::string& kind,
               const std::string& help, const std::string& expected,
               const std::function<bool(const std::string&)>& take) {
    command
        .add_option_function<std::string>(
            name,
            [=](const std::string& text) {
                if (!take(text))
                    throw CLI::ValidationError(name,
                                               "expected " + expected + ", found `" + text + "`");
            },
            help)
        ->type_name(kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_run_flags(CLI::App& run, RunOptions& options) {
    options.backend = vm::native_available() ? vm::Backend::native : vm::Backend::interpreter;
    add_value(run, "--renderer", "gl|vk|NAME",
              "Default: the first that works, hardware before software", "a name",
              [&](const std::string& text) { return !(options.renderer = text).empty(); });
    add_value(
        run, "--vm", "native|interp", "Default: native where the CPU allows",
        "`native` or `interp`",
        [&](const std::string& text) {
            options.backend = text == "native" ? vm::Backend::native : vm::Backend::interpreter;
            return text == "native" || text == "interp";
        });
    run.add_flag_callback(
        "--no-wide", [&] { options.wide = false; },
        "Run no loop eight wide, as on a CPU without AVX2");
    add_value(run, "--size", "WxH", "Of the window or picture; the game's aspect is kept with bars",
              "a size such as 1280x720, at most 16384 each way", [&](const std::string& text) {
                  return (options.size = parse_size(text)).has_value();
              });
    run.add_flag("--fullscreen", options.fullscreen, "Fill the screen; F11 switches");
    add_value(run, "--scale", "auto|F",
              "The scene's share of the resolution; auto lowers it to hold the tick rate",
              "`auto`, or a number above 0 and at most 4", [&](const std::string& text) {
                  options.scale = parse_number<float>(text);
                  return text == "auto" || (options.scale > 0.0F && options.scale <= 4.0F);
              });
    run.add_flag("--headless", options.headless,
                 "No display, sound device, pacing or saved values");
    add_value(
        run, "--ticks", "N", "Stop after N ticks", "a whole number",
        [&](const std::string& text) {
            return (options.ticks = parse_number<std::uint64_t>(text)).has_value();
        });
    add_value(run, "--seed", "N", "Of the random numbers; headless, the default is 0",
              "a whole number", [&](const std::string& text) {
                  return (options.seed = parse_number<std::uint64_t>(text)).has_value();
              });
    add_file(run, "--record", "F", "Write the run's input, seed, saved values and state hashes",
             options.record);
    add_file(run, "--replay", "F", "Take input from a recording, or from lines such as `10 +LEFT`",
             options.replay);
    add_file(run, "--screenshot", "F.png", "Write the last picture", options.screenshot);
    add_value(run, "--video", "F", "Write the run as a GIF, or as an MP4 with sound; needs ffmpeg",
              "a name that ends in .gif or .mp4", [&](const std::string& text) {
                  options.video = text;
                  return lower_extension(text) == ".gif" || lower_extension(text) == ".mp4";
              });
    add_file(run, "--wav", "F", "Write the run's sound, as 48 kHz 16-bit stereo", options.wav);
    add_file(run, "--stats", "F", "Write tick and frame times and the state hash, as JSON",
             options.stats);
    add_value(run, "--log-collisions", "all|A|A,B",
              "Write hits to standard error: all, a pool's, or those between two",
              "`all`, or one or two pools", [&](const std::string& text) {
                  options.logged_pools =
                      text == "all" ? std::vector<std::string>() : CLI::detail::split(text, ',');
                  return options.logged_pools->size() <= 2;
              });
}

int parse_and_run(CLI::App& program, int argument_count, const char* const* arguments) {
    program.get_formatter()->column_width(32);
    try {
        program.parse(argument_count, arguments);
        return 0;
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& mistake) {
        const auto commands = program.get_subcommands();
        const std::string command = commands.empty() ? "" : commands[0]->get_name() + " ";
        report(Diagnostic{{},
                          mistake.what(),
                          "`" + program.get_name() + " " + command + "--help` shows the usage"});
        return 2;
    } catch (const Error& error) {
        report(error.diagnostic());
    } catch (const std::bad_alloc&) {
        report(Diagnostic{{}, "out of memory"});
    } catch (const std::exception& failure) {
        report(Diagnostic{{}, failure.what()});
    }
    return 1;
}

} // namespace afterglow::desktop
