// Sound files: formats, segmented loops, streaming, and files that are broken.
#include "afterglow/audio/describe_file.hpp"
#include "afterglow/core/whole_file.hpp"
#include "studio.hpp"

#include <sndfile.h>

#include <limits>

namespace afterglow::test {
namespace {

double concert_pitch(double time, int /*channel*/) {
    return sine(440, time);
}

} // namespace

TEST_CASE("every format plays at its pitch, for its length") {
    using Row = std::tuple<const char*, int, int, int>;
    const auto [name, format, rate, channels] =
        GENERATE(Row{"a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 8000, 1},
                 Row{"b é.WAV", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 22'050, 2},
                 Row{"c.wav", SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, 96'000, 1},
                 Row{"d.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 37'801, 2},
                 Row{"e.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44'100, 2},
                 Row{"f.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 44'100, 1},
                 Row{"g.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44'100, 2});
    INFO(name);
    Studio studio;
    CHECK(audio::is_sound_file(name));
    studio.play(studio.add(FileRecipe{name, format, rate, channels, 0.4, concert_pitch}));
    studio.run(0.5);
    CHECK(onset(studio.left(0, 0.5)) < 0.002);
    CHECK(pitch(studio.left(0.05, 0.35)) == Approx(440).epsilon(0.001));
    CHECK(peak(studio.right(0.39, 0.4)) > 0.2);
    CHECK(peak(studio.left(0.41, 0.5)) == 0);
}

TEST_CASE("an intro, a seamless loop, and a tail after release") {
    using Row = std::tuple<const char*, int, int, double, float>;
    // The long ones are streamed.
    const auto [name, format, rate, seconds, speed] =
        GENERATE(Row{"plain.wav", 0, 48'000, 1, 1}, Row{"stored.wav", 0, 22'050, 1, 1},
                 Row{"pitched.wav", 0, 44'100, 1, 1.25F}, Row{"long.wav", 0, 48'000, 6, 1},
                 Row{"long.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 44'100, 6, 1},
                 Row{"long.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44'100, 6, 1},
                 Row{"long.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44'100, 6, 1});
    INFO(name);
    // The loop's tone runs a little past both its ends, where a lossy format smears the change.
    FileRecipe recipe{name,
                      format,
                      rate,
                      2,
                      seconds,
                      [](double time, int) {
                          return sine(time < 0.1 ? 300 : time < 0.7 ? 1000 : 2000, time); }};
    audio::Description description;
    if (recipe.name == "stored.wav") {
        recipe.loop = {rate / 5, rate * 3 / 5};
    } else {
        description.loop_start = 0.2F;
        description.loop_end = 0.6F;
    }
    Studio studio;
    const auto voice = studio.play(studio.add(recipe, description), 1, speed);
    studio.run(1.6 / speed);
    studio.send({Action::release, voice});
    studio.run(0.7);

    const auto heard = [&, pace = speed](double from, double to) {
        return studio.left(from / pace, to / pace);
    };
    CHECK(pitch(heard(0.01, 0.09)) == Approx(300 * speed).epsilon(0.002));
    // One frame lost or repeated at a seam would give 0.06.
    CHECK(roughness(heard(0.19, 1.82), 1000 * speed) < 0.008);
    // The pass ends at 1.8, and the change of tone lies 0.1 into the tail.
    CHECK(pitch(heard(1.85, 1.895)) == Approx(1000 * speed).epsilon(0.002));
    CHECK(pitch(heard(1.905, 2.15)) == Approx(2000 * speed).epsilon(0.002));
    CHECK((peak(heard(2.22, 2.28)) > 0) == (seconds > 1));
}

TEST_CASE("overlapping plays of a streamed file each get the samples of a lone one") {
    const auto [name, format] =
        GENERATE(table<const char*, int>({{"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                          {"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                          {"a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}}));
    INFO(name);
    Studio studio;
    const auto rising = [](double time, int) { return sine(200 + 50 * time, time); };
    const auto sound = studio.sounds[studio.add(FileRecipe{name, format, 48'000, 2, 6, rising})];
    std::vector<float> alone(2 * 6 * 48'000);
    REQUIRE(sound->open()->read(0, alone) == alone.size() / 2);

    const std::array streams{sound->open(), sound->open(), sound->open()};
    std::vector<float> piece(2000);
    float worst = 0;
    for (std::int64_t frame = 0; frame < 150'000; frame += 1000) {
        for (std::int64_t first = frame; const auto& stream : streams) {
            stream->read(first, piece);
            for (std::size_t index = 0; index < piece.size(); ++index)
                worst = std::max(worst, std::abs(piece[index] - alone[2 * first + index]));
            first += 60'000;
        }
    }
    CHECK(worst < 1e-6);

    // What the others decoded is shared: one that follows them needs nothing of the file.
    studio.folder.write(name, "");
    sound->open()->read(100'000, piece);
    CHECK(piece[1] == Approx(alone[200'001]).margin(1e-6));
    // Further on it does, and a file that was spoilt meanwhile is silent.
    sound->open()->read(286'000, piece);
    CHECK(peak(piece) == 0);
}

TEST_CASE("a loop of a few frames repeats, and one released early plays once") {
    Studio studio;
    const auto sound = studio.add(
        FileRecipe{.seconds = 0.002, .signal = [](double time, int) { return sine(500, time); }},
        {.loop = true});
    const auto voice = studio.play(sound);
    studio.run(0.1);
    studio.send({Action::release, voice});
    studio.run(0.1);
    studio.send({Action::release, studio.play(sound)});
    studio.run(0.1);
    CHECK(roughness(studio.left(0.01, 0.1), 500) < 1e-4);
    CHECK(peak(studio.left(0.11, 0.2)) == 0);
    CHECK(peak(studio.left(0.2, 0.205)) > 0.2);
    CHECK(peak(studio.left(0.205, 0.3)) == 0);
}

TEST_CASE("a file is described, and loaded again only once it has changed") {
    Studio studio;
    studio.add(FileRecipe{.signal = concert_pitch, .loop = {{12'000, 36'000}}});
    CHECK(audio::describe_sound_file(studio.files, "sound.wav") ==
          "WAV, 32 bit float, 48000 Hz, mono, 1.000 seconds (48000 frames), loops from 0.250 to "
          "0.750 seconds");
    const auto first = studio.sounds[1];
    CHECK(audio::load_sound({"sound.wav"}, studio.files, first) == first);
    CHECK_FALSE(
        audio::load_sound({.source = "sound.wav", .loop = false}, studio.files)->traits().loops);
    studio.write({.seconds = 0.5, .signal = concert_pitch});
    CHECK(audio::load_sound({"sound.wav"}, studio.files, first)->traits().seconds == 0.5);
}

TEST_CASE("a file that cannot be played says why") {
    Studio studio;
    const auto refuses = [&](const audio::Description& description, const char* why) {
        CHECK_THROWS_WITH(studio.add(description), ContainsSubstring(why));
    };
    refuses({"missing.wav"}, "missing.wav");
    studio.folder.write("text.ogg", "This is not a sound, though it is long enough to be one.");
    refuses({"text.ogg"}, "cannot be read as a sound");
    studio.write({.name = "empty.wav", .seconds = 0});
    refuses({"empty.wav"}, "holds no sound");
    studio.write({.name = "six.wav", .channels = 6, .seconds = 0.01, .signal = concert_pitch});
    refuses({"six.wav"}, "6 channels");
    studio.write({.name = "fast.wav", .rate = 384'001, .seconds = 0.01, .signal = concert_pitch});
    refuses({"fast.wav"}, "sample rate");
    CHECK_NOTHROW(studio.add(FileRecipe{.rate = 384'000, .seconds = 0.1, .signal = concert_pitch}));
    refuses({"sound.wav", 0.05F, 0.2F}, "does not fit");
    refuses({"sound.wav", 0.05F, 0.05F}, "does not fit");
    studio.write({.name = "slow.wav", .rate = 1, .seconds = 12 * 3600, .signal = concert_pitch});
    refuses({"slow.wav"}, "12 hours");
    CHECK_NOTHROW(
        studio.add(FileRecipe{.rate = 1, .seconds = 12 * 3600 - 1, .signal = concert_pitch}));

    for (const auto& [name, format] : {std::pair{"half.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                                       {"half.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                       {"half.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                       {"half.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}}) {
        studio.write({.name = name, .format = format, .seconds = 3, .signal = concert_pitch});
        const std::string whole = read_file(studio.folder / name, 1 << 20);
        studio.folder.write(name, whole.substr(0, whole.size() * 4 / 5));
        refuses({name}, name);
    }
}

TEST_CASE("an MP3 that lacks its last byte is refused, in each layout and behind a tag") {
    const auto [rate, channels] =
        GENERATE(table<int, int>({{44'100, 2}, {44'100, 1}, {22'050, 1}}));
    Studio studio;
    studio.write(
        {"a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, rate, channels, 0.5, concert_pitch});
    const std::string whole = read_file(studio.folder / "a.mp3", 1 << 20);
    const std::string tag = std::string("ID3\3\0\0\0\0\1\0", 10) + std::string(128, '\0');
    const auto describe = [](const std::string& bytes) {
        return audio::describe_sound_file(
            GameFiles(std::map<std::string, std::string>{{"a.mp3", bytes}}), "a.mp3");
    };
    CHECK_THAT(describe(whole), ContainsSubstring("0.500 seconds"));
    CHECK(describe(tag + whole) == describe(whole));
    CHECK_THROWS_WITH(describe(whole.substr(0, whole.size() - 1)), ContainsSubstring("cut short"));
    CHECK_THROWS_WITH(describe(tag + whole.substr(0, whole.size() / 2)),
                      ContainsSubstring("cut short"));
}

TEST_CASE("a NaN in a file silences nothing else") {
    Studio studio;
    studio.play(studio.add(FileRecipe{.seconds = 0.01, .signal = [](double, int) {
                                          return std::numeric_limits<double>::quiet_NaN();
                                      }}));
    studio.play(studio.add(held_sine(400)));
    studio.run(0.1);
    CHECK(peak(studio.left(0, 0.1)) == Approx(0.23).margin(0.02));
}

} // namespace afterglow::test
