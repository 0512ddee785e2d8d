// The camera, the light, the ground and the items of the 3D world, for scripts.
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "bindings/ids.hpp"

#include <fmt/core.h>

#include <bit>

namespace afterglow::player {
namespace {

constexpr const char* world_topic = "The 3D world";
constexpr std::string_view axis_names = "xyz";

vm::Parameter optional_number(std::string name, float fallback) {
    return {std::move(name), vm::ParameterKind::number, fallback};
}

glm::vec3 three_from(const vm::Call& call, std::size_t first) {
    return {call[first], call[first + 1], call[first + 2]};
}

void add_setting(vm::Host& host, vm::HostId id, std::string name,
                 std::vector<vm::Parameter> parameters, const char* help, const char* example,
                 void (*change)(geometry::Settings&, const vm::Call&)) {
    host.functions.push_back({.id = id,
                              .name = std::move(name),
                              .parameters = std::move(parameters),
                              .help = {world_topic, help, example},
                              .run =
                                  [change](const vm::Call& call) {
                                      geometry::Settings settings =
                                          shapes_of(call).settings(call.state);
                                      change(settings, call);
                                      shapes_of(call).change_settings(call.state, settings);
                                      return 0.0F;
                                  }});
}

void add_settings(vm::Host& host) {
    using geometry::Settings;
    const Settings usual;
    const auto values = std::bit_cast<std::array<float, geometry::setting_names.size()>>(usual);
    for (std::size_t index = 0; index < values.size(); ++index)
        add_cell(host, {std::string(geometry::setting_names[index]), values[index]});

    add_setting(host, function_id::look_at, "look_at",
                {{"eye_x"},
                 {"eye_y"},
                 {"eye_z"},
                 {"x"},
                 {"y"},
                 {"z"},
                 optional_number("field_of_view", usual.field_of_view),
                 optional_number("range", usual.range)},
                "Places the camera. The field of view is vertical, in radians, or in degrees if "
                "above `PI`. Nothing deeper than `range` is drawn.",
                "look_at(0, 5, 10, 0, 0, 0);", [](Settings& settings, const vm::Call& call) {
                    settings.eye = three_from(call, 0);
                    settings.target = three_from(call, 3);
                    settings.field_of_view = call[6];
                    settings.range = call[7];
                });
    add_setting(host, function_id::light, "light",
                {{"x"}, {"y"}, {"z"}, optional_number("ambient", usual.ambient)},
                "Sets the direction towards the light, and the brightness of unlit faces.",
                "light(-1, 2, 1, 0.3);", [](Settings& settings, const vm::Call& call) {
                    settings.light = three_from(call, 0);
                    settings.ambient = call[3];
                });
    add_setting(host, function_id::fog, "fog", {{"start"}, {"end"}, optional_number("color", 0)},
                "Fades faces to `color` between two depths.", "fog(20, 60, 0x102030);",
                [](Settings& settings, const vm::Call& call) {
                    settings.fog_start = call[0];
                    settings.fog_end = call[1];
                    settings.fog_color = call[2];
                });
    add_setting(host, function_id::patch, "patch", {{"x"}, {"z"}, {"width"}, {"depth"}},
                "Draws only a rectangle of the terrain, and the items over it. A width of 0 draws "
                "all again.",
                "patch(32, 32, 24, 18);", [](Settings& settings, const vm::Call& call) {
                    settings.patch_centre = {call[0], call[1]};
                    settings.patch_size = {call[2], call[3]};
                });
    add_setting(host, function_id::water, "water",
                {{"level"}, optional_number("color", geometry::Water{}.color)},
                "Replaces the terrain's `water` and `water_color`.", "water(sin(time) * 0.1);",
                [](Settings& settings, const vm::Call& call) {
                    settings.water_changed = 1;
                    settings.water_level = call[0];
                    settings.water_color = call[1];
                });
}

template <auto Member>
void add_ground_question(vm::Host& host, vm::HostId id, const std::string& name, const char* help) {
    host.functions.push_back(
        {.id = id,
         .name = name,
         .parameters = {{"x"}, {"z"}},
         .help = {world_topic, help,
                  "array heights[64, 64];\nterrain { heights = heights }\nprint(" + name +
                      "(2.5, 7));"},
         .run =
             [](const vm::Call& call) {
                 const geometry::Terrain* terrain = shapes_of(call).terrain(call.state);
                 if (terrain == nullptr)
                     throw Error("this game has no terrain",
                                 "declare one like `terrain { heights = heights }`");
                 return static_cast<float>(terrain->surface(call[0], call[1]).*Member);
             }});
}

void add_ground(vm::Host& host) {
    using geometry::Surface;
    add_ground_question<&Surface::height>(
        host, function_id::ground, "ground",
        "The height of the terrain as it is drawn: the land's or the water's.");
    add_ground_question<&Surface::water>(host, function_id::over_water, "over_water",
                                         "1 where the terrain is drawn as water.");
    add_ground_question<&Surface::slope_x>(host, function_id::slope_x, "slope_x",
                                           "How much the ground rises for each unit of x.");
    add_ground_question<&Surface::slope_z>(host, function_id::slope_z, "slope_z",
                                           "How much the ground rises for each unit of z.");
    for (const int axis : {0, 2}) {
        const std::string name = fmt::format("shortest_{}", axis_names[axis]);
        host.functions.push_back(
            {.id = axis == 0 ? function_id::shortest_x : function_id::shortest_z,
             .name = name,
             .parameters = {{"step"}},
             .effect = vm::Effect::steady,
             .help = {world_topic,
                      fmt::format("The shortest step along {} that leads to the same place in a "
                                  "wrapping world.",
                                  axis_names[axis]),
                      "print(" + name + "(250 - 3));"},
             .run = [axis](const vm::Call& call) {
                 return shapes_of(call).wrap().step(glm::vec3(call[0]))[axis];
             }});
    }
}

void add_projections(vm::Host& host) {
    constexpr std::array ids{function_id::screen_x, function_id::screen_y,
                             function_id::screen_depth};
    constexpr std::array<std::pair<const char*, const char*>, 3> kinds{
        {{"screen_x", "The x at which a point of the world shows, in the space of `text`."},
         {"screen_y", "The y at which a point of the world shows, in the space of `text`."},
         {"screen_depth", "How far in front of the camera a point is. Negative behind it."}}};
    for (int axis = 0; axis < 3; ++axis) {
        host.functions.push_back({.id = ids[axis],
                                  .name = kinds[axis].first,
                                  .parameters = {{"x"}, {"y"}, {"z"}},
                                  .help = {world_topic, kinds[axis].second,
                                           fmt::format("print({}(1, 0, -2));", kinds[axis].first)},
                                  .run =
                                      [axis](const vm::Call& call) {
                                          call.spend(50);
                                          const geometry::World& world = shapes_of(call);
                                          const geometry::Camera camera(world.settings(call.state));
                                          const glm::vec3 view = camera.view(
                                              world.wrap().step(three_from(call, 0) - camera.eye));
                                          // Behind the camera it still gives the side on which the
                                          // point lies.
                                          const float depth =
                                              std::max(std::abs(view.z), geometry::near_depth);
                                          return axis == 2 ? view.z : view[axis] / depth;
                                      }});
    }
}

void add_items(vm::Host& host) {
    constexpr std::array ids{function_id::turned_x, function_id::turned_y, function_id::turned_z};
    const vm::Parameter item{"item", vm::ParameterKind::item};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name = fmt::format("turned_{}", axis_names[axis]);
        host.functions.push_back(
            {.id = ids[axis],
             .name = name,
             .parameters = {item, {"x"}, {"y"}, {"z"}},
             .help = {world_topic,
                      fmt::format("The {} of a vector once it is turned by the item's yaw, pitch "
                                  "and roll.",
                                  axis_names[axis]),
                      "pool ships[1] { yaw, pitch }\nfor (s in ships) print(" + name +
                          "(s, 0, 1, 0));"},
             .run = [axis](const vm::Call& call) {
                 call.spend(50);
                 const auto [pool, slot] = call.item(0);
                 const geometry::Items& items = shapes_of(call).items(call.state, pool);
                 return (items.rotation(slot) * three_from(call, 1))[axis];
             }});
    }
    host.functions.push_back(
        {.id = function_id::shatter,
         .name = "shatter",
         .parameters = {item, {"shards", vm::ParameterKind::pool}, optional_number("speed", 1)},
         .effect = vm::Effect::writes,
         .help = {world_topic,
                  "Spawns a shard for each face of the item's mesh, flying outward, as far as "
                  "`shards` has room. Gives how many.",
                  "mesh crate = cube {};\npool crates[9] { x, y, z, mesh = crate }\n"
                  "pool shards[99] { x, y, z, vx, vy, vz, mesh, face }\n"
                  "for (c in crates) { shatter(c, shards, 3); remove(c); }"},
         .run = [](const vm::Call& call) {
             const auto [pool, slot] = call.item(0);
             const std::uint32_t count =
                 shapes_of(call).shatter(call.state, pool, slot, call.pool(1), call[2]);
             call.spend(100 + std::int64_t{count} * 500);
             return static_cast<float>(count);
         }});
}

} // namespace

void add_world_bindings(vm::Host& host) {
    add_world_declarations(host);
    add_settings(host);
    add_ground(host);
    add_projections(host);
    add_items(host);
}

geometry::World& shapes_of(const vm::Call& call) {
    return *call.host<Services>().world.shapes;
}

void WorldServices::use(const vm::Program& program, const WorldAssets& assets) {
    shapes = std::make_unique<geometry::World>(program.layout, assets.meshes, assets.terrain);
    log.clear();
}

} // namespace afterglow::player
