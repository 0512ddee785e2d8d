// Any bytes as a cartridge, which is then loaded, played and painted with the engine's built-ins.
// The checksum is mended first, as a stranger's would be right. Few changes to packed bytes unpack
// at all, so bytes that do not begin as a cartridge does stand for the program inside one.
#include "afterglow/app/cartridge/cartridge.hpp"
#include "afterglow/app/bake/bake.hpp"

#include "afterglow/core/whole_file.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "afterglow/player/bindings/sound.hpp"
#include "afterglow/render/world_painter.hpp"
#include "afterglow/vm/reference.hpp"
#include "fuzz/programs.hpp"

namespace afterglow::fuzz {
namespace {

constexpr const char* busy_world = R"(
array heights[8, 8] = { 1, 2, -1 }; array colors[8, 8];
terrain { heights = heights, colors = colors, wrap = 1, water = 0.5 }
mesh ball = sphere { sides = 4, box = { 0, 0, 0, 1, 1, 1 } };
mesh ship = shape { points = { 0, 0, 0, 1, 0, 0, 0, 2, 0 }, face = { 0, 1, 2 }, part = ball };
mesh spark = dot {};
pool ships[12] { x, y, z, vx, yaw, scale = 1, color, mesh = ship }
pool shards[20] { x, y, z, vx, vy, vz, mesh = spark, face }
pool discs[12] { x, y, vx, radius = 0.4 }
for (let i = 0; i < 5; i++) { let s = spawn(ships); s.x = random(8); s.yaw = i; spawn(discs).x = i / 3; }
for (s in ships) { s.x += 2; s.y -= 1.5; }
for (a, b, hit in collisions(ships, ships)) { shatter(a, shards, hit.depth); remove(b); }
for (a, b, hit in collisions(discs, discs)) a.x += hit.depth;
look_at(0, 5, 10, 4, 0, 4, 1, 20);
)";

void add_seed(std::vector<std::string>& programs, const std::string& name, std::string script) {
    Diagnostics diagnostics;
    const GameFiles files(std::map<std::string, std::string>{{name, std::move(script)}});
    const auto program = vm::compile(files, name, player::engine_host(), diagnostics);
    require(program != nullptr, describe(diagnostics));
    programs.push_back(vm::encode(*program, player::engine_host()));
}

void play(const player::Game& game) {
    const vm::Program& program = *game.program;
    State state(program.layout, 0);
    player::Services services;
    services.world.use(program, game.world);
    vm::Machine machine(
        game.program, player::engine_host(),
        {.context = &services,
         .begun = [&](State& now) { player::begin_sound_tick(now, services.sound); },
         .budget = 10 * small_budget});
    render::WorldPainter painter;
    for (int tick = 0; tick < few_ticks && !machine.tick(state).fault; ++tick)
        painter.paint(*services.world.shapes, state, program.aspect, {.minimap = true});

    for (const auto& sound : game.sounds) {
        std::array<float, 128> samples{};
        if (sound)
            sound->open()->read(0, samples);
    }
}

} // namespace

std::vector<std::string> seeds() {
    const app::Cartridge lone_shader = {
        .name = "toy",
        .shader = "toy.glsl",
        .files = {{"toy.glsl", "void mainImage(out vec4 c,vec2 p){c=p.xyxy;}"},
                  {"art/empty.png", ""},
                  {"long.txt", std::string(70'000, 'a')}}};
    std::vector<std::string> inputs = {
        app::write_cartridge(lone_shader).bytes,
        read_file(test::source_folder() / "tests/fixtures/version_1.cart", 1 << 20)};
    add_seed(inputs, "game.glow", busy_world);
    for (const vm::ReferenceEntry& entry : vm::reference_entries(player::engine_host()))
        add_seed(inputs, entry.classic ? "game.source" : "game.glow", entry.help.example);
    return inputs;
}

bool consume(std::string_view bytes) {
    std::string mended(bytes);
    app::GameSource source;
    try {
        if (bytes.starts_with("GLOW")) {
            app::seal_cartridge(mended);
            source = app::source_of(app::read_cartridge(mended));
        } else {
            source = app::source_of({.program = mended});
        }
    } catch (const Error&) {
        return false;
    }
    Diagnostics diagnostics;
    const std::shared_ptr<const player::Game> game = app::bake_game(source, diagnostics);
    if (game && is_small(*game->program))
        play(*game);
    return game != nullptr;
}

} // namespace afterglow::fuzz
