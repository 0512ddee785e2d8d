// What stands around the samples of a file: an MP3's padding and length header, and loop tags.
#include "afterglow/audio/describe_file.hpp"
#include "afterglow/core/whole_file.hpp"
#include "studio.hpp"
#include "support/process.hpp"

#include <fmt/core.h>

#include <random>

namespace afterglow::test {
namespace {

/// A file as ffmpeg writes it, of `seconds` of a signal in `t` at 48 kHz.
std::string encoded(const std::string& name, std::string_view signal, double seconds,
                    const Words& options) {
    const ScratchFolder folder;
    Words command{"ffmpeg", "-f", "lavfi", "-i",
                  fmt::format("aevalsrc='{}':s=48000:d={}", signal, seconds)};
    command.insert(command.end(), options.begin(), options.end());
    command.push_back(folder / name);
    REQUIRE(Process(command).wait().status == 0);
    return read_file(folder / name, 1 << 20);
}

std::string described(const std::string& name, const std::string& bytes) {
    return audio::describe_sound_file(GameFiles(std::map<std::string, std::string>{{name, bytes}}),
                                      name);
}

std::string noise_bytes(std::size_t count) {
    std::mt19937 random(1);
    std::string bytes(count, '\0');
    for (char& byte : bytes)
        byte = static_cast<char>(random());
    return bytes;
}

} // namespace

TEST_CASE("an MP3 has the same length whatever padding and tags surround it") {
    const bool has_header = GENERATE(true, false);
    const std::string plain =
        encoded("a.mp3", "sin(2*PI*440*t)/2", 0.5,
                {"-id3v2_version", "0", "-write_xing", has_header ? "1" : "0"});
    const std::string expected = described("a.mp3", plain);
    // With no header, nothing says how much of the first and last frames the encoder added.
    CHECK_THAT(expected, ContainsSubstring(has_header ? "(24000 frames)" : "(25344 frames)"));
    const std::string id3 = std::string("ID3\3\0\0\0\0\1\0", 10) + std::string(128, '\0');
    for (const std::string& padding :
         {std::string(700, '\0'), std::string(100'000, '\0'), id3 + std::string(700, '\0'),
          id3 + id3, "TAG" + std::string(125, ' '), std::string(3000, '\xff'),
          noise_bytes(20'000)}) {
        CHECK(described("a.mp3", padding + plain) == expected);
        CHECK(described("a.mp3", plain + padding) == expected);
    }
    CHECK(described("misnamed.wav", id3 + plain) == expected);
    CHECK_THROWS_WITH(described("a.mp3", id3 + noise_bytes(20'000)),
                      ContainsSubstring("cannot be read as a sound"));
}

TEST_CASE("an MP3 is refused if it is cut short behind a cover, or is mostly something else") {
    const std::string cover = std::string("ID3\3\0\0\0\4\0\0", 10) + noise_bytes(65'536);
    const std::string whole = encoded("a.mp3", "sin(2*PI*440*t)/2", 2, {"-id3v2_version", "0"});
    CHECK(described("a.mp3", cover + whole) == described("a.mp3", whole));
    CHECK_THROWS_WITH(described("a.mp3", cover + whole.substr(0, whole.size() - 1000)),
                      ContainsSubstring("cut short"));
    CHECK_THROWS_WITH(described("a.mp3", std::string(400'000, 'x') + whole),
                      ContainsSubstring("little of it is MP3"));
}

TEST_CASE("an MP3 plays to its end, though no header says where that is") {
    // A loud start has large frames, from which the length would be guessed too short.
    const std::string_view signal = "if(lt(t,0.3),random(0)-0.5,sin(2*PI*440*t)/2)";
    const auto [seconds, copies, has_header] =
        GENERATE(table<double, int, bool>({{2, 1, false}, {11, 1, false}, {1, 2, true}}));
    const std::string file =
        encoded("a.mp3", signal, seconds, {"-q:a", "4", "-write_xing", has_header ? "1" : "0"});
    Studio studio;
    studio.folder.write("a.mp3", copies == 2 ? file + file : file);
    studio.play(studio.add(audio::Description{"a.mp3"}), 1, 4);
    const double end = seconds * copies;
    CHECK(studio.sounds[1]->traits().seconds == Approx(end).margin(0.06 * copies + 0.02));
    studio.run(end / 4 + 0.1);
    CHECK(pitch(studio.left(end / 4 - 0.05, end / 4)) == Approx(4 * 440).epsilon(0.001));
    CHECK(peak(studio.left(end / 4 + 0.05, end / 4 + 0.09)) == 0);
}

TEST_CASE("Ogg and FLAC files loop by their tags") {
    const auto [name, codec] = GENERATE(table<std::string, std::string>(
        {{"a.ogg", "libvorbis"}, {"a.flac", "flac"}, {"b.ogg", "libopus"}}));
    INFO(name);
    Studio studio;
    // The long comment carries the tags over the end of an Ogg page.
    studio.folder.write(name,
                        encoded(name, "sin(2*PI*t*if(lt(t,0.1),300,1000))/2", 0.5,
                                {"-c:a", codec, "-metadata", "comment=" + std::string(70'000, 'x'),
                                 "-metadata", "LOOPSTART=9600", "-metadata", "LOOPLENGTH=9600"}));
    CHECK_THAT(audio::describe_sound_file(studio.files, name),
               ContainsSubstring("loops from 0.200 to 0.400"));
    studio.play(studio.add(audio::Description{name}));
    studio.run(1);
    CHECK(pitch(studio.left(0.15, 1)) == Approx(1000).epsilon(0.001));
    CHECK(peak(studio.left(0.9, 1)) > 0.2);
    CHECK_FALSE(audio::load_sound({.source = name, .loop = false}, studio.files)->traits().loops);
}

TEST_CASE("loop tags are read as tools spell them") {
    // A FLAC's comments have no checksum, so each pair can be written over these two.
    const std::string first = "A=" + std::string(30, 'a');
    const std::string second = "B=" + std::string(30, 'b');
    const std::string file = encoded("a.flac", "0", 1, {"-metadata", first, "-metadata", second});
    const auto loop_of = [&](std::string_view one, std::string_view other) {
        std::string bytes = file;
        bytes.replace(bytes.find(first), first.size(), fmt::format("{:32}", one));
        bytes.replace(bytes.find(second), second.size(), fmt::format("{:32}", other));
        const std::string line = described("a.flac", bytes);
        return line.substr(line.find("frames)") + 7);
    };
    const std::string middle = ", loops from 0.250 to 0.750 seconds";
    CHECK(loop_of("LOOPSTART=12000", "LOOPEND=36000") == middle);
    CHECK(loop_of("looplength=24000", "LoopStart= 12000") == middle);
    CHECK(loop_of("LOOP_START=0:00.25", "Loop-End=00:00:00.750") == middle);
    CHECK(loop_of("LOOP_BEGIN=0.25", "LOOP_LENGTH=0.5") == middle);
    for (const char* no_end : {"", "LOOPLENGTH=0", "LOOPEND=0", "LOOPEND=99999999999999999999"})
        CHECK(loop_of("LOOPPOINT=12000", no_end) == ", loops from 0.250 to 1.000 seconds");
    CHECK(loop_of("LOOPEND=36000", "") == ", loops from 0.000 to 0.750 seconds");
    for (const char* no_loop : {"LOOPSTART=soon", "LOOPSTART=-1", "LOOPSTART=48000", "LOOPSTART="})
        CHECK(loop_of(no_loop, "").empty());
}

} // namespace afterglow::test
