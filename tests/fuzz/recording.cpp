// The reader of recordings, with their saved values applied to a state and their input played.
#include "afterglow/core/recording.hpp"
#include "fuzz/target.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    return {"10 +LEFT\n40 -LEFT +fire # typed\n3 MOUSE_X 0.25\n",
            "afterglow recording 1\nseed 42\ndate 1798934400\nsaved grid 3 2 1 2 3 4\n"
            "at 1 saved grid 1 1 \"a%20b\"\n0 +KEY_A\n0 -KEY_A\nhashes 0 9f3c 01ab\nend 2\n"};
}

bool consume(std::string_view bytes) {
    Recording recording;
    try {
        recording = read_recording(std::string(bytes), "input.txt");
    } catch (const Error& error) {
        require(error.diagnostic().location.line > 0, "an error has a place");
        return false;
    }
    Layout layout{.arrays = {{"grid", 2, 2, 3, Lifetime::save}}};
    layout.place();
    State state(std::make_shared<const Layout>(layout), 0);
    apply_saved(recording.saved, state);

    const std::string text = write_recording(recording);
    const Recording again = read_recording(text, "input.txt");
    require(write_recording(again) == text, "a recording reads back as it was written");
    Input input;
    for (const InputChange& change : recording.changes) {
        require(again.input_at(change.tick, input) == recording.input_at(change.tick, input),
                "and plays alike");
        input = recording.input_at(change.tick, input);
    }
    return true;
}

} // namespace afterglow::fuzz
