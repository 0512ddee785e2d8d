#include "afterglow/vm/host.hpp"
#include "bytecode/evaluate.hpp"
#include "bytecode/text.hpp"
#include "runtime/faults.hpp"

#include <fmt/core.h>

namespace afterglow::vm {
namespace {

[[noreturn]] void reject_argument(const Call& call, std::size_t index, std::string_view wanted) {
    throw Error(fmt::format("argument {} must be {}, but is {}", index + 1, wanted,
                            bytecode::number_text(call[index])));
}

template <typename Entry>
const Entry& entry_named(const Call& call, std::size_t index, const std::vector<Entry>& entries,
                         std::string_view wanted) {
    const auto number = static_cast<std::uint32_t>(bytecode::floor_to_integer(call[index]));
    if (number >= entries.size())
        reject_argument(call, index, wanted);
    return entries[number];
}

} // namespace

const Pool& Call::pool(std::size_t index) const {
    return entry_named(*this, index, state.layout().pools, "a pool");
}

const Array& Call::array(std::size_t index) const {
    return entry_named(*this, index, state.layout().arrays, "an array");
}

std::pair<const Pool&, Slot> Call::item(std::size_t index) const {
    if (index >= item_pools.size() || item_pools[index] == ir::none)
        reject_argument(*this, index, "an item");
    const Pool& owner = state.layout().pools[item_pools[index]];
    const Slot slot =
        std::min<Slot>(bytecode::truncate_to_integer(arguments[index]), owner.slots - 1);
    if (state.statuses(owner)[slot] < state.header(owner).epoch)
        throw Error(runtime::item_fault(owner, slot, fmt::format("argument {}", index + 1)));
    return {owner, slot};
}

std::string_view Call::text(std::size_t index) const {
    const std::optional<Strings::Entry> string = state.strings().find(arguments[index]);
    if (!string && arguments[index] != 0)
        reject_argument(*this, index, "a string");
    return string ? string->text : std::string_view();
}

void Call::spend(std::int64_t units) const {
    if (units > budget)
        throw Error(runtime::budget_fault());
    budget -= std::max<std::int64_t>(units, 0);
}

} // namespace afterglow::vm
