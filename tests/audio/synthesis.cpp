// The synthesizer, the song notation, and songs as they sound.
#include "afterglow/audio/notation.hpp"
#include "studio.hpp"
#include "support/property.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::test {
namespace {

using audio::Patch;
using audio::Wave;

audio::Phrase phrase_of(std::string_view text) {
    return audio::NotationReader().read(text, {});
}

/// Each note as `start:semitones above C4`, with the steps that it is held; then the length.
std::string listing(std::string_view text) {
    const audio::Phrase phrase = phrase_of(text);
    std::string list;
    for (const audio::Note& note : phrase.notes) {
        const double key = 9 + 12 * std::log2(note.frequency(440) / 440);
        list += fmt::format("{:g}:{}", note.start, std::lround(key));
        list += note.held > 0 ? fmt::format("+{:g} ", note.held) : " ";
    }
    return list + fmt::format("| {:g}", phrase.steps);
}

audio::Track blips(std::string_view text, float pan = 0) {
    return {{.wave = Wave::sine, .sustain = 0.08F, .decay = 0.01F}, phrase_of(text), 1, pan};
}

} // namespace

TEST_CASE("waves have their harmonics and no aliases") {
    using Row = std::tuple<Wave, double, double>;
    const auto [wave, second, third] =
        GENERATE(Row{Wave::saw, 1.0 / 2, 1.0 / 3}, Row{Wave::square, 0, 1.0 / 3},
                 Row{Wave::triangle, 0, 1.0 / 9}, Row{Wave::sine, 0, 0});
    const float frequency = GENERATE(370.0F, 4700.0F);
    Studio studio;
    studio.play(studio.add({Patch{.wave = wave, .freq = frequency, .sustain = 1}}));
    studio.run(0.15);
    const Samples heard = studio.left(0.05, 0.15);
    const double first = amplitude(heard, frequency);
    CHECK(amplitude(heard, 2 * frequency) / first == Approx(second).margin(0.005));
    CHECK(amplitude(heard, 3 * frequency) / first == Approx(third).margin(0.005));
    for (int above = 1; above <= 4; ++above) {
        const double alias = 48'000 - (std::floor(24'000 / frequency) + above) * frequency;
        CHECK(amplitude(heard, alias) / first < 1e-4);
    }
}

TEST_CASE("envelope, slide, vibrato, arpeggio and filters") {
    Studio studio;
    const auto hear = [&](const Patch& patch) {
        const auto voice = studio.play(studio.add({patch}));
        studio.run(0.5);
        return voice;
    };
    const auto level = [&](double time) { return peak(studio.left(time, time + 0.003)) / 0.231; };
    const auto pitch_at = [&](double time) {
        return pitch(studio.left(time - 0.004, time + 0.006));
    };

    SECTION("envelope") {
        hear({.wave = Wave::sine, .attack = 0.1F, .sustain = 0.1F, .decay = 0.2F});
        CHECK(level(0.05) == Approx(0.5).margin(0.03));
        CHECK(level(0.15) == Approx(1).margin(0.03));
        CHECK(level(0.3) == Approx(0.25).margin(0.03));
        CHECK(level(0.405) == 0);
    }
    SECTION("a held sound decays on release") {
        studio.send({Action::release, hear({.wave = Wave::sine, .decay = 0.2F, .loop = true})});
        studio.run(0.3);
        CHECK(level(0.49) == Approx(1).margin(0.03));
        CHECK(level(0.6) == Approx(0.25).margin(0.03));
        CHECK(level(0.71) == 0);
    }
    SECTION("slide, with a floor and a repeat") {
        hear({.wave = Wave::sine,
              .freq = 2000,
              .sustain = 1,
              .slide = -10,
              .min_freq = 500,
              .repeat = 0.3F});
        CHECK(pitch_at(0.1) == Approx(1000).epsilon(0.01));
        CHECK(pitch_at(0.28) == Approx(500).epsilon(0.01));
        CHECK(pitch_at(0.4) == Approx(1000).epsilon(0.01));
    }
    SECTION("vibrato") {
        hear({.wave = Wave::sine, .freq = 1000, .sustain = 1, .vibrato = 12, .vibrato_rate = 2.5F});
        CHECK(pitch_at(0.1) == Approx(2000).epsilon(0.01));
        CHECK(pitch_at(0.3) == Approx(500).epsilon(0.01));
    }
    SECTION("arpeggio") {
        hear({.wave = Wave::sine, .sustain = 1, .arpeggio_time = 0.1F, .arpeggio = {12, 7}});
        CHECK(pitch_at(0.05) == Approx(440).epsilon(0.01));
        CHECK(pitch_at(0.15) == Approx(880).epsilon(0.01));
        CHECK(pitch_at(0.45) == Approx(659.3).epsilon(0.01));
    }
    SECTION("filters fall by 12 dB an octave") {
        hear({.wave = Wave::sine, .freq = 2000, .sustain = 0.2F, .decay = 0, .lowpass = 500});
        hear({.wave = Wave::sine, .freq = 500, .sustain = 0.2F, .decay = 0, .highpass = 2000});
        CHECK(level(0.1) == Approx(1.0 / 16).epsilon(0.05));
        CHECK(level(0.6) == Approx(1.0 / 16).epsilon(0.05));
    }
    SECTION("the phaser cancels what is half a cycle late") {
        hear({.wave = Wave::sine, .freq = 500, .sustain = 1, .phaser = 1});
        CHECK(level(0.1) < 0.01);
    }
}

TEST_CASE("any patch within the bounds gives finite samples") {
    const GameFiles no_files(std::map<std::string, std::string>{});
    check_property([&] {
        Patch patch{.wave = static_cast<Wave>(*rc::gen::inRange(0, 5))};
        for (const auto& setting : audio::patch_settings())
            patch.*setting.member =
                *rc::gen::element(setting.low, setting.high, patch.*setting.member);
        std::vector<float> samples(1000);
        const auto sound = audio::load_sound({patch}, no_files);
        sound->open()->read(*rc::gen::element(0, 10'000, 100'000'000), samples);
        RC_ASSERT(peak(samples) < 100);
    });
}

TEST_CASE("the notation") {
    CHECK(listing("c d.e | b C") == "0:0 1:2 3:4 4:11 5:12 | 6");
    CHECK(listing("c# e_ a3 a > a <<a") == "0:1 1:3 2:-3 3:-3 4:9 5:-15 | 6");
    CHECK(listing("c--. [ceg]-*3") == "0:0+2 4:0+3 4:4+3 4:7+3 | 8");
    CHECK(listing("(c>c)*2 .*3 c") == "0:0 1:12 2:0 3:12 7:0 | 8");
    CHECK(listing("(ce)@0,-1 (ce)^1,2") == "0:0 1:4 2:-1 3:3 4:2 5:5 6:4 7:7 | 8");
    CHECK(listing("(cd)/2 (c-d):2 x@12") == "0:0 0.5:2 1:0+2 5:2 7:21 | 8");
    CHECK(listing("$up=(ce) $all=($up g) $all $up@2") == "0:0 1:4 2:7 3:2 4:6 | 5");
    CHECK(phrase_of("v3 x X").notes[1].volume > phrase_of("v3 x").notes[0].volume);
    CHECK(phrase_of("v3 x").notes[0].volume == Approx(1.0 / 3));
}

TEST_CASE("a mistake in a track is shown at its character") {
    using Row = std::tuple<std::string, std::uint32_t, std::string>;
    const auto [text, offset, why] =
        GENERATE(Row{"c d h", 4, "`h` is not a note"}, Row{"c (d", 2, "no `)`"},
                 Row{"c)", 1, "closes no group"}, Row{"[ce", 0, "no `]`"},
                 Row{"c $b", 2, "no pattern `$b`"}, Row{"c*0", 1, "from 1 to 9999"},
                 Row{"c@99999999999", 1, "from -48 to 48"}, Row{"-", 0, "no note before"},
                 Row{"c/256/2", 6, "shorter than"}, Row{".*1000*100 .", 11, "longer than"},
                 Row{"()*9999*1 [ccc]*999/99*999", 25, "more than 200000 notes"},
                 Row{std::string(33, '('), 32, "32 deep"});
    INFO(text);
    Diagnostic problem;
    try {
        audio::NotationReader().read(text, {"game.glow", 3, 5, 1, "x = \"" + text + "\""});
    } catch (const Error& error) {
        problem = error.diagnostic();
    }
    CHECK_THAT(problem.message, ContainsSubstring(why));
    CHECK(problem.location.column == 6 + offset);
}

TEST_CASE("songs at and over the limits") {
    Studio studio;
    CHECK(phrase_of(std::string(32, '(') + "c" + std::string(32, ')')).steps == 1);
    audio::Song song{{blips(".*1000*100"), blips("[ce]")}};
    CHECK_NOTHROW(studio.add({song}));
    song.tracks[0] = blips("c.*9999*10");
    song.tracks.push_back(blips("c.*99"));
    CHECK_THROWS_WITH(studio.add({song}), ContainsSubstring("more than 200000 notes"));
    CHECK_NOTHROW(studio.add({audio::Song{{blips("(c*250)/250")}}}));
    CHECK_THROWS_WITH(studio.add({audio::Song{{blips("(c*251)/251")}}}),
                      ContainsSubstring("2000 notes a second"));
    CHECK_THROWS_WITH(studio.add({audio::Song{}}), ContainsSubstring("not even a step"));
}

TEST_CASE("a song plays its tracks in time, loops, and ends with its tail") {
    Studio studio;
    // A step is 0.125 s. One beat of intro, one of loop and one of tail.
    const audio::Song song{{blips("a... A.E. a5...", -1), blips(".a3", 1)}};
    const auto voice = studio.play(studio.add({song, 1.0F, 2.0F}));
    studio.run(1.6);
    studio.send({Action::release, voice});
    studio.run(1.1);
    for (const auto& [time, frequency] : {std::pair{0.0, 440.0},
                                          {0.5, 880},
                                          {0.75, 659.26},
                                          {1.0, 880},
                                          {1.25, 659.26},
                                          {1.75, 659.26},
                                          {2.0, 880}}) {
        INFO(time);
        CHECK(onset(studio.left(time, time + 0.1)) == Approx(0.001).margin(0.001));
        CHECK(pitch(studio.left(time + 0.01, time + 0.08)) == Approx(frequency).epsilon(0.001));
    }
    CHECK(peak(studio.left(2.1, 2.7)) < 1e-3);
    CHECK(pitch(studio.right(2.385, 2.45)) == Approx(220).epsilon(0.001));
    CHECK(peak(studio.right(2.5, 2.7)) == 0);
}

TEST_CASE("swing delays every second step, and an echo answers from the sides") {
    Studio studio;
    studio.play(studio.add(
        {.source =
             audio::Song{.tracks = {blips(".a")}, .swing = 0.4F, .echo = 0.5F, .echo_time = 0.5F},
         .loop = false}));
    studio.run(0.8);
    CHECK(onset(studio.left(0, 0.3)) == Approx(0.176).margin(0.001));
    CHECK(onset(studio.left(0.3, 0.8)) == Approx(0.126).margin(0.001));
    CHECK(onset(studio.right(0.3, 0.8)) == Approx(0.376).margin(0.001));
}

TEST_CASE("a song is still on its beat after ten hours") {
    const GameFiles no_files(std::map<std::string, std::string>{});
    const auto sound = audio::load_sound({audio::Song{{blips("a...")}, 137}}, no_files);
    const auto beat = std::llround(137 * 600 * (60.0 * 48'000 / 137));
    std::vector<float> samples(800);
    sound->open()->read(beat - 200, samples);
    CHECK(peak(Samples(samples).first(400)) == 0);
    CHECK(peak(Samples(samples).subspan(400, 8)) > 0);
}

} // namespace afterglow::test
