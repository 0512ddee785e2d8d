// Voices in the mix: start, pitch, pan, fades, limiting, running out, rewinds and devices.
#include "afterglow/audio/describe_file.hpp"
#include "afterglow/audio/speaker.hpp"
#include "afterglow/audio/wav_writer.hpp"
#include "studio.hpp"

#include <atomic>
#include <limits>

namespace afterglow::test {

TEST_CASE("a sound starts on its tick, at its pitch and on its side") {
    Studio studio;
    const auto tone = studio.add(held_sine(440));
    const float pan = GENERATE(-1.0F, 0.0F, 1.0F);
    studio.run(0.25);
    studio.play(tone, 1, 1.5F, pan);
    studio.run(0.25);

    const Samples near = pan > 0 ? studio.right(0, 0.5) : studio.left(0, 0.5);
    const Samples far = pan > 0 ? studio.left(0, 0.5) : studio.right(0, 0.5);
    CHECK(onset(near) >= 0.25);
    CHECK(onset(near) < 0.252);
    CHECK(pitch(near.last(9600)) == Approx(660).epsilon(0.0005));
    CHECK(peak(far) / peak(near) == Approx(pan == 0 ? 1 : 0).margin(0.01));
}

TEST_CASE("a stereo file keeps its sides apart, and can be panned") {
    Studio studio;
    const auto sound = studio.add(FileRecipe{.channels = 2, .signal = [](double time, int side) {
                                                 return sine(side ? 900 : 500, time) / 2;
                                             }});
    const auto voice = studio.play(sound);
    studio.run(0.2);
    studio.send({.action = Action::adjust, .voice = voice, .pan = 1});
    studio.run(0.2);
    CHECK(amplitude(studio.left(0.1, 0.2), 500) == Approx(0.25).epsilon(0.05));
    CHECK(amplitude(studio.left(0.1, 0.2), 900) < 0.002);
    CHECK(amplitude(studio.right(0.1, 0.2), 500) < 0.002);
    CHECK(peak(studio.left(0.3, 0.4)) < 0.005);
    CHECK(amplitude(studio.right(0.3, 0.4), 500) > 0.2);
}

TEST_CASE("no change to a voice clicks") {
    Studio studio;
    const auto voice = studio.play(studio.add(held_sine(217)));
    studio.run(0.1);
    for (const audio::Command& command : {audio::Command{Action::adjust, voice, 0, 0.1F},
                                          {Action::adjust, voice, 0, 2, 1, -1},
                                          {Action::adjust, voice, 0, 1, 1.5F, 1},
                                          {Action::adjust, voice}}) {
        studio.send(command);
        studio.run(0.05);
    }
    studio.player.set_speed(0);
    studio.run(0.05);
    studio.player.set_speed(1);
    studio.run(0.05);
    studio.send({Action::stop, voice});
    studio.run(0.1);
    CHECK(roughness(studio.left(0.05, 0.5), 217) < 0.004);
    CHECK(peak(studio.left(0.32, 0.35)) == 0);
    CHECK(peak(studio.left(0.38, 0.4)) > 0.2);
    CHECK(peak(studio.left(0.43, 0.5)) == 0);
}

TEST_CASE("volumes multiply, and fades take their time") {
    Studio studio;
    const auto effect = studio.play(studio.add(held_sine(400)));
    studio.send({Action::music, 50, studio.add(held_sine(1000))});
    studio.run(0.2);
    const double full = amplitude(studio.left(0.1, 0.2), 400);

    SECTION("master, music and effects") {
        studio.tick.volumes = {.master = 0.5F, .music = 0.5F, .effects = 2};
        studio.run(0.2);
        CHECK(amplitude(studio.left(0.3, 0.4), 400) == Approx(full).epsilon(0.01));
        CHECK(amplitude(studio.left(0.3, 0.4), 1000) == Approx(full / 4).epsilon(0.01));
    }
    SECTION("a fade and a cross-fade") {
        studio.send({.action = Action::fade, .voice = effect, .volume = 0, .seconds = 1});
        studio.send({.action = Action::stop, .voice = 50, .seconds = 1});
        studio.send({.action = Action::music,
                     .voice = 51,
                     .sound = studio.add(held_sine(1600)),
                     .seconds = 1});
        studio.run(1.2);
        CHECK(amplitude(studio.left(0.65, 0.75), 400) == Approx(full / 2).epsilon(0.03));
        CHECK(amplitude(studio.left(0.65, 0.75), 1000) == Approx(full * 0.707).epsilon(0.03));
        CHECK(amplitude(studio.left(0.65, 0.75), 1600) == Approx(full * 0.707).epsilon(0.03));
        CHECK(peak(studio.left(1.3, 1.4)) == Approx(full).epsilon(0.01));
    }
    SECTION("a place in a world that wraps") {
        studio.tick.listener = {.position = {90, 0, 0}, .right = {-1, 0, 0}, .wrap = {100, 0, 100}};
        studio.send({.action = Action::place, .voice = effect, .position = {30, 0, 0}});
        studio.run(0.2);
        CHECK(amplitude(studio.left(0.3, 0.4), 400) == Approx(0.4 / 4).epsilon(0.05));
        CHECK(amplitude(studio.right(0.3, 0.4), 400) < 0.001);
    }
}

TEST_CASE("a hundred explosions do not clip") {
    Studio studio;
    const auto boom = studio.add({audio::Patch{.wave = audio::Wave::noise, .punch = 1}});
    const auto hum = studio.add(held_sine(200));
    for (int count = 0; count < 100; ++count)
        studio.play(boom, audio::max_volume);
    studio.run(0.4);
    CHECK(peak(studio.left(0, 0.4)) < 0.999);
    CHECK(peak(studio.left(0, 0.4)) > 0.5);

    for (int count = 0; count < 20; ++count)
        studio.play(hum);
    studio.run(0.4);
    CHECK(peak(studio.left(0.4, 0.8)) < 0.999);
    // Clipping a sine would give it a strong third harmonic.
    CHECK(amplitude(studio.left(0.6, 0.8), 600) < amplitude(studio.left(0.6, 0.8), 200) / 100);
}

TEST_CASE("all voices sound at once, and when they run out the least important goes") {
    Studio studio;
    const auto crowd = studio.add({audio::Patch{.wave = audio::Wave::sine, .sustain = 5}});
    studio.send({Action::music, 9000, studio.add(held_sine(1000)), 0.001F});
    studio.play(studio.add(held_sine(2000)), 0.002F);
    for (std::size_t count = 2; count < audio::max_voices; ++count)
        studio.play(crowd, 0.01F);
    studio.run(0.1);
    const double unit = amplitude(studio.left(0.05, 0.1), 1000) * 1000;
    CHECK(amplitude(studio.left(0.05, 0.1), 440) == Approx(unit * 1.58).epsilon(0.003));

    for (int count = 0; count < 500; ++count)
        studio.play(crowd, 0.01F);
    studio.play(studio.add({audio::Patch{.wave = audio::Wave::sine, .freq = 3000, .sustain = 1}}),
                0.1F);
    audio::Description meek = held_sine(4000);
    meek.priority = -1;
    studio.play(studio.add(meek));
    studio.run(0.15);
    const Samples after = studio.left(0.15, 0.25);
    CHECK(amplitude(after, 1000) == Approx(unit * 0.001).epsilon(0.05));
    CHECK(amplitude(after, 2000) == Approx(unit * 0.002).epsilon(0.05));
    CHECK(amplitude(after, 3000) == Approx(unit * 0.1).epsilon(0.05));
    CHECK(amplitude(after, 4000) < 1e-4);
}

TEST_CASE("no number in a command harms the mix") {
    Studio studio;
    const auto tone = studio.add(held_sine(300));
    const float wild = GENERATE(std::numeric_limits<float>::quiet_NaN(), -1e30F, 0.0F,
                                std::numeric_limits<float>::infinity());
    studio.tick.volumes.music = wild;
    for (const Action action : {Action::play, Action::music, Action::adjust, Action::fade,
                                Action::place, Action::release, Action::stop}) {
        studio.send({action, 77, tone, wild, wild, wild, wild, {wild, wild, wild}});
        studio.send({action, 78, 1000});
        studio.run(0.02);
    }
    studio.play(studio.add(held_sine(700)));
    studio.run(0.2);
    CHECK(peak(studio.left(0, 0.3)) < 1);
    CHECK(amplitude(studio.left(0.2, 0.3), 700) > 0.01);
}

TEST_CASE("after a jump in time, loops play from where they were and one-shots stop") {
    Studio studio;
    // Its pitch tells the time: 500 Hz, and 100 more for each half second.
    const auto clock =
        studio.add(FileRecipe{.seconds = 4,
                              .signal = [](double time,
                                           int) { return sine(500 + 100 * int(time * 2), time); }},
                   {.loop = true});
    const auto voice = studio.play(clock);
    studio.run(0.5);
    studio.send({Action::adjust, voice, 0, 1, 2});
    studio.run(0.5);
    studio.send({Action::stop, voice});
    studio.play(studio.add({audio::Patch{.sustain = 9}}));
    studio.run(0.5);

    studio.tick.tick = 46;
    studio.run(0.2);
    CHECK(pitch(studio.left(1.55, 1.7)) == Approx(2 * 700).epsilon(0.001));
    studio.tick.tick = 6;
    studio.run(0.8);
    CHECK(pitch(studio.left(1.75, 2)) == Approx(500).epsilon(0.001));
    CHECK(pitch(studio.left(2.2, 2.5)) == Approx(600).epsilon(0.001));
    studio.tick.tick = 0;
    studio.run(0.1);
    CHECK(peak(studio.left(2.55, 2.6)) == 0);
}

TEST_CASE("a new scene ends looping effects, and keeps one copy of the music") {
    Studio studio;
    audio::Description theme = held_sine(1000);
    theme.music = true;
    const auto music = studio.add(theme);
    studio.play(music);
    studio.play(studio.add(held_sine(400)));
    studio.run(0.1);
    studio.tick.new_scene = true;
    if (GENERATE(false, true))
        studio.play(music);
    studio.run(0.4);
    CHECK(amplitude(studio.left(0.4, 0.5), 400) < 1e-4);
    CHECK(peak(studio.left(0.4, 0.5)) == Approx(peak(studio.right(0.4, 0.5))));
    CHECK(amplitude(studio.left(0.4, 0.5), 1000) ==
          Approx(amplitude(studio.left(0.05, 0.1), 1000)).epsilon(0.01));
}

TEST_CASE("an id that comes round again names the new voice, and the old loop keeps its ways") {
    Studio studio;
    const auto voice = studio.play(studio.add(held_sine(400)));
    studio.run(0.1);
    studio.send({Action::play, voice, studio.add(held_sine(1000))});
    studio.run(0.1);
    studio.send({Action::stop, voice});
    studio.run(0.1);
    CHECK(amplitude(studio.left(0.25, 0.3), 400) > 0.2);
    CHECK(amplitude(studio.left(0.25, 0.3), 1000) < 1e-3);
    studio.tick.new_scene = true;
    studio.run(0.4);
    CHECK(peak(studio.left(0.6, 0.7)) == 0);
}

TEST_CASE("a reload leaves unchanged sounds alone, and swaps an edited loop as it plays") {
    Studio studio;
    studio.play(studio.add(held_sine(400)));
    studio.run(0.1);
    CHECK(audio::load_sound(held_sine(400), studio.files, studio.sounds[1]) == studio.sounds[1]);
    studio.player.use(studio.sounds);
    studio.run(0.1);
    CHECK(roughness(studio.left(0.05, 0.2), 400) < 1e-5);

    studio.player.use({nullptr, audio::load_sound(held_sine(600), studio.files, studio.sounds[1])});
    studio.player.set_speed(0.5F);
    studio.run(0.2);
    CHECK(pitch(studio.left(0.3, 0.4)) == Approx(300).epsilon(0.001));
}

TEST_CASE("a WAV is as long as its ticks, at any rate") {
    Studio studio;
    audio::WavWriter wav(studio.folder / "run.wav");
    for (int tick = 0; tick < 70; ++tick)
        wav.write_tick(studio.player, 70);
    wav.close();
    CHECK(audio::describe_sound_file(studio.files, "run.wav") ==
          "WAV, Signed 16 bit PCM, 48000 Hz, stereo, 1.000 seconds (48000 frames)");
    CHECK_THROWS_WITH(audio::WavWriter(studio.folder / "no/run.wav"),
                      ContainsSubstring("cannot write"));
}

TEST_CASE("a lost device is reported once, and the music goes on when it is back") {
    struct Socket {
        std::atomic<bool> plugged = true;
        std::atomic<int> tries = 0;
        std::atomic<int> warnings = 0;
        std::atomic<int> loud_pieces = 0;
    } socket;
    struct Headphones : audio::Output {
        explicit Headphones(Socket& plugged_into) : socket(plugged_into) {}
        std::optional<bool> needs_samples() override {
            needs_more = !needs_more;
            return socket.plugged ? std::optional(needs_more) : std::nullopt;
        }
        void write(Samples samples) override { socket.loud_pieces += peak(samples) > 0.1 ? 1 : 0; }

        Socket& socket;
        bool needs_more = false;
    };
    const auto advances = [](const std::atomic<int>& counter) {
        const int goal = counter + 3;
        for (int waits = 0; counter < goal && waits < 4000; ++waits)
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        return counter >= goal;
    };

    Studio studio;
    studio.play(studio.add(held_sine(400)));
    studio.player.play(studio.tick);
    const audio::Speaker speaker(
        studio.player, {.open =
                            [&] {
                                ++socket.tries;
                                return socket.plugged ? std::make_unique<Headphones>(socket)
                                                      : nullptr;
                            },
                        .warn = [&](const Diagnostic&) { ++socket.warnings; },
                        .retry = std::chrono::milliseconds(1)});
    // No further tick is played, as in a very slow frame.
    CHECK(advances(socket.loud_pieces));
    socket.plugged = false;
    CHECK(advances(socket.tries));
    socket.plugged = true;
    CHECK(advances(socket.loud_pieces));
    CHECK(socket.warnings == 1);
}

} // namespace afterglow::test
