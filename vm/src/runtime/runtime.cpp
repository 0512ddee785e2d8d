#include "runtime/runtime.hpp"

#include "afterglow/core/tiny_numbers.hpp"
#include "bytecode/text.hpp"
#include "bytecode/timing.hpp"
#include "runtime/string_operations.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::runtime {

Runtime::Runtime(std::shared_ptr<const Program> program, const Host& host, MachineOptions options,
                 const ir::Module& module)
    : program_(std::move(program)), host_(host), options_(std::move(options)), sites_(module.sites),
      requests_(module.requests), warned_(program_->layout->pools.size()) {}

std::uint32_t Runtime::add_exit(std::uint32_t site, std::vector<Witness> witnesses) {
    exits_.push_back({site, std::move(witnesses)});
    return static_cast<std::uint32_t>(exits_.size() - 1);
}

void Runtime::begin_tick(State& state, bool starts) {
    state_ = &state;
    rows_.clear();
    workspace_.exchange().budget = options_.budget * (starts ? start_budget_factor : 1);
    if (options_.begun)
        options_.begun(state);
}

bool Runtime::serve(std::uint32_t request) noexcept {
    const ir::Request& asked = requests_[request];
    Exchange& exchange = workspace_.exchange();
    Call call{.state = *state_,
              .program = *program_,
              .context = options_.context,
              .arguments = {&exchange.arguments[0].number, asked.arguments},
              .budget = exchange.budget,
              .rows = rows_,
              .item_pools = asked.item_pools,
              .omits_details = asked.omits_details};
    try {
        return perform(asked, call, exchange.arguments[0]);
    } catch (const Error& error) {
        report_.raise(error.diagnostic());
    } catch (...) {
        exception_ = std::current_exception();
    }
    return false;
}

void Runtime::serve_rows(const ir::Request& request, Call& call, Cell& result) {
    // Each row takes memory until its loop ends, and loops over rows may nest.
    constexpr std::size_t max_row_cells = 200'000'000;
    if (request.service == ir::Service::close_rows) {
        rows_.resize(result.bits);
    } else if (request.service == ir::Service::open_rows) {
        const std::size_t first = rows_.size();
        host_.iterators[request.index].run(call);
        flush_tiny(std::span(rows_).subspan(first));
        if (rows_.size() > max_row_cells)
            throw Error("this loop has too many turns to list", "ask for fewer items at once");
        workspace_.exchange().rows = rows_.data();
    }
    result.bits = static_cast<std::uint32_t>(rows_.size());
}

bool Runtime::perform(const ir::Request& request, Call& call, Cell& result) {
    using bytecode::Op;
    // With the terminal's share, so that an endless loop that prints ends soon too.
    constexpr std::int64_t work_of_a_line = 300;
    constexpr std::int64_t work_of_a_byte = 4;
    State& state = call.state;
    const bytecode::Code& code = *program_->code;
    const auto message = [&] {
        return bytecode::write_text(code.messages[request.index], call.arguments, state.strings(),
                                    text_);
    };
    switch (request.op) {
    case Op::host_call:
        result.number = flush_tiny(host_.functions[request.index].run(call));
        break;
    case Op::every:
        result.number = bytecode::is_due(state.header().tick, call[0], state.layout().rate) ? 1 : 0;
        break;
    case Op::string:
        result.number = make_string(call, code.strings[request.index], text_);
        break;
    case Op::shown:
        result.number = make_string(call, one_value_, text_);
        break;
    case Op::characters:
        result.number = count_characters(call);
        break;
    case Op::character:
        result.number = character_at(call);
        break;
    case Op::slice:
        result.number = slice_string(call, text_);
        break;
    case Op::spawn: {
        const Place place = result.bits;
        result.bits = state.spawn(state.layout().pools[request.index]);
        if (result.bits == nowhere_item)
            warn_of_full_pool(request.index, place);
        break;
    }
    case Op::clear:
        call.spend(static_cast<std::int64_t>(state.clear(state.layout().pools[request.index])));
        break;
    case Op::print: {
        const std::string_view line = message();
        call.spend(work_of_a_line + work_of_a_byte * std::ssize(line));
        if (options_.print)
            options_.print(line);
        break;
    }
    case Op::fail:
        throw Error(std::string(message()));
    case Op::enter:
        state.request_scene(request.index);
        return false;
    case Op::quit:
        quit_ = true;
        return false;
    default:
        serve_rows(request, call, result);
    }
    return true;
}

void Runtime::warn_of_full_pool(std::uint32_t pool, Place place) {
    if (warned_[pool] || !options_.warn)
        return;
    warned_[pool] = true;
    const Pool& full = program_->layout->pools[pool];
    options_.warn(
        {.location = program_->code->sources.locate(place),
         .message = fmt::format("the pool `{}` is full at {} items, so this spawn goes nowhere",
                                full.name, full.capacity),
         .hint = "give the pool more room, or remove items sooner",
         .severity = Severity::warning});
}

void Runtime::unwind(std::uint32_t exit) noexcept {
    const Exit& taken = exits_[exit];
    if (sites_[taken.site].fault == ir::Fault::call && !report_.is_raised())
        return;
    std::vector<float> values;
    for (const Witness& witness : taken.witnesses) {
        const Cell cell = workspace_.cells()[witness.cell];
        values.push_back(witness.is_integer ? static_cast<float>(cell.integer) : cell.number);
    }
    report_.add_site(*program_, sites_, taken.site, values);
}

TickResult Runtime::end_tick() {
    if (exception_)
        std::rethrow_exception(std::exchange(exception_, nullptr));
    return {.fault = report_.take(*program_, state_->strings()),
            .quit = std::exchange(quit_, false)};
}

} // namespace afterglow::vm::runtime
