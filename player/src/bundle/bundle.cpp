#include "afterglow/player/bundle.hpp"

#include "afterglow/audio/sound_archive.hpp"
#include "afterglow/render/image_archive.hpp"
#include "bundle/world_archive.hpp"

#include <zstd.h>

namespace afterglow::player {
namespace {

constexpr std::string_view first_line = "Afterglow " AFTERGLOW_VERSION " bundle\n";

/// A Bundle as plain data. An empty entry is a number that no asset has.
struct Contents {
    std::string program;
    std::string shader;
    std::vector<render::NamedImage> images;
    std::vector<std::optional<audio::Description>> sounds;
    std::vector<std::optional<geometry::MeshParts>> meshes;
    std::optional<geometry::TerrainDeclaration> terrain;
    std::string name;
    std::string cartridge;
    bool is_lone_shader = false;
};
AFTERGLOW_ARCHIVE(Contents, program, shader, images, sounds, meshes, terrain, name, cartridge,
                  is_lone_shader)

std::string compress(std::string_view bytes) {
    constexpr int level = 9; // Higher ones take seconds over large images, and gain little.
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0)
        throw Error(std::string("cannot compress the bundle: ") + ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

std::string decompress(std::string_view frame) {
    // No block of a frame is shorter than 4 bytes, so a larger size than this is damage.
    const unsigned long long most = (frame.size() / 4 + 1ULL) * ZSTD_BLOCKSIZE_MAX;
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size <= most) {
        std::string bytes(size, '\0');
        if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) == size)
            return bytes;
    }
    throw Error("this file is damaged, or only partly copied", "copy the game again");
}

} // namespace

std::string write_bundle(const Bundle& bundle) {
    const Game& game = *bundle.game;
    Contents contents{.program = vm::archive_program(*game.program),
                      .shader = bundle.shader,
                      .images = game.names.images,
                      .terrain = game.world.terrain,
                      .name = game.name,
                      .cartridge = game.cartridge,
                      .is_lone_shader = game.is_lone_shader};
    for (const auto& sound : game.sounds)
        contents.sounds.push_back(sound ? std::optional(sound->description()) : std::nullopt);
    for (const auto& mesh : game.world.meshes)
        contents.meshes.push_back(mesh ? std::optional(mesh->parts()) : std::nullopt);
    return std::string(first_line) + compress(to_archive(contents));
}

std::set<std::string> sound_files_of(const Game& game) {
    std::set<std::string> names;
    for (const auto& sound : game.sounds)
        if (const auto* name =
                sound ? std::get_if<std::string>(&sound->description().source) : nullptr)
            names.insert(name_beside("", *name));
    return names;
}

Bundle read_bundle(std::string_view bytes, const GameFiles& sound_files) {
    if (!bytes.starts_with(first_line))
        throw Error("this file was not shipped with this program", "copy the game again");
    auto contents = from_archive<Contents>(decompress(bytes.substr(first_line.size())));

    auto game = std::make_shared<Game>();
    game->program = vm::unarchive_program(std::move(contents.program));
    game->names = script_names(*game->program, std::move(contents.images));
    for (auto& sound : contents.sounds)
        game->sounds.push_back(sound ? audio::load_sound(std::move(*sound), sound_files) : nullptr);
    for (auto& parts : contents.meshes)
        game->world.meshes.push_back(parts ? std::make_shared<geometry::Mesh>(std::move(*parts))
                                           : nullptr);
    game->world.terrain = contents.terrain;
    game->name = std::move(contents.name);
    game->cartridge = std::move(contents.cartridge);
    game->is_lone_shader = contents.is_lone_shader;
    return {std::move(game), std::move(contents.shader)};
}

} // namespace afterglow::player
