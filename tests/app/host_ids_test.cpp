// Cartridges name the engine's entries by id, and hashes depend on the order of its cells. The
// lists here are what has been released: add to them, and change nothing.
#include "afterglow/player/bindings/host.hpp"
#include "support/catch.hpp"

#include <map>

namespace afterglow::app {
namespace {

using NamesById = std::map<vm::HostId, std::string>;

template <typename Entry>
void check_ids(const std::vector<Entry>& entries, std::string Entry::*name,
               const NamesById& released) {
    NamesById found;
    for (const Entry& entry : entries) {
        CAPTURE(entry.*name);
        CHECK(found.emplace(entry.id, entry.*name).second);
        REQUIRE(released.contains(entry.id));
        CHECK(entry.*name == released.at(entry.id));
    }
    CHECK(found.size() == released.size());
}

TEST_CASE("every function keeps its released id") {
    check_ids(
        player::engine_host().functions, &vm::Function::name,
        {{0, "down"},          {1, "pressed"},        {2, "released"},      {3, "get_key"},
         {4, "pressed_key"},   {5, "pointer_x"},      {6, "pointer_y"},     {7, "mouse_wheel"},
         {8, "stick_x"},       {9, "stick_y"},        {10, "aim_x"},        {11, "aim_y"},
         {12, "left_trigger"}, {13, "right_trigger"}, {14, "view"},         {15, "mouse_x"},
         {16, "mouse_y"},      {17, "text"},          {18, "text_width"},   {19, "rgb"},
         {20, "fullscreen"},   {21, "mix_colors"},    {22, "key_name"},     {32, "play"},
         {33, "music"},        {34, "adjust"},        {35, "stop"},         {36, "release"},
         {37, "fade"},         {38, "play_at"},       {39, "place"},        {40, "set_volume"},
         {41, "beat"},         {42, "on_beat"},       {64, "nearest"},      {65, "nearest_3d"},
         {66, "nearest_to"},   {67, "look_at"},       {68, "light"},        {69, "fog"},
         {70, "patch"},        {71, "water"},         {72, "ground"},       {73, "over_water"},
         {74, "slope_x"},      {75, "slope_z"},       {76, "shortest_x"},   {77, "shortest_z"},
         {78, "screen_x"},     {79, "screen_y"},      {80, "screen_depth"}, {81, "turned_x"},
         {82, "turned_y"},     {83, "turned_z"},      {84, "shatter"}});
}

TEST_CASE("every iterator keeps its released id") {
    check_ids(player::engine_host().iterators, &vm::Iterator::name,
              {{0, "collisions"}, {1, "ground_collisions"}, {2, "within"}, {3, "within_3d"}});
}

TEST_CASE("every kind of asset keeps its released id") {
    check_ids(player::engine_host().asset_kinds, &vm::AssetKind::keyword,
              {{0, "image"}, {1, "sound"}, {2, "mesh"}, {3, "terrain"}});
}

TEST_CASE("the sound's cells keep their places, after the view's three") {
    std::uint32_t place = first_variable_cell + 3;
    for (const char* name :
         {"beat", "beat_before", "beat_base", "beat_ticks", "beat_tempo", "beat_pitch", "beat_rest",
          "beat_before_rest", "beat_base_rest", "beat_ticks_rest", "beat_voice", "last_voice",
          "music", "music_voice", "master_volume", "music_volume", "effects_volume"})
        CHECK(player::engine_cell(std::string("sound.") + name) == place++);
}

} // namespace
} // namespace afterglow::app
