#include "afterglow/core/saved_values.hpp"
#include "core/layouts.hpp"
#include "support/catch.hpp"

using namespace afterglow;

TEST_CASE("a subnormal number in a save reaches the state as 0") {
    State state(test::placed({.arrays = {{.name = "best", .lifetime = Lifetime::save}}}), 0);
    float& best = test::cell(state, "best");
    best = 1e-40F;
    const SavedValues saved = saved_values_of(state);
    best = 1;
    apply_saved(saved, state);
    CHECK(best == 0);
}
