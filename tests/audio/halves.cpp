// What passes between the tools, the player and the decoders.
#include "afterglow/audio/decoder_table.hpp"
#include "afterglow/audio/notation.hpp"
#include "afterglow/audio/sound_archive.hpp"
#include "afterglow/core/whole_file.hpp"
#include "studio.hpp"

#include <sndfile.h>

namespace afterglow::test {
namespace {

/// While it lives, sound files are read through `table`.
struct LinkedDecoders {
    explicit LinkedDecoders(const audio::DecoderTable* table) { audio::use_decoders(table); }
    ~LinkedDecoders() { audio::use_decoders(nullptr); }
    LinkedDecoders(const LinkedDecoders&) = delete;
    LinkedDecoders& operator=(const LinkedDecoders&) = delete;
};

std::vector<float> last_second_of(const audio::Sound& sound) {
    std::vector<float> samples(audio::output_rate);
    const auto first = std::llround((sound.traits().seconds - 1) * audio::output_rate);
    REQUIRE(sound.open()->read(first, samples) == samples.size());
    return samples;
}

} // namespace

TEST_CASE("a description comes out of an archive as it went in") {
    const audio::Patch patch{
        .wave = audio::Wave::saw, .phaser_sweep = 3, .arpeggio = {4, 7}, .loop = true};
    const audio::Song song{
        .tracks = {{patch, audio::NotationReader().read("c# [eg]- x", {}), 0.5F, -1}},
        .echo_time = 1};
    for (const audio::Description& description : {audio::Description{patch},
                                                  {.source = song, .loop_end = 1, .distance = 3},
                                                  {.source = "a.ogg", .music = false}})
        CHECK(from_archive<audio::Description>(to_archive(description)) == description);
}

TEST_CASE("linked decoders stream a file in memory just as the module streams it from disk") {
    const Studio studio;
    studio.write({.name = "long.ogg",
                  .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                  .seconds = 11,
                  .signal = [](double time, int) { return sine(440, time); }});
    const auto from_module = audio::load_sound({"long.ogg"}, studio.files);

    const LinkedDecoders linked(afterglow_decoders());
    const GameFiles in_memory(std::map<std::string, std::string>{
        {"long.ogg", read_file(studio.folder / "long.ogg", 1 << 20)}});
    const auto from_linked = audio::load_sound({"long.ogg"}, in_memory);
    CHECK(from_linked->traits().bytes == 0);
    CHECK(peak(last_second_of(*from_linked)) > 0.4);
    CHECK(last_second_of(*from_linked) == last_second_of(*from_module));
}

TEST_CASE("a host's table is asked in place of the module, if it is of this version") {
    audio::DecoderTable table = *afterglow_decoders();
    table.open = [](const audio::ByteSource*, const char*, audio::FileFacts*,
                    audio::Refusal* refusal) -> void* {
        *refusal = {"is not for this host"};
        return nullptr;
    };
    const LinkedDecoders linked(&table);
    const GameFiles files(std::map<std::string, std::string>{{"a.wav", "RIFF"}});
    CHECK_THROWS_WITH(audio::load_sound({"a.wav"}, files),
                      ContainsSubstring("`a.wav` is not for this host"));
    ++table.version;
    CHECK_THROWS_WITH(audio::load_sound({"a.wav"}, files), ContainsSubstring("another release"));
}

TEST_CASE("a streamed file that is saved over with other channels falls silent") {
    Studio studio;
    FileRecipe recipe{.seconds = 11, .signal = [](double time, int) { return sine(440, time); }};
    const std::uint32_t sound = studio.add(recipe);
    recipe.channels = 2;
    studio.write(recipe);
    CHECK(peak(last_second_of(*studio.sounds[sound])) == 0);
}

} // namespace afterglow::test
