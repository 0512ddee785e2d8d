// The beat clock and the numbers of voices, in runs that have gone on for very long. Each test
// sets the state as such a run would have left it.
#include "afterglow/app/bake/bake.hpp"
#include "afterglow/player/simulation.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <limits>

namespace afterglow::test {
namespace {

class LongRun {
public:
    explicit LongRun(const std::string& script)
        : simulation_(load("sound zap = synth {}; sound hum = synth { loop = 1 };\n"
                           "sound tune = song { track = { zap, \"ceg\" } };\n" +
                           script),
                      {.backend = GENERATE(vm::Backend::interpreter, vm::Backend::native)}, 0, {}) {
        run(1);
    }

    void run(int ticks) {
        bool faulted = false;
        for (; ticks > 0; --ticks)
            faulted |= simulation_.tick({}).fault.has_value();
        REQUIRE_FALSE(faulted);
    }

    State& state() { return simulation_.state(); }
    float& operator[](std::string_view name) {
        return state().values(*state().layout().find_array(name))[0];
    }
    const std::vector<audio::Command>& commands() { return simulation_.services().sound.commands; }

private:
    static std::shared_ptr<const player::Game> load(const std::string& script) {
        Diagnostics diagnostics;
        auto game = app::bake_game(
            {std::make_shared<GameFiles>(std::map<std::string, std::string>{{"game.glow", script}}),
             "game.glow"},
            diagnostics);
        INFO(describe(diagnostics));
        REQUIRE(game);
        return game;
    }

    player::Simulation simulation_;
};

} // namespace

TEST_CASE("the beat keeps time however long the music has played") {
    // A beat is 30 ticks. The counts lie across 2^24 ticks, and past 2^24 beats.
    const float beats_played = GENERATE(559'236.0F, 0x1p25F);
    LongRun game(R"(
        var count, beats, off_beat, now;
        music(tune);
        if (on_beat()) { beats += 1; off_beat += count % 30 != 0; }
        count += 1;
        now = beat;)");
    game.state().header().tick += static_cast<std::uint64_t>(beats_played) * 30;
    game["sound.beat"] = beats_played;
    game["sound.beat_ticks"] = beats_played * 30;
    game.run(600);
    CHECK(game["beats"] == 21);
    CHECK(game["off_beat"] == 0);
    CHECK(game["now"] == beats_played + 20);
}

TEST_CASE("the beat follows a pitch that changes in every tick, late in a run") {
    LongRun game(R"(
        var odd, beats;
        odd = !odd;
        adjust(music(tune), 1, 0.5 + odd);
        beats += on_beat();)");
    game.state().header().tick += 30 << 22;
    game["sound.beat"] = game["sound.beat_base"] = 0x1p22F;
    game.run(610);
    CHECK(game["beats"] == 21);
    CHECK(game["sound.beat"] == Approx(0x1p22 + 20.33).epsilon(0).margin(0.25));
}

TEST_CASE("voices get new numbers past 2^24, and past the last float") {
    const float last =
        GENERATE(0x1p24F - 3, std::nextafter(std::numeric_limits<float>::max(), 0.F));
    LongRun game(R"(
        var first, theme, loop, latest, clashes;
        pool engines[1] { voice }
        start { first = play(hum); spawn(engines); }
        theme = music(tune);
        let voice = play(zap);
        clashes += voice == first || voice == theme || voice == loop || voice == latest;
        for (e in engines) clashes += voice == e.voice;
        latest = voice;
        stop(voice);)");
    // Loops from the time round before, in the first two blocks of large numbers.
    game["loop"] = 0x1p24F + 2;
    const Pool& engines = game.state().layout().pools[0];
    game.state().column(*engines.find_field("voice"))[first_slot] = 0x1p24F + 0x1p19F;
    game["sound.last_voice"] = last;
    std::set<audio::VoiceId> ids{0, 1, 2};
    for (int tick = 0; tick < 20; ++tick) {
        game.run(1);
        REQUIRE(game.commands().size() == 2);
        CHECK(ids.insert(game.commands()[0].voice).second);
        CHECK(game.commands()[1].voice == game.commands()[0].voice);
    }
    CHECK(game["clashes"] == 0);
    CHECK(game["sound.beat"] == Approx(20.0 / 30));
}

} // namespace afterglow::test
