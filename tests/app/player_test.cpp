// The player as a port sees it: a bundle, a shell, and calls of `frame` with the port's own clock.
#include "afterglow/player/player.hpp"
#include "script_games.hpp"
#include "support/folders.hpp"

namespace afterglow::test {
namespace {

using namespace player;

/// Keeps the save in memory, as the simplest port would.
class MemoryStorage final : public SaveStorage {
public:
    explicit MemoryStorage(SavedValues& save) : save_(save) {}
    SavedValues read() override { return save_; }
    void write(const SavedValues& before, const SavedValues& after) override {
        add_missing(save_, after);
        apply_changes(save_, before, after);
    }

private:
    SavedValues& save_;
};

struct MemoryShell final : Shell {
    std::vector<Event>& events() override { return pending; }
    void read_gamepads(std::vector<GamepadReading>& /*readings*/) override {}
    render::Size size() override { return {32, 18}; }
    bool is_fullscreen() override { return fullscreen; }
    void set_fullscreen(bool on) override { fullscreen = on; }
    void set_title(const std::string& text) override { title = text; }
    audio::Player& sound() override { return mixer ? *mixer : mixer.emplace(); }
    std::unique_ptr<SaveStorage> open_saves(const std::string& id) override {
        return std::make_unique<MemoryStorage>(saves[id]);
    }
    KeyBindings key_bindings(const std::string& /*id*/) override { return default_key_bindings(); }
    void save_screenshot(const render::Picture& picture) override {
        if (disk_is_full)
            throw Error("no room for a screenshot");
        screenshot = picture;
    }
    void after_picture(int /*ticks*/) override { ++pictures; }

    std::vector<Event> pending;
    bool fullscreen = false;
    std::string title;
    std::optional<audio::Player> mixer;
    std::map<std::string, SavedValues> saves;
    render::Picture screenshot;
    bool disk_is_full = false;
    int pictures = 0;
};

const GameFiles no_files{std::map<std::string, std::string>()};

std::string bundle_of(const app::GameSource& source) {
    Diagnostics diagnostics;
    const std::optional<Bundle> bundle = bake_bundle(source, diagnostics);
    INFO(describe(diagnostics));
    REQUIRE(bundle);
    return write_bundle(*bundle);
}

std::string bundle_of_script(const std::string& script) {
    const ScratchFolder folder;
    folder.write("scene.glsl", "void mainImage(out vec4 c, in vec2 p) { c = vec4(0, 1, 0, 1); }");
    return bundle_of(app::find_game(folder.write("game.glow", script)));
}

struct Port {
    Port(MemoryShell& shell, const std::string& bytes)
        : bundle(read_bundle(bytes, no_files)),
          stage(shell, renderer, statistics, {}, bundle.game,
                prepare_shader(render::unpack_shader(bundle.shader, renderer.device()), renderer)) {
    }

    Bundle bundle;
    render::Renderer renderer{{.name = "vk"}};
    Statistics statistics{false};
    Stage stage;
    Player player{stage};
};

TEST_CASE("frames run the ticks that their times call for, and draw one picture at most") {
    MemoryShell shell;
    Port port(shell, bundle_of_script("game { title = \"Clock\" }"));
    const Simulation& simulation = port.stage.simulation();
    CHECK(shell.title == "Clock");
    CHECK(port.player.frame(1000) == Approx(1000 + 1.0 / 60).margin(1e-6).epsilon(0));
    CHECK(simulation.now() == 1);
    port.player.frame(1000.001);
    CHECK(simulation.now() == 1);
    CHECK(shell.pictures == 1);
    for (int frame = 1; frame <= 144; ++frame)
        port.player.frame(1000 + frame / 144.0);
    CHECK(simulation.now() == 61);
    CHECK(shell.pictures == 61);
    port.player.frame(2000); // As after a stall.
    CHECK(simulation.now() > 61);
    CHECK(simulation.now() <= 61 + 15);
    CHECK(shell.pictures == 62);
    CHECK_FALSE(shell.mixer);
}

TEST_CASE("keys, sound, pictures and saves all pass through the shell") {
    const std::string bytes = bundle_of_script(R"(
        game { id = "port" }
        sound beep = synth {};
        save var presses;
        if (pressed(FIRE)) { presses += 1; play(beep); }
        if (presses == 2) quit();)");
    MemoryShell shell;
    for (const bool is_second_run : {false, true}) {
        Port port(shell, bytes);
        shell.pending = {ButtonEvent{*find_button("KEY_SPACE"), true}};
        port.player.frame(0);
        CHECK(port.player.is_over() == is_second_run);
        shell.pending = {ButtonEvent{*find_button("KEY_F12"), true}};
        port.player.frame(0);
    }
    CHECK(shell.saves.at("port").contains("presses"));
    REQUIRE(shell.screenshot.size == render::Size{32, 18});
    CHECK(shell.screenshot.pixels[1] == 255);
    std::vector<float> samples(9600);
    shell.sound().render(samples);
    CHECK(std::ranges::max(samples) > 0.01F);
}

TEST_CASE("no ticks are owed for the time that a paused frame took") {
    struct PausingPlayer final : Player {
        using Player::Player;
        float speed() const override { return paused ? 0 : 1; }
        bool paused = false;
    };
    MemoryShell shell;
    Port port(shell, bundle_of_script("var x;"));
    PausingPlayer player(port.stage);
    player.frame(0);
    player.paused = true;
    player.frame(0.001); // This one spends a second on drawing trails, say.
    player.paused = false;
    player.frame(1);
    CHECK(port.stage.simulation().now() == 1);
    player.frame(1 + 1.0 / 60);
    CHECK(port.stage.simulation().now() == 2);
}

TEST_CASE("a screenshot that fails does not end the game") {
    MemoryShell shell;
    shell.disk_is_full = true;
    Port port(shell, bundle_of_script("var x;"));
    shell.pending = {ButtonEvent{*find_button("KEY_F12"), true}};
    port.player.frame(0);
    CHECK(port.stage.simulation().now() == 1);
}

TEST_CASE("a fault in a bundle has its line, and no path of the author's") {
    Simulation simulation(
        read_bundle(
            bundle_of_script("array a[2];\nfn get(i) { return a[i]; }\nprint(get(tick + 5));"),
            no_files)
            .game,
        {}, 0, {});
    const std::optional<Diagnostic> fault = simulation.tick({}).fault;
    REQUIRE(fault);
    CHECK(fault->location.file == "game.glow");
    CHECK(fault->location.line == 2);
    CHECK(fault->location.source_line == "fn get(i) { return a[i]; }");
}

TEST_CASE("a damaged bundle is refused") {
    const std::string bytes = bundle_of_script("var x;");
    for (std::size_t at = 0; at < bytes.size(); at += at < 40 ? 1 : 97) {
        CAPTURE(at);
        CHECK_THROWS_AS(read_bundle(bytes.substr(0, at), no_files), Error);
        std::string changed = bytes;
        changed[at] = static_cast<char>(~changed[at]);
        CHECK_THROWS_AS(read_bundle(changed, no_files), Error);
    }
}

} // namespace
} // namespace afterglow::test
