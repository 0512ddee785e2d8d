// The commands of the `afterglow` program. Each returns its exit status, or throws an Error.
#pragma once

#include "afterglow/app/bake/bake.hpp"
#include "afterglow/desktop/run_options.hpp"

namespace afterglow::app {

/// Parses the arguments, runs the command that they name, and reports what it throws.
int run_command_line(int argument_count, const char* const* arguments);

int run_game(const GameSource& source, const desktop::RunOptions& options);

/// Loads a game and its shader, and reports what is wrong. Returns null if that includes errors.
std::shared_ptr<const player::Game> check_game(const GameSource& source);

struct CheckOptions {
    bool bytecode = false;
    bool ir = false;
    bool loops = false;
};
int check_path(const std::filesystem::path& path, const CheckOptions& options);

int write_new_game(const std::filesystem::path& folder);

int ship_game(const std::filesystem::path& game, const std::filesystem::path& folder);

/// Writes a cartridge, and prints where its bytes went.
int pack_game(const std::filesystem::path& game, const std::filesystem::path& output);

int list_renderers();
/// Runs the conformance suite on the plugin so named.
int test_renderer(const std::string& name);

/// Prints the reference page of every built-in, as Markdown.
int print_reference();

} // namespace afterglow::app
