// Which libraries a shipped folder has, what it asks of the system, and what it says of both.
#include "end_to_end/live_game.hpp"

#include <set>
#include <sstream>

using namespace afterglow::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* plays_a_synth = "sound s = synth {}; start { play(s); }";
constexpr const char* plays_a_file = "sound s = \"beep.wav\"; start { play(s); }";

/// A shipment of a game whose script is `script`, and which has a short `beep.wav`.
struct ShippedFolder {
    explicit ShippedFolder(const std::string& script) {
        const std::string beep = scratch.write("beep/game.glow", plays_a_synth);
        const std::string game = scratch.write("source/game.glow", script);
        REQUIRE(run_afterglow({"run", beep, "--headless", "--ticks", "9", "--size", "16x9", "--wav",
                               scratch / "source/beep.wav"})
                    .status == 0);
        shipping = run_afterglow({"ship", game, "-o", folder});
        REQUIRE(shipping.errors.empty());
        REQUIRE(shipping.status == 0);
    }

    /// The programs, modules and libraries.
    Words binaries() const {
        Words files;
        for (const auto& entry : fs::recursive_directory_iterator(folder))
            if (entry.is_regular_file() && contents_of(entry).starts_with("\177ELF"))
                files.push_back(entry.path());
        return files;
    }

    std::string readelf(const std::string& option) const {
        Words words = binaries();
        words.insert(words.begin(), {"readelf", option});
        return Process(words).wait().output;
    }

    bool has_library(std::string_view prefix) const {
        for (const auto& library : fs::directory_iterator(folder / "afterglow-files/lib"))
            if (library.path().filename().string().starts_with(prefix))
                return true;
        return false;
    }

    /// Runs the game, with the loader's account of each file that it loads among the errors.
    Outcome play(const fs::path& wav) const {
        return Process(
                   {folder / "out", "--headless", "--ticks", "12", "--size", "16x9", "--wav", wav},
                   {.environment = {{"LD_DEBUG", "libs"}}})
            .wait();
    }

    ScratchFolder scratch;
    fs::path folder = scratch / "out";
    Outcome shipping;
};

} // namespace

TEST_CASE("only a game that has sound files ships the decoders, and it sounds as it did") {
    const bool has_files = GENERATE(false, true);
    const ShippedFolder shipped(has_files ? plays_a_file : plays_a_synth);
    CHECK(fs::exists(shipped.folder / "afterglow-decoders.so") == has_files);
    for (const char* library : {"libsndfile.", "libmpg123.", "libFLAC."})
        CHECK(shipped.has_library(library) == has_files);

    const ScratchFolder& scratch = shipped.scratch;
    REQUIRE(run_afterglow({"run", scratch / "source", "--headless", "--ticks", "12", "--size",
                           "16x9", "--wav", scratch / "run.wav"})
                .status == 0);
    fs::remove_all(scratch / "source");
    const Outcome played = shipped.play(scratch / "shipped.wav");
    REQUIRE(played.status == 0);
    CHECK(contents_of(scratch / "shipped.wav") == contents_of(scratch / "run.wav"));
    CHECK(contents_of(scratch / "run.wav").find_first_not_of('\0', 44) != std::string::npos);
    if (has_files) {
        CHECK_THAT(played.errors,
                   ContainsSubstring("calling init: " +
                                     (shipped.folder / "afterglow-files/lib/libsndfile").string()));
        fs::remove(shipped.folder / "afterglow-decoders.so");
        CHECK_THAT(shipped.play(scratch / "none.wav").errors,
                   ContainsSubstring("cannot find `afterglow-decoders.so`"));
    }
}

TEST_CASE("each library that is needed is shipped or named, and no other is shipped") {
    const ShippedFolder shipped(plays_a_file);
    const std::string dynamic = shipped.readelf("--dynamic");
    for (const auto& library : fs::directory_iterator(shipped.folder / "afterglow-files/lib"))
        CHECK_THAT(dynamic, ContainsSubstring("Shared library: [" +
                                              library.path().filename().string() + "]"));

    const std::set<std::string> c_library = {
        "ld-linux-x86-64", "ld-linux-aarch64", "libc",   "libm", "libdl", "libpthread",
        "librt",           "libresolv",        "libmvec"};
    std::istringstream lines(dynamic);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("(NEEDED)") == std::string::npos)
            continue;
        const std::string name =
            line.substr(line.find('[') + 1, line.find(']') - line.find('[') - 1);
        CHECK_FALSE(name.starts_with("libasound")); // A machine need not have ALSA.
        if (!shipped.has_library(name) && !c_library.contains(name.substr(0, name.find('.'))))
            CHECK_THAT(shipped.shipping.output, ContainsSubstring(name));
    }
}

TEST_CASE("ship names the highest version of the C and C++ libraries that any file needs") {
    const ShippedFolder shipped(plays_a_file);
    const std::string versions = shipped.readelf("--version-info");
    const auto highest = [&](const std::string& prefix) {
        const std::string label = "Name: " + prefix;
        int most = 0;
        for (std::size_t at = versions.find(label); at != std::string::npos;
             at = versions.find(label, at + 1))
            most = std::max(most, std::stoi(versions.substr(at + label.size(), 4)));
        return std::to_string(most);
    };
    CHECK_THAT(shipped.shipping.output,
               ContainsSubstring("oldest C library: glibc 2." + highest("GLIBC_2.") + "\n"));
    CHECK_THAT(shipped.shipping.output,
               ContainsSubstring("GLIBCXX_3.4." + highest("GLIBCXX_3.4.") + ")"));
}

TEST_CASE("the notice gives each library's version, licence and source") {
    const ShippedFolder shipped(plays_a_synth);
    const fs::path licenses = shipped.folder / "afterglow-files/licenses";
    const std::string notice = contents_of(licenses / "NOTICE.txt");
    const std::string version =
        Process({"dpkg-query", "--show", "--showformat", "${source:Version}", "libopenal1"})
            .wait()
            .output;
    REQUIRE_FALSE(version.empty());
    CHECK_THAT(notice, ContainsSubstring("package: libopenal1 " + version));
    CHECK_THAT(notice, ContainsSubstring("licence: LGPL-2+, see libopenal1.txt"));
    CHECK_THAT(notice, ContainsSubstring("/openal-soft/" + version));
    CHECK_THAT(notice, ContainsSubstring("You may replace"));
    const std::string compiled_in = contents_of(licenses / "afterglow.txt");
    CHECK_THAT(compiled_in, ContainsSubstring("Compiled in: libasmjit-dev"));
    CHECK(compiled_in.find("Compiled in: glslang") == std::string::npos);
    // OpenAL's own file names this licence, and gives no path to it.
    CHECK_THAT(contents_of(licenses / "common-licenses/LGPL-2.txt"),
               ContainsSubstring("GNU LIBRARY GENERAL PUBLIC LICENSE"));
    for (const auto& library : fs::directory_iterator(shipped.folder / "afterglow-files/lib"))
        if (const std::string name = library.path().filename(); !name.starts_with("libsndio"))
            CHECK_THAT(notice, ContainsSubstring("\n" + name + "\n    package: "));

    std::set<std::string> texts;
    for (const auto& file : fs::recursive_directory_iterator(licenses))
        if (file.is_regular_file())
            CHECK(texts.insert(contents_of(file)).second);
}
