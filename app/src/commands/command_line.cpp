// The command line's grammar and help. This is the only file that knows CLI11.
#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/live/live_tools.hpp"
#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/app/shipping/manifest.hpp"
#include "afterglow/core/game_files.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>

namespace afterglow::app {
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

/// An option whose value `take` stores, or refuses by returning false.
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

void add_file(CLI::App& command, const std::string& name, const std::string& kind,
              const std::string& help, std::filesystem::path& path) {
    add_value(
        command, name, kind, help, "a file name",
        [&path](const std::string& text) {
            path = text;
            return !text.empty();
        });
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

std::unique_ptr<Director> make_live_tools(Stage& stage, Reloader& reloader, const Build& first) {
    return std::make_unique<LiveTools>(stage, reloader, first);
}

/// What the commands' arguments are parsed into.
struct Arguments {
    std::string path;
    std::string output;
    RunOptions run;
    CheckOptions check;
    int status = 0;
};

void add_commands(CLI::App& program, Arguments& given) {
    const auto add_path = [&](CLI::App& command, const std::string& name, const std::string& help) {
        command.add_option(name, given.path, help)->type_name("")->required();
    };
    const std::string game_help = "A game's folder, a script, a lone shader or a cartridge";

    CLI::App& run =
        *program.add_subcommand("run", "Play a game, reloading its files as they are saved");
    add_path(run, "GAME", game_help);
    add_run_flags(run, given.run);
    run.footer("Keys: F1 inspector, F2 pause, F3 and F4 step (with Shift, a second), F5 restart,\n"
               "F6 slow motion, F7 mark and loop, F8 loop the last five seconds, F11 fullscreen,\n"
               "F12 screenshot.");
    run.callback(
        [&] { given.status = run_game(find_game(given.path), given.run, make_live_tools); });

    CLI::App& create = *program.add_subcommand("new", "Write a small playable game to start from");
    add_path(create, "DIR", "The folder to write it in");
    create.callback([&] { given.status = write_new_game(given.path); });

    CLI::App& check = *program.add_subcommand(
        "check", "Report every error in a game, or describe a sound or mesh file");
    add_path(check, "PATH", game_help + "; or a sound or mesh file");
    check.add_flag("--bytecode", given.check.bytecode, "List the bytecode, and its size");
    check.add_flag("--loops", given.check.loops,
                   "Say which loops run eight wide, and why others do not");
    check.callback([&] { given.status = check_path(given.path, given.check); });

    CLI::App& ship =
        *program.add_subcommand("ship", "Write a folder that plays on a machine without Afterglow");
    add_path(ship, "GAME", game_help);
    ship.add_option("-o,--output", given.output,
                    "The folder to write; its program is named after it")
        ->type_name("DIR")
        ->required();
    ship.callback([&] { given.status = ship_game(given.path, given.output); });

    CLI::App& pack =
        *program.add_subcommand("pack", "Write a game as one small file that run plays");
    add_path(pack, "GAME", game_help);
    add_value(pack, "-o,--output", "F.cart", "The cartridge to write", "a name that ends in .cart",
              [&](const std::string& text) {
                  given.output = text;
                  return lower_extension(text) == ".cart";
              });
    pack.get_option("-o")->required();
    pack.callback([&] { given.status = pack_game(given.path, given.output); });

    program.add_subcommand("reference", "Print the reference of every built-in, as Markdown")
        ->callback([&] { given.status = print_reference(); });

    CLI::App& renderers = *program.add_subcommand(
        "renderers", "List the renderer plugins, their devices, and why one cannot start");
    const CLI::Option* tested =
        renderers.add_option("--test", given.path, "Run the conformance suite on that plugin")
            ->type_name("NAME");
    renderers.footer("Plugins are found on AFTERGLOW_RENDERER_PATH, and beside the program.");
    renderers.callback(
        [&, tested] { given.status = *tested ? test_renderer(given.path) : list_renderers(); });
}

int parse_and_run(CLI::App& program, const Arguments& given, int argument_count,
                  const char* const* arguments) {
    program.get_formatter()->column_width(32);
    try {
        program.parse(argument_count, arguments);
        return given.status;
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

} // namespace

int run_command_line(int argument_count, const char* const* arguments) {
    Arguments given;
    CLI::App program("Afterglow plays games that are one script and one shader.", "afterglow");
    program.set_version_flag("--version", "afterglow " AFTERGLOW_VERSION);
    program.require_subcommand(0, 1);
    program.footer(
        "`afterglow COMMAND --help` says more. Exit status: 0, 1 for a failure, 2 for bad usage.");
    add_commands(program, given);
    if (argument_count > 1)
        return parse_and_run(program, given, argument_count, arguments);
    std::cerr << program.help();
    return 2;
}

int run_player_command_line(int argument_count, const char* const* arguments) {
    Arguments given;
    CLI::App program("A game made with Afterglow.", std::filesystem::path(arguments[0]).filename());
    add_run_flags(program, given.run);
    program.footer("Keys: F11 fullscreen, F12 screenshot.");
    program.callback([&] { given.status = run_game(shipped_game(), given.run, nullptr); });
    return parse_and_run(program, given, argument_count, arguments);
}

} // namespace afterglow::app
