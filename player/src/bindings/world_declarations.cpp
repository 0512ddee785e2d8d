// The `mesh` and `terrain` declarations, as the compiler checks them and the reference lists them.
#include "afterglow/player/bindings/world.hpp"
#include "bindings/ids.hpp"

namespace afterglow::player {
namespace {

vm::AssetForm mesh_form(std::string name, std::vector<vm::PropertyRule> rules, const char* text,
                        const std::string& example) {
    using Kind = vm::PropertyKind;
    rules.insert(
        rules.end(),
        {{"color", Kind::number, "0xRRGGBB. In a `shape`, for the faces that follow.", true},
         {"glow", Kind::number, "1 for faces that the light does not shade.", true},
         {"two_sided", Kind::number, "1 for faces that show from behind too.", true},
         {"size", Kind::list, "Multiplies it: one number, or { x, y, z }."},
         {"at", Kind::list, "Then moves it by { x, y, z }."},
         {"box", Kind::list, "A crash box that turns with it: two opposite corners.", true},
         {"fixed_box", Kind::list, "A crash box that does not turn.", true}});
    return {std::move(name), std::move(rules), {"The 3D world", text, example}};
}

vm::AssetKind mesh_kind() {
    using Kind = vm::PropertyKind;
    const vm::PropertyRule sides{"sides", Kind::number, "From 3 to 256; 8 unless told."};
    const auto built_in = [](const std::string& name, std::vector<vm::PropertyRule> rules,
                             const char* text) {
        return mesh_form(name, std::move(rules), text,
                         "mesh thing = " + name + " { size = 2, color = 0xff8000 };");
    };
    return {
        .id = asset_kind_id::mesh,
        .keyword = "mesh",
        .forms = {
            mesh_form("", {}, "A mesh from an STL, OBJ or glTF file.",
                      "mesh tree = \"tree.stl\" { size = 0.1 };"),
            mesh_form("shape",
                      {{"points", Kind::list, "Corners, as x, y, z, numbered from 0.", true},
                       {"face", Kind::list, "Points, anticlockwise seen from outside.", true},
                       {"part", Kind::asset, "Adds the faces of another mesh.", true},
                       {"mirror", Kind::number, "1 adds the mirror image in x."}},
                      "A mesh written in the script.",
                      "mesh sail = shape {\n    points = { 0, 0, 0,  1, 0, 0,  0, 2, 0 },\n"
                      "    color = 0xffe0c0, two_sided = 1, face = { 0, 1, 2 }\n};"),
            built_in("cube", {}, "A cube of side 1 around the origin."),
            built_in("pyramid", {}, "A square pyramid that fits that cube."),
            built_in("sphere", {sides}, "A ball that fits that cube."),
            built_in("cone", {sides}, "An upright cone that fits that cube."),
            built_in("cylinder", {sides}, "An upright cylinder that fits that cube."),
            built_in("plane", {}, "A level square of side 1, seen from both sides."),
            built_in("dot", {}, "A glowing square of side 1 that faces the camera: a particle."),
        }};
}

vm::AssetKind terrain_kind() {
    using Kind = vm::PropertyKind;
    const vm::AssetForm form{
        "",
        {{"heights", Kind::array, "The height of each corner, by [x, z]."},
         {"colors", Kind::array, "The colour of each tile, as 0xRRGGBB; 0 is green."},
         {"wrap", Kind::number, "1 makes x and z repeat, for items too."},
         {"water", Kind::number, "The level of the sea. None unless told."},
         {"water_color", Kind::number, "With 0, tiles under water keep their own colours."},
         {"checker", Kind::number, "How much darker every other tile is, from 0 to 1."}},
        {"The 3D world", "The ground, one unit a tile, over arrays that the script may edit.",
         "array heights[64, 64];\nterrain { heights = heights, wrap = 1, water = -1 }"}};
    return {.id = asset_kind_id::terrain, .keyword = "terrain", .forms = {form}, .single = true};
}

} // namespace

void add_world_declarations(vm::Host& host) {
    host.asset_kinds.push_back(mesh_kind());
    host.asset_kinds.push_back(terrain_kind());
}

} // namespace afterglow::player
