// Any text is either a song that plays or gets an error. The first eight bytes choose its
// settings, and each line of the rest is a track.
#include "afterglow/audio/notation.hpp"
#include "afterglow/audio/sound.hpp"
#include "fuzz/target.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::fuzz {
namespace {

constexpr std::size_t setting_bytes = 8;

audio::Description read_song(std::string_view bytes) {
    const auto share = [&](std::size_t index) {
        return static_cast<float>(static_cast<unsigned char>(bytes[index % setting_bytes])) / 255;
    };
    audio::Song song;
    std::size_t index = 0;
    for (const auto& setting : audio::song_settings())
        song.*setting.member = std::lerp(setting.low, setting.high, share(index++));
    audio::NotationReader reader;
    for (std::size_t start = setting_bytes; start < bytes.size();) {
        const std::size_t end = std::min(bytes.find('\n', start), bytes.size());
        const std::string text(bytes.substr(start, end - start));
        song.tracks.push_back({{.wave = static_cast<audio::Wave>(song.tracks.size() % 5)},
                               reader.read(text, {"game.glow", 1, 1, 1, '"' + text + '"'})});
        start = end + 1;
    }
    audio::Description description{song};
    if (bytes[6] != ' ')
        description.loop_start = 4 * share(6);
    if (bytes[7] != ' ')
        description.loop_end = 8 * share(7);
    return description;
}

} // namespace

std::vector<std::string> seeds() {
    return {"        c d e_ f# | g5 - - . [ceg] -*3 > A < v3 x X",
            "zzzzzz  $a=(c e (g b)/2):2 $a*2@0,-5 $a^1,2\n(a2.aA)*4\n..x.\n$a",
            "@@@@@@ @(c.*15)*9\n[cegC]/3"};
}

bool consume(std::string_view bytes) {
    if (bytes.size() < setting_bytes)
        return false;
    std::shared_ptr<const audio::Sound> sound;
    try {
        sound =
            audio::load_sound(read_song(bytes), GameFiles(std::map<std::string, std::string>{}));
    } catch (const Error& error) {
        require(!describe(error.diagnostic()).empty(), "an error says nothing");
        return false;
    }
    // At its start, and over its end, where it loops unless it has been released.
    const std::int64_t end = std::llround(sound->traits().seconds * audio::output_rate);
    for (const std::int64_t first :
         {std::int64_t{0}, std::max<std::int64_t>(0, end - 32), 3 * end}) {
        const auto stream = sound->open();
        stream->release(2 * end);
        std::vector<float> samples(128);
        stream->read(first, samples);
        require(std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); }),
                "a sample is not finite");
    }
    return true;
}

} // namespace afterglow::fuzz
