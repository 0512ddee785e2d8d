#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/cartridge/cartridge.hpp"
#include "afterglow/core/terminal.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/render/minify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace afterglow::app {
namespace {

/// Null if the game or its shader has errors.
std::shared_ptr<const player::Game> load_whole(const GameSource& source, Diagnostics& diagnostics) {
    const std::shared_ptr<const player::Game> game = bake_game(source, diagnostics);
    return game && bake_shader(source, *game, render::Device{}, diagnostics) ? game : nullptr;
}

/// Loads the assets once more with no script to compile, and sees which files that asks for.
std::map<std::string, std::string> asset_files(GameSource source, const player::Game& game) {
    source = reopened(std::move(source));
    source.program = game.program;
    Diagnostics reported_before;
    bake_game(source, reported_before);
    std::map<std::string, std::string> files;
    for (const std::string& name : source.files->requested())
        if (source.files->exists(name))
            files[name] = source.files->read(name, max_cartridge_bytes);
    return files;
}

/// The engine looks up pools and their fields by name, and the shader anything that it mentions.
std::set<std::string> names_to_keep(const player::Game& game,
                                    const std::map<std::string, std::string>& shader_files) {
    std::set<std::string> names;
    for (const Pool& pool : game.program->layout->pools) {
        names.insert(pool.name);
        for (const Field& field : pool.fields)
            names.insert(field.name);
    }
    const auto is_in_word = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_';
    };
    for (const auto& [file, text] : shader_files) {
        if (lower_extension(file) == ".png")
            continue;
        for (auto next = text.begin(); next != text.end();) {
            const auto word = std::find_if(next, text.end(), is_in_word);
            next = std::find_if_not(word, text.end(), is_in_word);
            names.emplace(word, next);
        }
    }
    return names;
}

Cartridge gather_cartridge(const GameSource& source, const player::Game& game) {
    Cartridge cartridge{.name = game.program->title.empty() ? source.name : ""};
    if (!source.shader.empty() && source.files->exists(source.shader)) {
        cartridge.shader = source.shader;
        cartridge.files = render::minify_shader(*source.files, source.shader, game.names);
    }
    if (!source.is_lone_shader())
        cartridge.program = vm::encode(*game.program, player::engine_host(),
                                       {names_to_keep(game, cartridge.files)});
    cartridge.files.merge(asset_files(source, game));
    return cartridge;
}

void print_sizes(const PackedCartridge& packed, const std::filesystem::path& output) {
    fmt::print("{:>10} {:>10}\n", "unpacked", "packed");
    for (const SectionSize& section : packed.sections)
        fmt::print("{:>10} {:>10}  {}\n", section.unpacked, section.packed, section.name);
    fmt::print("{}: {} bytes, which leaves out the engine that plays it\n", output.string(),
               packed.bytes.size());
}

} // namespace

int pack_game(const std::filesystem::path& game_path, const std::filesystem::path& output) {
    const GameSource source = find_game(game_path);
    Diagnostics diagnostics;
    const std::shared_ptr<const player::Game> game = load_whole(source, diagnostics);
    report(diagnostics);
    if (!game)
        return 1;

    const PackedCartridge packed = write_cartridge(gather_cartridge(source, *game));
    Diagnostics of_cartridge;
    if (!load_whole(source_of(read_cartridge(packed.bytes)), of_cartridge)) {
        report(of_cartridge);
        throw Error("the game does not load once it is packed, so no cartridge was written");
    }
    platform::replace_file(output, packed.bytes);
    print_sizes(packed, output);
    return 0;
}

} // namespace afterglow::app
