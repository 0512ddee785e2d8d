// Sound as a script makes it, through `afterglow run --wav` and `afterglow check`.
#include "studio.hpp"
#include "support/process.hpp"

#include <sndfile.h>

namespace afterglow::test {
namespace {

class ScriptRun {
public:
    ScriptRun(std::string_view script, int ticks) {
        studio_.write(
            {.name = "tone.wav", .signal = [](double time, int) { return sine(500, time); }});
        const std::string wav = studio_.folder / "run.wav";
        outcome = run_afterglow({"run", studio_.folder.write("game.glow", script), "--headless",
                                 "--ticks", std::to_string(ticks), "--wav", wav});
        SF_INFO info{};
        const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
            sf_open(wav.c_str(), SFM_READ, &info), sf_close);
        for (std::array<float, 2> frame{};
             file && sf_readf_float(file.get(), frame.data(), 1) == 1;) {
            sides_[0].push_back(frame[0]);
            sides_[1].push_back(frame[1]);
        }
    }

    Samples left(double from, double to) const { return between(sides_[0], from, to); }
    Samples right(double from, double to) const { return between(sides_[1], from, to); }

    Outcome outcome;

private:
    Studio studio_;
    std::array<std::vector<float>, 2> sides_;
};

} // namespace

TEST_CASE("a script plays, adjusts, places and stops its voices") {
    const ScriptRun run(R"(
        sound tone = "tone.wav" { loop = 1 };
        var voice;
        if (tick == 6) voice = play(tone, 1, 1, -1);
        if (tick == 18) adjust(voice, 0.5, 2, 1);
        if (tick == 30) set_volume(EFFECTS, 0.5);
        if (tick == 42) stop(voice);
        if (tick == 48) play_at(tone, 1000, 0, 0);
    )",
                        60);
    REQUIRE(run.outcome.errors.empty());
    CHECK(onset(run.left(0, 1)) == Approx(0.101).margin(0.001));
    CHECK(amplitude(run.left(0.2, 0.3), 500) == Approx(0.5).epsilon(0.05));
    CHECK(amplitude(run.right(0.4, 0.5), 1000) == Approx(0.25).epsilon(0.05));
    CHECK(amplitude(run.right(0.6, 0.7), 1000) == Approx(0.125).epsilon(0.05));
    CHECK(peak(run.right(0.75, 0.8)) == 0);
    CHECK(amplitude(run.right(0.9, 1), 500) == Approx(0.0025).epsilon(0.05));
    CHECK(peak(run.left(0.9, 1)) < 1e-4);
}

TEST_CASE("music goes on across scenes, and the beat clock keeps to it") {
    const ScriptRun run(R"(
        sound blip = synth { wave = SINE, decay = 0.1 };
        sound hum = synth { wave = SINE, freq = 100, loop = 1 };
        sound tune = song { tempo = 150, track = { blip, "a... A..." } };
        keep var voice;
        if (tick < 60) voice = music(tune);
        if (on_beat()) print(tick, beat);
        if (tick == 60) adjust(voice, 1, 2);
        if (tick == 80) music(0);
        scene first { start { play(hum); } if (tick == 5) goto second; }
        scene second {}
    )",
                        120);
    REQUIRE(run.outcome.errors.empty());
    CHECK(run.outcome.output == "0 0\n24 1\n48 2\n66 3\n78 4\n");
    CHECK(onset(run.left(0.39, 0.5)) == Approx(0.011).margin(0.001));
    CHECK(pitch(run.left(0.41, 0.47)) == Approx(880).epsilon(0.002));
    CHECK(pitch(run.left(1.11, 1.14)) == Approx(1760).epsilon(0.002));
    CHECK(peak(run.left(1.4, 2)) == 0);
}

TEST_CASE("a flood of sound calls is survived") {
    const ScriptRun run(R"(
        sound zap = synth { wave = SAW };
        for (let i = 0; i < 10000; i += 1) adjust(play(zap), 0 / 0, 1 / 0, -1 / 0);
    )",
                        2);
    CHECK(run.outcome.status == 0);
}

TEST_CASE("a faulty sound is an error at its line") {
    const auto [script, place, why] = GENERATE(table<std::string, std::string, std::string>({
        {"\nsound a = \"gone.wav\";", "game.glow:2:", "gone.wav"},
        {"\nsound a = \"game.glow\";", "game.glow:2:", "cannot be read as a sound"},
        {"\nsound a = \"tone.wav\" { loop_end = 2 };", "game.glow:2:", "does not fit"},
        {"sound a = synth {\nfreq = -1 };", "game.glow:2:8", "`freq` must be"},
        {"sound a = synth { wave = 9 };", "game.glow:1:26", "`wave` must be"},
        {"sound a = synth {};\nsound b = song { track = { a, \"ab?\" } };", "game.glow:2:34",
         "`?`"},
        {"sound a = \"tone.wav\";\nsound b = song { track = { a, \"a\" } };", "game.glow:2:28",
         "`synth`"},
        {"sound b = song { track = { \"a\" } };", "game.glow:1:", "needs an instrument"},
        {"\nplay(7);", "game.glow:2:", "7 is not a sound"},
    }));
    const ScriptRun run(script, 1);
    CHECK(run.outcome.status == 1);
    CHECK_THAT(run.outcome.errors, ContainsSubstring(place) && ContainsSubstring(why));
}

TEST_CASE("a game may have 4096 sounds") {
    std::string script;
    for (int number = 0; number < 4096; ++number)
        script += "sound s" + std::to_string(number) + " = synth {};\n";
    CHECK(ScriptRun(script, 1).outcome.status == 0);
    CHECK_THAT(ScriptRun(script + "sound last = synth {};", 1).outcome.errors,
               ContainsSubstring("at most 4096 sounds"));
}

} // namespace afterglow::test
