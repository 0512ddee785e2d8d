// The command line's grammar and help.
#include "afterglow/app/commands/commands.hpp"

#include "afterglow/desktop/command_line.hpp"

#include <iostream>

namespace afterglow::app {
namespace {

/// What the commands' arguments are parsed into.
struct Arguments {
    std::string path;
    std::string output;
    desktop::RunOptions run;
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
    desktop::add_run_flags(run, given.run);
    run.footer("Keys: F1 inspector, F2 pause, F3 and F4 step (with Shift, a second), F5 restart,\n"
               "F6 slow motion, F7 mark and loop, F8 loop the last five seconds, F11 fullscreen,\n"
               "F12 screenshot.");
    run.callback([&] { given.status = run_game(find_game(given.path), given.run); });

    CLI::App& create = *program.add_subcommand("new", "Write a small playable game to start from");
    add_path(create, "DIR", "The folder to write it in");
    create.callback([&] { given.status = write_new_game(given.path); });

    CLI::App& check = *program.add_subcommand(
        "check", "Report every error in a game, or describe a sound or mesh file");
    add_path(check, "PATH", game_help + "; or a sound or mesh file");
    check.add_flag("--bytecode", given.check.bytecode, "List the bytecode, and its size");
    check.add_flag("--ir", given.check.ir, "List the optimized IR, from which native code is made");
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
    desktop::add_value(pack, "-o,--output", "F.cart", "The cartridge to write",
                       "a name that ends in .cart", [&](const std::string& text) {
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

} // namespace

int run_command_line(int argument_count, const char* const* arguments) {
    Arguments given;
    CLI::App program("Afterglow plays games that are one script and one shader.", "afterglow");
    program.set_version_flag("--version", "afterglow " AFTERGLOW_VERSION);
    program.require_subcommand(0, 1);
    program.footer(
        "`afterglow COMMAND --help` says more. Exit status: 0, 1 for a failure, 2 for bad usage.");
    add_commands(program, given);
    if (argument_count <= 1) {
        std::cerr << program.help();
        return 2;
    }
    const int failure = desktop::parse_and_run(program, argument_count, arguments);
    return failure != 0 ? failure : given.status;
}

} // namespace afterglow::app
