// A host with one of each kind of entry, for testing the VM without the engine. It is all in this
// header so that only the tests that use it need the vm library.
#pragma once

#include "afterglow/vm/host.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace afterglow::test {

/// Every pair of living items whose first fields are less than `range` apart.
inline void find_close_pairs(const vm::Call& call) {
    const Pool& first = call.pool(0);
    const Pool& second = call.pool(1);
    const State& state = call.state;
    if (first.fields.empty() || second.fields.empty())
        return;
    call.spend(std::int64_t{10} * state.header(first).end * state.header(second).end);
    for (Slot one = first_slot; one < state.header(first).end; ++one) {
        for (Slot other = &first == &second ? one + 1 : first_slot;
             other < state.header(second).end; ++other) {
            const float gap = std::abs(state.column(first.fields[0])[one] -
                                       state.column(second.fields[0])[other]);
            if (state.alive(first, one) && state.alive(second, other) && gap < call[2]) {
                call.rows.insert(call.rows.end(),
                                 {static_cast<float>(one), static_cast<float>(other), gap});
            }
        }
    }
}

/// The context of its machines is null, or a std::string to which `say` adds its line.
inline vm::Host small_host() {
    using vm::Call;
    using Kind = vm::ParameterKind;
    using Property = vm::PropertyKind;
    vm::Host host;
    host.functions = {
        {.id = 0,
         .name = "say",
         .parameters = {{"text", Kind::string}},
         .run =
             [](const Call& call) {
                 const std::string text(call.text(0));
                 if (call.context != nullptr)
                     call.host<std::string>() += text + '\n';
                 return 0.0F;
             }},
        {.id = 1,
         .name = "scaled",
         .parameters = {{"value"}, {"factor", Kind::number, 2.0F}},
         .effect = vm::Effect::pure,
         .run = [](const Call& call) { return call[0] * call[1]; }},
        {.id = 2,
         .name = "total",
         .parameters = {{"cells", Kind::array}},
         .run =
             [](const Call& call) {
                 const std::span<const float> cells = call.state.values(call.array(0));
                 call.spend(std::ssize(cells));
                 return std::accumulate(cells.begin(), cells.end(), 0.0F);
             }},
        {.id = 3,
         .name = "oldest",
         .parameters = {{"pool", Kind::pool}},
         .run =
             [](const Call& call) {
                 const Pool& pool = call.pool(0);
                 call.spend(call.state.header(pool).end);
                 for (Slot slot = first_slot; slot < call.state.header(pool).end; ++slot)
                     if (call.state.alive(pool, slot))
                         return static_cast<float>(slot);
                 return 0.0F;
             },
         .item_of = 0},
        {.id = 4,
         .name = "travelled",
         .parameters = {{"item", Kind::item}},
         .run =
             [](const Call& call) {
                 const auto [pool, slot] = call.item(0);
                 const Field* x = pool.find_field("x");
                 return x == nullptr || !x->trace
                            ? 0.0F
                            : call.state.column(*x)[slot] -
                                  call.state.column(pool.fields[*x->trace])[slot];
             }},
        {.id = 5,
         .name = "answer",
         .effect = vm::Effect::steady,
         .run = [](const Call&) { return 42.0F; },
         .is_value = true},
        {.id = 200,
         .name = "get_key",
         .parameters = {{"code"}},
         .effect = vm::Effect::steady,
         .run = [](const Call& call) { return call[0] == 39 ? 1.0F : 0.0F; },
         .classic_only = true},
    };
    host.iterators = {
        {.id = 0,
         .name = "pairs",
         .parameters = {{"a", Kind::pool}, {"b", Kind::pool}, {"range", Kind::number, 1.0F}},
         .items = {0, 1},
         .details = {"gap"},
         .traces = true,
         .run = find_close_pairs}};
    host.constants = {{"SAW", 7}};
    host.cells = {{"host.cell", 3}};
    host.asset_kinds = {
        {.id = 0,
         .keyword = "sound",
         .forms = {{"", {{"loop_start"}}},
                   {"synth", {{"wave"}, {"freq"}}},
                   {"song",
                    {{"notes", Property::string},
                     {"lead", Property::asset},
                     {"track", Property::list, "", true}}}}},
        {.id = 1,
         .keyword = "terrain",
         .forms = {{"", {{"heights", Property::array}}}},
         .single = true},
    };
    host.watched_fields = {"radius"};
    host.traced_fields = {"x"};
    return host;
}

} // namespace afterglow::test
